"""Each tool on each task, called as its documentation says, from the input that suits it best."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import efficient_apriori
import fim
import numpy as np
import pandas as pd
import rusket
import scipy.sparse
from caspailleur import io, order
from caspailleur import mine_equivalence_classes as classes
from harness import Contender
from mlxtend import frequent_patterns as mlxtend
from mlxtend.preprocessing import TransactionEncoder

import rulemine as rm
from rulemine.model.thresholds import least_count

PYFIM = {"fpgrowth": fim.fpgrowth, "eclat": fim.eclat}
CONFIDENCE = 0.9


def read_lists(path: Path) -> list[tuple[int, ...]]:
    with path.open() as file:
        return [tuple(map(int, line.split())) for line in file]


def to_matrix(rows: list[tuple[int, ...]]) -> scipy.sparse.csr_matrix:
    """Column i is item i."""
    starts = np.cumsum([0, *map(len, rows)])
    codes = np.array([item for row in rows for item in row], np.int32)
    return scipy.sparse.csr_matrix((np.ones(len(codes), bool), codes, starts))


class Inputs:
    """One data set in every form."""

    def __init__(self, path: Path) -> None:
        self.path, self.db, self.lists = path, rm.read(path), read_lists(path)
        self.matrix = to_matrix(self.lists)
        self.common = {item for item, n in zip(self.db.items, self.db.counts, strict=True) if n == len(self.db)}

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.matrix.toarray())

    @cached_property
    def bitarrays(self) -> list[Any]:
        return list(io.isets2bas(self.lists, self.matrix.shape[1]))


class Cell:
    """A data set at a threshold. Each task's first contender is ours."""

    def __init__(self, inputs: Inputs, fraction: float) -> None:
        self.data, self.n = inputs, len(inputs.db)
        self.count = least_count(fraction, self.n)
        self.support = (self.count - 0.25) / self.n  # the same threshold for a tool that rounds up or to nearest
        self.ours = {"min_count": self.count, "progress": False}

    def digest(self, pairs: Iterable[tuple[Iterable[int], float]]) -> list[int]:
        """PyFIM omits the sets made only of items in every row, so nobody is judged on those."""
        sets = ((frozenset(itemset), round(count)) for itemset, count in pairs)
        hashes = [hash(pair) for pair in sets if not pair[0] <= self.data.common]
        return [len(hashes), sum(hashes)]

    def of_frame(self, frame: pd.DataFrame) -> list[int]:
        return self.digest(zip(frame["itemsets"], frame["support"] * self.n, strict=True))

    def without_repeats(self, frame: pd.DataFrame) -> list[int]:
        """rusket's LCM lists some closed sets twice."""
        return self.digest(set(zip(map(frozenset, frame["itemsets"]), frame["support"] * self.n, strict=True)))

    def of_ours(self, result: rm.Itemsets) -> list[int]:
        return self.of_frame(result.to_frame())

    def pyfim(self, method: str, rows: Any, target: str = "frequent", **options: Any) -> Any:
        return PYFIM[method](rows, target="s" if target == "frequent" else target[0], supp=-self.count, **options)

    def rusket(self, method: str, matrix: Any) -> pd.DataFrame:
        return rusket.fpgrowth(matrix, self.support, method=method, use_colnames=False)

    def each(self, tool: str, call: Callable[[str], Any], answer: Callable[[Any], list[int]]) -> list[Contender]:
        return [Contender(f"{tool} {method}", partial(call, method), answer) for method in PYFIM]

    def target(self, target: str) -> list[Contender]:
        data, mine = self.data, partial(rm.mine, self.data.db, target=target, **self.ours)
        frame = data.frame
        others = {
            "frequent": [
                *self.each("rusket", lambda method: self.rusket(method, data.matrix), self.of_frame),
                Contender("mlxtend fpgrowth", lambda: mlxtend.fpgrowth(frame, self.support), self.of_frame),
            ],
            "closed": [Contender("rusket LCM", partial(self.rusket, "lcm", data.matrix), self.without_repeats)],
            "maximal": [Contender("mlxtend fpmax", lambda: mlxtend.fpmax(frame, self.support), self.of_frame)],
            "generators": [],
        }
        return [
            Contender("rulemine", mine, self.of_ours),
            Contender("rulemine, one thread", partial(mine, threads=1), self.of_ours),
            Contender("rulemine, listed", lambda: (result := mine(), result.sets)[0], self.of_ours),
            *self.each("PyFIM", lambda method: self.pyfim(method, data.lists, target), self.digest),
            *others[target],
        ]

    def counting(self) -> list[Contender]:
        left_out = 2 ** len(self.data.common) - 1
        spectrum = partial(self.pyfim, rows=self.data.lists, report="#")
        return [
            Contender("rulemine", partial(rm.count, self.data.db, **self.ours), lambda n: [n - left_out]),
            *self.each("PyFIM", spectrum, lambda sizes: [int(sum(n for (_, c), n in sizes.items() if c < self.n))]),
        ]

    def from_file(self) -> list[Contender]:
        path = self.data.path
        return [
            Contender("rulemine", lambda: rm.mine(rm.read(path), **self.ours), self.of_ours),
            *self.each("PyFIM", lambda method: self.pyfim(method, read_lists(path)), self.digest),
            Contender("rusket fpgrowth", lambda: self.rusket("fpgrowth", to_matrix(read_lists(path))), self.of_frame),
        ]

    def pyfim_frame(self, method: str, rows: Any) -> pd.DataFrame:
        found = self.pyfim(method, rows, report="s")
        return pd.DataFrame({"support": [s for _, s in found], "itemsets": [frozenset(x) for x, _ in found]})

    def rusket_frame(self, matrix: Any) -> pd.DataFrame:
        found = self.rusket("fpgrowth", matrix)
        return found.assign(itemsets=list(map(frozenset, found["itemsets"].array.__arrow_array__().to_pylist())))

    def from_lists(self) -> list[Contender]:
        rows = self.data.lists

        def with_mlxtend() -> pd.DataFrame:
            encoder = TransactionEncoder().fit(rows)
            return mlxtend.fpgrowth(
                pd.DataFrame(encoder.transform(rows), columns=encoder.columns_), self.support, use_colnames=True
            )

        return [
            Contender("rulemine", lambda: rm.mine(rows, **self.ours).to_frame(), self.of_frame),
            *self.each("PyFIM", partial(self.pyfim_frame, rows=rows), self.of_frame),
            Contender("rusket fpgrowth", lambda: self.rusket_frame(to_matrix(rows)), self.of_frame),
            Contender("mlxtend fpgrowth", with_mlxtend, self.of_frame),
        ]

    def from_onehot(self) -> list[Contender]:
        frame = self.data.frame

        def with_pyfim() -> pd.DataFrame:
            return self.pyfim_frame("fpgrowth", [row.nonzero()[0].tolist() for row in frame.to_numpy()])

        return [
            Contender("rulemine", lambda: rm.mine(frame, **self.ours).to_frame(), self.of_frame),
            Contender("PyFIM fpgrowth", with_pyfim, self.of_frame),
            Contender("rusket fpgrowth", lambda: self.rusket_frame(frame), self.of_frame),
            Contender("mlxtend fpgrowth", lambda: mlxtend.fpgrowth(frame, self.support), self.of_frame),
        ]

    def rules(self, as_frame: bool) -> list[Contender]:
        """From each tool's own itemsets. Peers lose rules exactly on the threshold, so those are not compared."""
        itemsets = rm.mine(self.data.db, **self.ours)
        frame = itemsets.to_frame()[["support", "itemsets"]]

        def answer(rules: pd.DataFrame) -> list[int]:
            rules = rules[rules["confidence"] > CONFIDENCE + 1e-9]
            sides = zip(map(frozenset, rules["antecedents"]), map(frozenset, rules["consequents"]), strict=True)
            return [len(rules), sum(map(hash, sides))]

        def ours() -> Any:
            rules = itemsets.rules(min_confidence=CONFIDENCE, progress=False)
            return rules.to_frame() if as_frame else rules

        lists = frame.assign(itemsets=[sorted(itemset) for itemset in frame["itemsets"]])
        return [
            Contender("rulemine", ours, lambda rules: answer(rules if as_frame else rules.to_frame())),
            Contender("rusket", lambda: rusket.association_rules(lists, self.n, min_threshold=CONFIDENCE), answer),
            Contender("mlxtend", lambda: mlxtend.association_rules(frame, self.n, min_threshold=CONFIDENCE), answer),
        ]

    def lattice(self, miner: Callable[..., rm.Lattice]) -> list[Contender]:
        """Classes and edges are compared. Caspailleur builds no bases, and may list keys that are infrequent."""
        bitarrays = self.data.bitarrays

        def theirs() -> tuple[list, dict, list]:
            intents = classes.list_intents_via_LCM(bitarrays, min_supp=self.count)
            return intents, classes.list_keys(intents), order.sort_intents_inclusion(intents)

        return [
            Contender("rulemine", partial(miner, self.data.db, **self.ours), lambda r: [len(r), len(r.edges)]),
            Contender("caspailleur", theirs, lambda r: [len(r[0]), sum(below.count() for below in r[2])]),
        ]

    def apriori(self) -> list[Contender]:
        data, frame = self.data, self.data.frame

        def by_size(found: tuple[dict, int]) -> list[int]:
            return self.digest(pair for level in found[0].values() for pair in level.items())

        efficient = partial(efficient_apriori.itemsets_from_transactions, data.lists, self.support, max_length=1000)
        return [
            Contender("rulemine", partial(rm.apriori, data.db, **self.ours), self.of_ours),
            Contender("mlxtend", lambda: mlxtend.apriori(frame, self.support), self.of_frame),
            Contender(
                "mlxtend, low memory", lambda: mlxtend.apriori(frame, self.support, low_memory=True), self.of_frame
            ),
            Contender("Efficient-Apriori", efficient, by_size),
        ]

    def fpgrowth(self) -> list[Contender]:
        frame = self.data.frame
        return [
            Contender("rulemine", partial(rm.fpgrowth, self.data.db, **self.ours), self.of_ours),
            Contender("mlxtend", lambda: mlxtend.fpgrowth(frame, self.support), self.of_frame),
        ]
