"""What a step shows: tables, trees and lattices, as plain immutable values that know no algorithm."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

# Each mark has a sign as well as a colour.
SIGNS = {"": "", "current": "►", "new": "+", "changed": "•", "kept": "✓", "dropped": "✗"}
SIGNS |= {"current kept": "►✓", "current dropped": "►✗"}


@dataclass(frozen=True)
class Entry:
    """A row of a table or a node of a drawing. Its `key` stays the same from step to step."""

    key: Hashable
    cells: tuple[str, ...]
    mark: str = ""  # one of SIGNS
    parents: tuple[Hashable, ...] = ()  # keys: the parent in a tree, the predecessors in a lattice
    link: Hashable = None  # the key of the header row whose node links reach this node


@dataclass(frozen=True)
class View:
    """A titled panel. `room` is all that it will ever hold, so that it can be laid out once."""

    title: str
    entries: tuple[Entry, ...]
    room: tuple[Entry, ...] = field(default=(), kw_only=True, repr=False, compare=False)


@dataclass(frozen=True)
class Table(View):
    """Baskets, sets with their counts, or rules: one entry a row."""

    columns: tuple[str, ...]


@dataclass(frozen=True)
class Tree(View):
    """A prefix tree, root first. With a header table, each node is drawn on the row of its item."""

    header: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Diagram(View):
    """A Hasse diagram: each entry is drawn above its parents, one cell a line."""


class Question(NamedTuple):
    """What a reader can predict of a step from the one before. `right` is one of the choices, or a list of them."""

    text: str
    choices: Sequence[str]
    right: str | Sequence[str]


@dataclass(frozen=True)
class Step:
    """One moment of a run: the pseudocode line, a sentence on what happened, and the views."""

    line: int
    note: str
    state: tuple[View, ...] = field(repr=False)
    phase: str = ""
    pseudocode: str = field(default="", repr=False)
    number: int = 0
    key: bool = field(default=False, repr=False)  # worth showing on a static page
    question: Question | None = field(default=None, repr=False, compare=False)

    @property
    def place(self) -> str:
        return f"Step {self.number} · {self.phase} · line {self.line}"

    def _repr_html_(self) -> str:
        from rulemine.teaching.render import page, render

        return page(render(self))


def reserve_room(steps: list[Step]) -> tuple[Step, ...]:
    """Tell each view what the views of the same title hold over the whole run."""
    seen: dict[str, list[Entry]] = defaultdict(list)
    for step in steps:
        for view in step.state:
            seen[view.title].extend(view.entries)
    room = {title: _largest(dict.fromkeys(entries)) for title, entries in seen.items()}
    return tuple(replace(s, state=tuple(replace(v, room=room[v.title]) for v in s.state)) for s in steps)


def _largest(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """One entry a key, with the longest cells and all the parents that the key ever has."""
    merged: dict[Hashable, Entry] = {}
    for entry in entries:
        old = merged.get(entry.key, entry)
        cells = tuple(max(pair, key=len) for pair in zip_longest(old.cells, entry.cells, fillvalue=""))
        parents = tuple(dict.fromkeys(old.parents + entry.parents))
        merged[entry.key] = Entry(entry.key, cells, "", parents, entry.link)
    return tuple(merged.values())
