"""A story turns what an algorithm reports into steps. It narrates, and decides nothing itself."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any, ClassVar

from rulemine.model.items import plural
from rulemine.model.limits import LimitExceeded
from rulemine.model.run import Mining
from rulemine.model.transactions import Transactions
from rulemine.teaching.sources import pseudocode_of
from rulemine.teaching.views import SIGNS, Entry, Question, Step, Table, View

Codes = tuple[int, ...]  # a set, as rising item codes
MAX_BASKETS, MAX_ITEMS, MAX_STEPS, MAX_ENTRIES = 50, 30, 1500, 200


def codes_of(items: Iterable[int]) -> Codes:
    """Any collection of item codes as a key."""
    return tuple(sorted(set(map(int, items))))


def listed(words: Iterable[str], most: int = 8) -> str:
    """Words as in a sentence.

    >>> listed("ab"), listed("abcd", most=2)
    ('a and b', 'a, b and 2 more')
    """
    words = list(words)
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "nothing"


class Sheet:
    """A table that a story is filling in."""

    def __init__(self, title: str, *columns: str) -> None:
        self.title, self.columns = title, columns
        self.rows: dict[Any, Entry] = {}

    def put(self, key: Hashable, mark: str | None = None, /, **cells: object) -> None:
        """Add a row, or change some of its cells. The mark stays until another is put."""
        old = self.rows.get(key) or Entry(key, ("",) * len(self.columns))
        texts = tuple(str(cells.get(name, cell)) for name, cell in zip(self.columns, old.cells, strict=True))
        self.rows[key] = Entry(key, texts, old.mark if mark is None else mark)

    def view(self, **marked: Iterable[Hashable]) -> Table:
        """The table as it stands, with marks for this step alone, as in `view(current=[key])`."""
        marks = {key: mark for mark, keys in marked.items() for key in keys}
        rows = dict(self.rows)
        for key in marks.keys() & rows.keys():
            both = f"{marks[key]} {rows[key].mark}"
            rows[key] = replace(rows[key], mark=both if both in SIGNS else marks[key])
        return Table(self.title, tuple(rows.values()), self.columns)


class Story:
    """The recorder of one run. `class EclatStory(Story, of=eclat)` is all that `rm.trace(eclat, …)` needs.

    Give it a method for each event that the algorithm reports, which calls `say` for each step and `settle`
    for each set whose fate is decided; and `unformed`, for the sets that the algorithm never meets.
    """

    registry: ClassVar[dict[Callable[..., Any], type["Story"]]] = {}
    db: Transactions  # absent from a story that is given no baskets

    def __init_subclass__(cls, of: Callable[..., Any] | None = None) -> None:
        if of is not None:
            Story.registry[of] = cls

    def __init__(self, algorithm: Callable[..., Any], options: dict[str, Any]) -> None:
        self.algorithm, self.options = algorithm, options
        self.pseudocode, self.phase = pseudocode_of(algorithm), "Start"
        self.steps: list[Step] = []
        self.fates: dict[Codes, str] = {}

    def __call__(self, event: str, **facts: Any) -> None:
        getattr(self, event)(**facts)

    def run(self, data: Any) -> Any:
        """Run the algorithm with this story as its recorder."""
        return self.algorithm(data, recorder=self, **self.options)

    def start(self, run: Mining) -> None:
        if len(run.db) > MAX_BASKETS or len(run.db.items) > MAX_ITEMS:
            raise LimitExceeded(f"there are {len(run.db):,} baskets and {len(run.db.items):,} items")
        self.db, self.name, self.origin = run.db, run.name, run.origin
        self.baskets = Sheet("Baskets", "basket", "items")
        for t in range(len(run.db)):
            self.baskets.put(t, basket=f"#{t + 1}", items=self.label(run.db.rows[t]))
        note = (
            f"{run.name} starts on {plural(len(run.db), 'basket')}. The count of a set is the number of baskets "
            f"that hold it, and a set is frequent when its count is at least {run.min_count} (minsup)."
        )
        self.say(1, note, self.baskets.view())

    def finish(self, result: Any) -> None:
        """Called with the algorithm's result, for a closing step."""

    def say(self, line: int, note: str, *views: View, key: bool = False, ask: Question | None = None) -> None:
        """Add a step. A saved notebook shows one `key` step for each of a few lines."""
        if len(self.steps) == MAX_STEPS or any(len(view.entries) > MAX_ENTRIES for view in views):
            raise LimitExceeded(f"it passes {MAX_STEPS:,} steps, or {MAX_ENTRIES} sets in one table")
        self.steps.append(Step(line, note, views, self.phase, self.pseudocode, len(self.steps), key, ask))

    def settle(self, codes: Codes, fate: str) -> str:
        """Record a set's fate, such as "is kept: …", and return it as a sentence."""
        self.fates[codes] = f"{self.label(codes)} {fate}"
        return self.fates[codes]

    def why(self, codes: Codes) -> str:
        """What became of any set."""
        if codes in self.fates:
            return self.fates[codes]
        if not codes:
            return "∅ is in every basket, so it is never counted or listed."
        return f"{self.label(codes)} is never formed: {self.unformed(codes)}"

    def unformed(self, codes: Codes) -> str:
        return f"{self.name} does not reach it."

    def label(self, codes: Iterable[int]) -> str:
        return self.origin.label(codes)

    def labels(self, sets: Iterable[Iterable[int]]) -> str:
        return listed(map(self.label, sets))

    def which(self, text: str, among: Iterable[Codes], right: Iterable[Codes]) -> Question | None:
        """A question whose answer is some of the sets, if there are any to choose among."""
        choices = list(map(self.label, among))
        return Question(text, choices, list(map(self.label, right))) if choices else None

    def versus(self, count: int) -> str:
        """A count set against the threshold."""
        verb = "reaches" if count >= self.origin.min_count else "is below"
        return f"its count, {count}, {verb} the threshold of {self.origin.min_count}"
