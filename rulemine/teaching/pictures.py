"""Still pictures of data, tries and lattices, and tables of small results."""

import textwrap
from collections.abc import Sequence

from rulemine.model.lattice import Lattice
from rulemine.model.limits import LimitExceeded
from rulemine.model.result import Result
from rulemine.model.transactions import Transactions
from rulemine.structures.tries import Trie
from rulemine.teaching.render import Shown, panel
from rulemine.teaching.story import MAX_BASKETS, MAX_ENTRIES, MAX_ITEMS, listed
from rulemine.teaching.views import Diagram, Entry, Table, Tree, View


def draw(thing: Transactions | Lattice | Trie) -> Shown:
    """A picture: `Transactions` as a cross table, a `Lattice` as a Hasse diagram, or a trie of the baskets."""
    view: View
    if isinstance(thing, Transactions):
        _refuse(len(thing), MAX_BASKETS, "baskets", "Take a few, as in db[:10]")
        _refuse(len(thing.items), MAX_ITEMS, "items", "Take fewer or shorter baskets")
        view = _cross_table(thing)
    elif isinstance(thing, Lattice):
        _refuse(len(thing), MAX_ENTRIES, "classes", "Raise the threshold")
        view = _hasse_diagram(thing)
    elif isinstance(thing, Trie):
        _refuse(len(thing), MAX_ENTRIES, "nodes", "Take a few baskets, as in db[:10]")
        view = trie_view(thing)
    else:
        raise TypeError(f"draw takes Transactions, a Lattice or a trie, not {type(thing).__name__}.")
    return Shown(panel(view), repr(thing), view)


def table(result: Result, columns: Sequence[str] | None = None) -> Shown:
    """All of a small result, its sets written as `abc`. `columns` picks among the numbers of `to_frame()`."""
    if not isinstance(result, Result):
        raise TypeError(f"table takes Itemsets, Classes or Rules, not {type(result).__name__}.")
    _refuse(len(result), MAX_ENTRIES, "rows", "Raise the threshold, or use .to_frame()")
    frame = result.preview(len(result))
    if columns is not None:
        numbers = result.to_frame().select_dtypes("number")
        frame = frame.assign(**numbers)
        if unknown := [name for name in columns if name not in frame]:
            raise ValueError(f"There is no column {unknown[0]!r}. Choose among {listed(frame, most=30)}.")
        frame = frame[list(dict.fromkeys([frame.columns[0], *columns]))]
    rows = (tuple(f"{round(x, 3):g}" if isinstance(x, float) else str(x) for x in row) for row in frame.to_numpy())
    view = Table(result._title(), tuple(map(Entry, range(len(frame)), rows)), tuple(frame))
    return Shown(panel(view), frame.round(3).to_string(index=False) if len(frame) else view.title, view)


def result_view(result: Result) -> Table:
    """A result's sets and counts, as the last step of a story shows them."""
    frame = result.preview(len(result)).drop(columns="support", errors="ignore").astype(str)
    return Table("Result", tuple(Entry(i, tuple(row)) for i, row in enumerate(frame.to_numpy())), tuple(frame))


def trie_view(trie: Trie) -> Tree:
    """Each node with its items and its counter."""
    counts = trie.counts
    nodes = [
        Entry(v, (f"{trie.db.label(trie.codes(v))}:{counts[v]}",), parents=(int(trie.parent[v]),))
        for v in sorted(range(1, len(trie) + 1), key=lambda v: (trie.path_of[v], trie.depth[v]))
    ]
    title = {"ITBDT": "IT-BDT", "ItemsetTrie": "Itemset-Trie"}.get(type(trie).__name__, "Trie")
    return Tree(title, (Entry(0, ("root",)), *nodes))


def class_cells(generators: str, closed: str, count: int) -> tuple[str, ...]:
    """The lines of a lattice's node."""
    return *textwrap.wrap(generators, 26), *textwrap.wrap(f"closed {closed}", 26), f"count {count}"


def _hasse_diagram(lattice: Lattice) -> Diagram:
    lower, upper = lattice.edges.T
    nodes = (
        Entry(c, class_cells(generators, closed, count), parents=tuple(lower[upper == c].tolist()))
        for c, (closed, generators, count) in enumerate(lattice.preview(len(lattice)).to_numpy())
    )
    return Diagram("Classes: generators, closed set and count", tuple(nodes))


def _cross_table(db: Transactions) -> Table:
    rows = [
        Entry(t, (str(t + 1), *("×" if item in basket else "·" for item in db.items))) for t, basket in enumerate(db)
    ]
    counts = Entry("count", ("count", *map(str, db.counts)))
    return Table(db.name or "Baskets", (*rows, counts), ("basket", *map(str, db.items)))


def _refuse(number: int, most: int, what: str, advice: str) -> None:
    if number > most:
        raise LimitExceeded(f"{number:,} {what} are too many to show; the most is {most}. {advice}.")
