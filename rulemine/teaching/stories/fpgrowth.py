"""FP-Growth."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from numpy import ndarray

from rulemine.algorithms.fpgrowth import fpgrowth
from rulemine.model.items import plural
from rulemine.model.run import Mining
from rulemine.model.sets import Sets
from rulemine.structures.fp_tree import FPTree
from rulemine.structures.hashing import COUNT, ITEM, PARENT
from rulemine.structures.patterns import Patterns
from rulemine.teaching.pictures import result_view
from rulemine.teaching.stories.levelwise import LevelStory
from rulemine.teaching.story import Codes, Sheet, codes_of, listed
from rulemine.teaching.views import Entry, Tree

Path = tuple[int, ...]  # the item codes from the root to a node
ORDERS = {"descending": "by falling count", "ascending": "by rising count", "fixed": "in item order"}


def paths_of(header: ndarray, nodes: ndarray) -> dict[Path, int]:
    """Each node but the root, as its path, with its count."""
    paths: list[Path] = [()]
    for node in nodes[1:]:
        paths.append((*paths[node[PARENT]], int(header[node[ITEM], ITEM])))
    return dict(zip(paths[1:], nodes[1:, COUNT].tolist(), strict=True))


class FPGrowthStory(LevelStory, of=fpgrowth):
    """It shares the first scan with the level-wise algorithms."""

    lines = {"items": 1, "header": 2}

    def start(self, run: Mining) -> None:
        super().start(run)
        self.phase, self.sheet.title = "First scan", "Items"
        self.headers: dict[Codes, list[int]] = {}  # the items of each pattern's tree, from the top
        self.paths: dict[Path, int] = {}
        self.output = Sheet("Found so far", "set", "count")

    def item(self, code: int) -> str:
        return str(self.origin.items[code])

    def chain(self, path: Iterable[int]) -> str:
        return " → ".join(map(self.item, path))

    def tree(self, alpha: Codes, header: ndarray, nodes: ndarray, item: int = -1, **marked: Iterable[Path]) -> Tree:
        marks = {path: mark for mark, paths in marked.items() for path in paths}
        entries = (
            Entry(path, (f"{self.item(path[-1])}:{count}",), marks.get(path, ""), (path[:-1],), path[-1])
            for path, count in paths_of(header, nodes).items()
        )
        heads = (
            Entry(code, (f"{self.item(code)} {count}",), "current" * (code == item))
            for code, count in header[:, [ITEM, COUNT]].tolist()
        )
        title = f"Conditional tree of {self.label(alpha)}" if alpha else "Header table and FP-tree"
        return Tree(title, (Entry((), ("root",)), *entries), tuple(heads))

    def header(self, header: ndarray) -> None:
        order = self.headers[()] = header[:, ITEM].tolist()
        for codes in self.sheet.rows:
            if codes[0] in order:
                self.sheet.put(codes, "kept")
            else:
                self.reject(codes, f"is dropped after the first scan: {self.versus(self.counts[codes])}.")
        how = ORDERS[self.options.get("tree_order", "descending")]
        note = f"The header table lists the frequent items {how}: {listed(map(self.item, order))}. "
        self.tell("header", note + f"Dropped as not frequent: {self.labels(sorted(self.rejected))}.")

    def inserted(self, tree: FPTree, row: int) -> None:
        self.phase, before, self.paths = "Building the tree", self.paths, paths_of(*tree)
        new = [path for path in self.paths if path not in before]
        shared = [path for path in before if before[path] != self.paths[path]]
        note = f"Basket {row + 1} ({self.baskets.rows[row].cells[1]}) "
        note += f"goes in as {self.chain((shared + new)[-1])}." if shared or new else "has no frequent item."
        if shared:
            note += f" The tree already has {self.chain(shared[-1])}: add 1 along it."
        if new:
            items = listed(self.item(path[-1]) for path in new)
            note += f" New, with a count of 1 and a dashed link from the header table: {items}."
        view = self.tree((), *tree, new=new, changed=shared)
        asked = f"Basket {row + 1} goes into the tree. Which of its items get a new node?"
        ask = self.which(asked, zip(self.db.rows[row]), [path[-1:] for path in new]) if before else None
        self.say(4, note, self.baskets.view(current=[row]), view, key=row == len(self.baskets.rows) - 1, ask=ask)

    def single_path(self, **facts: Any) -> None:
        self.grown(7, "is a single path, so there is no recursion. Each combination of its nodes", **facts)

    def branching(self, **facts: Any) -> None:
        self.grown(8, "has branches. Each item of its header table", **facts)

    def grown(
        self, line: int, shape: str, header: ndarray, nodes: ndarray, alpha: int, found: Patterns, first: int
    ) -> None:
        """Tell of the patterns that a tree has just given."""
        codes = codes_of(found.codes(alpha))
        tree = f"conditional tree of {self.label(codes)}" if codes else "FP-tree"
        self.phase = self.phase if codes else "Mining the tree"
        new = {codes_of(found.codes(p)): int(found.table[p, COUNT]) for p in range(first, found.n)}
        for pattern, count in new.items():
            self.output.put(pattern, set=self.label(pattern), count=count)
            self.settle(pattern, f"is kept, from the {tree}: {self.versus(count)}.")
        added = f", with {self.label(codes)} added," if codes else ""
        rest = "Each has the count of its lowest node." if line == 7 else "Each is grown in turn, from the bottom up."
        note = f"The {tree} {shape}{added} is frequent: {self.labels(new)}. {rest}"
        views = self.tree(codes, header, nodes), self.output.view(new=new)
        self.say(line, note if new else "The tree is empty: no item is frequent.", *views, key=len(new) > 3)

    def conditional(self, tree: FPTree, entry: int, beta: int, base: tuple, new_tree: FPTree, found: Patterns) -> None:
        (header, nodes), item, codes = tree, int(tree[0][entry, ITEM]), codes_of(found.codes(beta))
        alpha, name = tuple(code for code in codes if code != item), self.label(codes)
        if not alpha:
            self.phase = f"Growing {name}"
        sheet, above, totals = Sheet(f"Base of {name}", "path", "count"), Sets(*base[:2]), Counter[int]()
        paths = [tuple(header[above[p], ITEM].tolist()) for p in range(len(above))]
        weights, made = dict(zip(paths, base[2].tolist(), strict=True)), list(paths_of(header, nodes))
        paths.sort(key=lambda path: [made.index((*path, item)[: n + 1]) for n in range(len(path) + 1)])  # as drawn
        for path, weight in ((path, weights[path]) for path in paths):
            sheet.put(path, path=self.chain(path) or "∅", count=weight)
            totals.update(dict.fromkeys(path, weight))
        upper = [path[:n] for path in paths for n in range(1, len(path) + 1)]
        view = self.tree(alpha, header, nodes, item, changed=upper, current=[(*path, item) for path in paths])
        note = f"Follow the node links of {self.item(item)} to its {plural(len(paths), 'node')}. "
        note += f"The path above each node, weighted by that node's count, goes into the conditional base of {name}."
        self.say(10, note, view, sheet.view())
        kept = self.headers[codes] = new_tree[0][:, ITEM].tolist()
        for code, total in totals.items():
            if code not in kept:
                fate = f"is dropped in the conditional base of {name}: {self.versus(total)}."
                self.settle(codes_of([*codes, code]), fate)
        counts = listed(f"{self.item(code)}:{n}" for code, n in totals.items())
        note = f"In the base of {name} the counts are {counts}. " if totals else f"The base of {name} holds no item. "
        ask = self.which(f"Which items are frequent in the base of {name}?", zip(totals), zip(kept))
        if kept:
            note += f"Cut down to the frequent items ({listed(map(self.item, kept))}), the paths are inserted into "
            note += f"a new tree: the conditional tree of {name}."
            self.say(11, note, view, sheet.view(), self.tree(codes, *new_tree), key=len(paths) > 1, ask=ask)
        else:
            self.say(12, note + f"With no frequent item to add, {name} grows no further.", view, sheet.view(), ask=ask)

    def finish(self, result: Any) -> None:
        self.phase = "Result"
        note = f"FP-Growth has found {self.found(result)} from {plural(result.stats.trees, 'tree')}, in two scans."
        self.say(5, note, self.baskets.view(), result_view(result))

    def unformed(self, codes: Codes) -> str:
        alpha: Codes = ()
        while not (lacking := [code for code in codes if code not in alpha and code not in self.headers[alpha]]):
            alpha = codes_of([*alpha, max(set(codes) - set(alpha), key=self.headers[alpha].index)])
        if not alpha:
            return f"{self.item(lacking[0])} is not in the FP-tree. {self.fates[lacking[0],]}"
        failed = codes_of([*alpha, lacking[0]])
        cause = self.fates.get(failed, f"No basket holds {self.label(failed)}.")
        return f"it would grow from {self.label(alpha)}, whose conditional tree lacks {self.item(lacking[0])}. {cause}"
