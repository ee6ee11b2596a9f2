"""What the level-wise algorithms share: joining, pruning, scanning and the threshold."""

from collections.abc import Iterable
from typing import Any, ClassVar

from numpy import ndarray

from rulemine.model.items import plural
from rulemine.model.run import Mining
from rulemine.structures.levels import Level
from rulemine.structures.rows import Rows
from rulemine.teaching.pictures import result_view
from rulemine.teaching.story import Codes, Sheet, Story, codes_of, listed
from rulemine.teaching.views import Question, View

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def sets_of(level: Level) -> list[Codes]:
    return list(map(tuple, level.sets.tolist()))


def without(codes: Codes, position: int) -> Codes:
    return tuple(code for code in codes if code != codes[position])


class LevelStory(Story):
    """Shows the baskets, the sets kept at the last level, and the candidates of this one."""

    lines: ClassVar[dict[str, int]]  #: the pseudocode line of each kind of step
    columns: ClassVar[tuple[str, ...]] = ("set", "count")
    stage = "Level"
    letter, worthy = "F", "frequent"  #: what the kept sets of a level are called, and what they are

    def start(self, run: Mining) -> None:
        super().start(run)
        self.counts: dict[Codes, int] = {}  # of every candidate, so far
        self.rejected: set[Codes] = set()
        self.rows = self.baskets
        self.size = 0
        self.open_level(1)

    def open_level(self, size: int, below: Level | None = None) -> None:
        """Begin a new table of candidates, unless this level's is open."""
        if size == self.size:
            return
        self.size, self.phase = size, f"{self.stage} {size}"
        self.sheet = Sheet("Candidates C" + str(size).translate(SUBSCRIPTS), *self.columns)
        self.below = Sheet(self.letter + str(size - 1).translate(SUBSCRIPTS), "set", "count")
        for codes in sets_of(below) if below else []:
            self.below.put(codes, set=self.label(codes), count=self.counts[codes])

    def tell(self, kind: str, note: str, *, row: int = -1, used: Iterable[Codes] = (), **marked: Any) -> None:
        """Add a step that marks a row, some sets of the last level, and some candidates. `key` and `ask` go on."""
        key, ask = marked.pop("key", False), marked.pop("ask", None)
        below = [self.below.view(current=used)] if self.below.rows else []
        views = self.rows.view(current=[row]), *below, self.sheet.view(**marked), *self.extra_views()
        self.say(self.lines[kind], note, *views, key=key, ask=ask)

    def extra_views(self) -> list[View]:
        return []

    def reject(self, codes: Codes, fate: str, **cells: object) -> str:
        self.rejected.add(codes)
        self.sheet.put(codes, "dropped", set=self.label(codes), **cells)
        return self.settle(codes, fate)

    def joined(self, level: Level, pairs: ndarray, links: ndarray, keep: ndarray) -> None:
        self.open_level(level.size + 1, level)
        if not len(pairs):
            return
        sets = sets_of(level)
        first, others = sets[pairs[0, 0]], [sets[b] for b in pairs[:, 1]]
        formed = [(*first, other[-1]) for other in others]
        for codes in formed:
            self.sheet.put(codes, set=self.label(codes), count=0)
        alike = f"set that begins with {self.label(first[:-1])}" if first[:-1] else "item"
        note = f"Join {self.label(first)} with each later {alike}: {self.labels(others)}. "
        later = sets[pairs[0, 0] + 1 :] if level.size > 1 else []
        ask = self.which(f"Which of the later sets does {self.label(first)} join with?", later, others)
        self.tell("join", note + f"That gives {self.labels(formed)}.", used=[first, *others], new=formed, ask=ask)
        for codes, link, stays in zip(formed if level.size > 1 else [], links, keep, strict=False):
            fates = "counted", "pruned"
            ask = Question(f"Will {self.label(codes)} be counted, or pruned?", fates, fates[not stays])
            if stays:
                subsets = sorted(sets[i] for i in link)
                note = f"{self.label(codes)} will be counted: each of {self.labels(subsets)} is {self.worthy}."
                self.tell("prune", note, used=subsets, current=[codes], ask=ask)
            else:
                missing = self.label(without(codes, int(link.argmin())))
                note = self.reject(codes, f"is pruned: {missing} is not {self.worthy}.", count="–")
                note += f" Nor is any set that holds {missing}, so {self.label(codes)} is not counted."
                self.tell("prune", note, current=[codes], key=True, ask=ask)

    def candidates(self, candidates: Level, level: Level) -> None:
        if len(level):
            self.open_level(candidates.size, level)
            if len(candidates):
                return
            why = "Every joined set was pruned" if self.sheet.rows else f"{self.below.title} has no two sets to join"
            note = f"{why}, so there is no candidate of {candidates.size} items and nothing to scan for."
            self.tell("prune" if self.sheet.rows else "join", note)

    def recount(self, candidates: Level) -> list[Codes]:
        """Copy the counts into the table, and return the sets whose count has changed."""
        changed = []
        for codes, count in zip(sets_of(candidates), candidates.counts.tolist(), strict=True):
            changed += [codes] * (count != self.counts.get(codes, 0))
            self.counts[codes] = count
            self.sheet.put(codes, set=self.label(codes), count=count)
        return changed

    def scanned(self, candidates: Level, rows: Rows, row: int) -> None:
        kind = "items" if candidates.size == 1 else "scan"
        name = self.reading(kind, rows, row)
        held = self.recount(candidates)
        outcome = f"holds {self.labels(held)}: add {rows.weights[row]} to {'each' if held[1:] else 'its'} count"
        ask = self.which(f"{name} is next. Which candidates does it hold?", sets_of(candidates) * (self.size > 1), held)
        note = f"{name} {outcome if held else 'holds no candidate'}."
        self.tell(kind, note, row=row, changed=held, ask=ask, key=self.letter == "F" and self.size > 1 and bool(held))

    def reading(self, kind: str, rows: Rows, row: int) -> str:
        """Name the row being scanned."""
        if row == 0:
            self.open_rows(kind, rows)
        if self.rows is self.baskets:
            return f"Basket {row + 1} ({self.label(rows.sets[row])})"
        members = (rows.row_of == row).nonzero()[0] + 1
        return f"Row {self.label(rows.sets[row])} (basket{'s' * (len(members) > 1)} {listed(map(str, members))})"

    def open_rows(self, kind: str, rows: Rows) -> None:
        """If a scan reads other rows than the last one, show them and say what has changed."""
        sheet = Sheet("Reduced table", "basket", "items")
        for r in range(len(rows)):
            members = " ".join(f"#{t + 1}" for t in (rows.row_of == r).nonzero()[0])
            sheet.put(r, basket=members, items=self.label(rows.sets[r]))
        if sheet.rows != self.rows.rows:
            read = [(self.db.rows[t], rows.sets[r]) for t, r in enumerate(rows.row_of) if r >= 0]
            gone = codes_of(code for before, after in read for code in before if code not in after)
            changes = {
                f"items in no candidate are removed ({self.labels(zip(gone))})": gone,
                "equal rows are merged into one that counts for all their baskets": rows.weights.max() > 1,
                "rows too short to hold a candidate are skipped": rows.row_of.min() < 0,
                "the rows are sorted": True,
            }
            self.rows = sheet
            self.tell(kind, f"The scan reads a reduced table: {'; '.join(filter(changes.get, changes))}.")

    def filtered(self, candidates: Level, keep: ndarray) -> None:
        if not len(candidates):
            return
        self.recount(candidates)
        kept, dropped = sets_of(candidates.where(keep)), sets_of(candidates.where(~keep))
        for codes in kept:
            self.sheet.put(codes, "kept")
            self.settle(codes, f"is kept at level {len(codes)}: {self.versus(self.counts[codes])}.")
        for codes in dropped:
            self.reject(codes, f"is dropped at level {len(codes)}: {self.versus(self.counts[codes])}.")
        note = f"The scan is over. Kept, with a count of at least {self.origin.min_count}: {self.labels(kept)}. "
        note += f"Dropped as not frequent: {self.labels(dropped)}."
        ask = self.which(f"Which are kept, at a threshold of {self.origin.min_count}?", sets_of(candidates), kept)
        self.tell("frequent items" if candidates.size == 1 else "frequent", note, key=candidates.size > 1, ask=ask)

    def finish(self, result: Any) -> None:
        self.phase, stats = "Result", result.stats
        note = (
            f"{self.name} has found {self.found(result)}, by counting {plural(stats.candidates, 'candidate')} "
            f"in {plural(stats.scans, 'scan')}."
        )
        self.say(self.lines["result"], note, self.baskets.view(), result_view(result))

    def found(self, result: Any) -> str:
        return plural(len(result), "frequent set")

    def unformed(self, codes: Codes) -> str:
        parents = without(codes, -1), without(codes, -2)
        lacking = next(parent for parent in parents if parent in self.rejected or parent not in self.fates)
        cause = min((s for s in self.rejected if set(s) <= set(lacking)), key=lambda s: (len(s), s))
        through = "" if cause == lacking else f", since it holds {self.label(cause)}"
        return (
            f"it would be joined from {self.labels(parents)}, and {self.label(lacking)} is not "
            f"{self.worthy}{through}. {self.fates[cause]}"
        )
