"""Where the nodes of a tree or a lattice go, in pixels."""

from collections import defaultdict
from collections.abc import Hashable
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple
from unicodedata import east_asian_width

from rulemine.teaching.views import Entry

LETTER, LINE, GAP = 7.3, 15, 12  # a monospace letter at 12 px, a line of text, the space between nodes


class Box(NamedTuple):
    """The centre and the size of a node."""

    x: float
    y: float
    width: float
    height: float


def letters(text: str) -> int:
    """The width of a text, in monospace letters."""
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def size(entry: Entry) -> tuple[float, float]:
    """The width and height of a node, with space for its sign."""
    return (max(map(letters, entry.cells)) + 3) * LETTER + 4, len(entry.cells) * LINE + 7


def tree_boxes(nodes: tuple[Entry, ...], header: tuple[Entry, ...]) -> dict[Hashable, Box]:
    """Give each subtree a strip of its own, to the right of the header table."""
    children = defaultdict(list)
    for node in nodes:
        children[node.parents].append(node)
    rows = {entry.key: row for row, entry in enumerate(header, 1)}
    margin = max((size(entry)[0] for entry in header), default=0)
    boxes: dict[Hashable, Box] = {("header", key): Box(margin / 2, 38 * rows[key], margin, 22) for key in rows}

    def strip(node: Entry) -> float:
        return max(size(node)[0] + GAP, sum(map(strip, children[node.key,])))

    def place(node: Entry, left: float, depth: int) -> None:
        boxes[node.key] = Box(left + strip(node) / 2, 38 * rows.get(node.link, depth), *size(node))
        left += (strip(node) - sum(map(strip, children[node.key,]))) / 2
        for child in children[node.key,]:
            place(child, left, depth + 1)
            left += strip(child)

    place(nodes[0], margin + 2 * GAP, 0)
    return boxes


def diagram_boxes(nodes: tuple[Entry, ...]) -> dict[Hashable, Box]:
    """Rows by rank, ordered by barycentre sweeps.

    An edge that skips a row gets an empty box there, keyed (lower, upper, rank), to pass through.
    """
    parents = {node.key: node.parents for node in nodes}
    rank: dict[Hashable, int] = {}
    for key in TopologicalSorter(parents).static_order():
        rank[key] = 1 + max((rank[parent] for parent in parents[key]), default=-1)
    sizes = {node.key: size(node) for node in nodes}
    tallest = max(height for _, height in sizes.values())
    neighbours = defaultdict(list)
    for upper, lowers in parents.items():
        for lower in lowers:
            bends = {(lower, upper, r): r for r in range(rank[lower] + 1, rank[upper])}
            rank.update(bends.items())
            sizes.update(dict.fromkeys(bends, (0, tallest)))
            for a, b in pairwise([lower, *bends, upper]):
                neighbours[a].append(b)
                neighbours[b].append(a)
    rows = [[key for key in sizes if rank[key] == r] for r in range(max(rank.values()) + 1)]
    x: dict[Hashable, float] = {}
    for row in rows + rows[::-1] + rows:
        row.sort(key=lambda key: fmean([x[n] for n in neighbours[key] if n in x] or [0]))
        left = -sum(sizes[key][0] + GAP for key in row) / 2
        for key in row:
            x[key] = left + (sizes[key][0] + GAP) / 2
            left += sizes[key][0] + GAP
    return {key: Box(x[key], -rank[key] * (tallest + 30), *sizes[key]) for key in sizes}
