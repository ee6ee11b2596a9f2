"""The two kinds of exercise: how each is set, shown and checked."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from itertools import combinations_with_replacement
from random import Random
from typing import Any, NamedTuple

from rulemine.exercises.answers import ITEMS, NUMBER, Form, read, write
from rulemine.exercises.baskets import Baskets, Unfit, need, word
from rulemine.model.items import plural
from rulemine.teaching.render import Shown, page, panel
from rulemine.teaching.views import Entry, Table

MOST_ENTRIES = 9  # in a key, so that the work fits on a page
Inputs = Callable[[Baskets], Iterable[tuple]]


@dataclass(frozen=True, repr=False)
class Feedback(Shown):
    """A verdict with its reason. It is true if the answer was right."""

    right: bool = False

    def __bool__(self) -> bool:
        return self.right


class Exercise:
    """In a notebook it shows as its question."""

    name: str
    question: Shown
    key: str  #: a right answer, as a student would type it
    remark: str = ""

    def fault(self, answer: Any) -> str:
        """What is wrong with an answer: nothing, if it is right."""
        raise NotImplementedError

    def check(self, answer: Any) -> Feedback:
        """Say whether an answer is right, and if not, why. While nbgrader is marking, a wrong one raises."""
        fault = self.fault(answer)
        if fault and os.environ.get("NBGRADER_EXECUTION"):
            raise AssertionError(fault)
        text = fault or "✓ Right."
        return Feedback(_prose(text), text, right=not fault)

    def solution(self) -> Shown:
        """The key, folded away."""
        body = _listed(self.key) + _prose(self.remark)
        return Shown(f"<details><summary>Solution</summary>{body}</details>", f"{self.key}\n{self.remark}".strip())

    def _repr_html_(self) -> str:
        return page(self.question.html)

    def __repr__(self) -> str:
        return self.question.text


class Question(NamedTuple):
    """What a by-hand exercise asks of one table."""

    text: str
    key: Iterable[Any]  #: the entries of the right answer
    why: Callable[..., dict[str, object]]  #: for a wrong entry: possible reasons, each with whether it applies
    hint: str  #: the method, which names no entry
    given: Shown | None = None  #: shown in place of the baskets
    order: str = "abcdef"  #: of the items in the key's paths


class ByHand(Exercise):
    """Draws tables from the seed until one suits the question."""

    def __init__(self, ask: Callable[[Baskets], Question], form: Form, n_rows: int, letters: str, seed: int) -> None:
        self.name, self.form, random = ask.__name__, form, Random(f"{ask.__name__} {seed}")
        while True:
            with suppress(Unfit):
                self.baskets = Baskets.drawn(random, n_rows, letters)
                need(len(self.baskets.items) == len(letters))
                text, key, self._why, self.remark, given, order = ask(self.baskets)
                self._entries = {entry if isinstance(entry, tuple) else (entry,) for entry in key}
                need(form == NUMBER or 2 <= len(self._entries) <= MOST_ENTRIES)
                break
        rows = {f"#{t}": word(row) for t, row in enumerate(self.baskets.rows, 1)}
        given, text = given or listing("Baskets", "basket", "items", rows), f"{text}\n{form.how}"
        self.question = Shown(_prose(text) + given.html, f"{text}\n{given.text}")
        self.key = write(self._entries, form, order)

    def fault(self, answer: Any) -> str:
        if answer is None or (isinstance(answer, str) and not answer.strip()):
            return "Not answered yet."
        try:
            entries = read(answer, self.form, self.baskets.items)
        except ValueError as error:
            return f"✗ That cannot be read: {str(error).rstrip('.')}. {self.form.how}"
        if self.form == NUMBER and near(*min(entries), *min(self._entries)):
            return ""
        if wrong := sorted(entries - self._entries, key=lambda entry: (_size(entry), write([entry], self.form))):
            reason = next(reason for reason, applies in self._why(*wrong[0]).items() if applies)
            more = f" Look at the rest too: it has {plural(len(wrong) - 1, 'more mistake')}." * (len(wrong) > 1)
            return f"✗ “{write(wrong[:1], self.form)}” is wrong: {reason}.{more}"
        if missing := len(self._entries - entries):
            what = plural(missing, "item") if self.form == ITEMS else missing
            return f"✗ Nothing is wrong so far, but {what} {'is' if missing == 1 else 'are'} missing. {self.remark}"
        return ""


class InCode(Exercise):
    """Compares a function with a model one, on the arguments that `inputs` makes from each of many tables."""

    def __init__(self, model: Callable[..., Any], inputs: Inputs) -> None:
        self.name, self._model, self._inputs = model.__name__, model, inputs
        source = inspect.getsource(model)
        self.key = source[source.index("def ") :].strip()
        self.stub = self.key[: self.key.rindex('"""') + 3] + "\n    raise NotImplementedError"
        self.question = Shown(_listed(self.stub), self.stub)

    def fault(self, answer: Any) -> str:
        if not callable(answer):
            return f"✗ Pass the function itself, as in check({self.name})."
        random, tiny = Random(self.name), Baskets([frozenset("abc")]).sets()
        tables = [Baskets(r, m) for n in (1, 2, 3) for r in combinations_with_replacement(tiny, n) for m in (1, 2)]
        tables += [Baskets.drawn(random, 4 + i % 5, "abcde") for i in range(60)]
        try:
            failure = self._smallest(answer, tables)
            while failure and (smaller := self._smallest(answer, _shrunk(failure[1]), failure[0])):
                failure = smaller
        except NotImplementedError:
            return "Not answered yet."
        return f"✗ The smallest input found on which it fails:\n{failure[2]}" if failure else ""

    def _smallest(self, function: Any, tables: Iterable[Baskets], most: float = 1e9) -> tuple[int, Baskets, str] | None:
        """The size, table and story of the smallest failing call that these tables give."""
        calls = {_code(args): (_size(args), table, args) for table in tables for args in self._inputs(table)}
        for text, (size, table, args) in sorted(calls.items(), key=lambda call: (call[1][0], call[0])):
            if size > most:
                break
            expected = self._model(*deepcopy(args))
            try:
                with open(os.devnull, "w", encoding="utf-8") as sink, redirect_stdout(sink), redirect_stderr(sink):
                    got = function(*deepcopy(args))
                if _plain(got, isinstance(expected, set | frozenset)) == _plain(expected):
                    continue
                outcome = f"returns {_code(got)}" + ". Is a return statement missing?" * (got is None)
            except NotImplementedError:
                raise
            except Exception as error:
                outcome = f"raises {type(error).__name__}: {error}"
            return size, table, f"    {self.name}{text}\nIt should return {_code(expected)}\nYours {outcome}"
        return None


def near(a: float, b: float) -> bool:
    """Equal to two decimals, whether rounded or cut off."""
    return abs(a - b) < 0.0099


def listing(title: str, left: str, right: str, rows: dict[str, Any]) -> Shown:
    """A table of two columns."""
    view = Table(title, tuple(Entry(x, (x, str(y))) for x, y in rows.items()), (left, right))
    return Shown(panel(view), f"{title}: " + ", ".join(f"{x} {y}" for x, y in rows.items()))


def _prose(text: str) -> str:
    return f'<p style="white-space:pre-wrap;font-size:14px;margin:4px 0">{escape(text)}</p>'


def _listed(code: str) -> str:
    return f'<pre style="white-space:pre-wrap;font:13px/1.4 monospace;margin:4px 0">{escape(code)}</pre>'


def _shrunk(table: Baskets) -> Iterator[Baskets]:
    """The table with a lower threshold, or without one item, one row or one item of one row."""
    yield from [Baskets(table.rows, 1)] * (table.min_count > 1)
    for x in table.items:
        yield Baskets([row - {x} for row in table.rows], table.min_count)
    for t, row in enumerate(table.rows):
        for rest in [[row - {x}] for x in sorted(row)] + [[]] * (len(table.rows) > 1):
            yield Baskets(table.rows[:t] + rest + table.rows[t + 1 :], table.min_count)


def _size(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.items())
    return 1 + sum(map(_size, value)) if isinstance(value, list | tuple | set | frozenset) else 1


def _plain(value: Any, unordered: bool = False) -> Any:
    """A result without the differences that do not matter, such as a list in place of a set."""
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple | set | frozenset | Iterator):
        return (frozenset if unordered or isinstance(value, set | frozenset) else tuple)(map(_plain, value))
    return round(value, 9) if isinstance(value, float) else value


def _code(value: Any) -> str:
    """Like `repr`, but sorted and short, and still fit to paste into a cell."""
    if isinstance(value, frozenset) and all(isinstance(x, str) and len(x) == 1 for x in value):
        return f"frozenset({word(value)!r})" if value else "frozenset()"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_code(key)}: {_code(part)}" for key, part in value.items()) + "}"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(_code, value))) + "}"
    if isinstance(value, list | tuple):
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(map(_code, value)))
    return repr(value)


CATALOGUE: dict[str, Callable[[int], Exercise]] = {}


def by_hand(form: Form, n_rows: int = 7, letters: str = "abcde") -> Callable:
    """Declare an exercise by a function that asks a `Question` of a table, or finds the table `Unfit`."""
    return lambda ask: CATALOGUE.setdefault(ask.__name__, lambda seed: ByHand(ask, form, n_rows, letters, seed))


def in_code(inputs: Inputs) -> Callable:
    """Declare an exercise by its model solution, whose signature and docstring are the question for any seed."""
    return lambda model: CATALOGUE.setdefault(model.__name__, lambda seed: InCode(model, inputs))
