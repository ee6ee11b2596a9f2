"""`rm.mine_lattice`: closed sets and generators from the fast miner, and the order from the generators."""

from typing import Unpack

import numpy as np
from numpy import ndarray

from rulemine.algorithms.prince.gen_bgrs import with_bases
from rulemine.engine.lookup import Index, find, find_each, index_of
from rulemine.engine.query import Query
from rulemine.engine.threads import Crew
from rulemine.kernels import kernel
from rulemine.model.classes import Classes
from rulemine.model.holders import Holders
from rulemine.model.itemsets import in_order
from rulemine.model.lattice import Lattice
from rulemine.model.run import Mining, Options
from rulemine.model.sets import Sets, offsets
from rulemine.model.thresholds import confidence_threshold
from rulemine.model.transactions import Data, Transactions
from rulemine.structures.closures import bottom_closure
from rulemine.structures.prefix_tree import search


def mine_lattice(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    min_confidence: float = 0,
    threads: int | None = None,
    **options: Unpack[Options],
) -> Lattice:
    """What `prince` returns, both bases included, by a faster route. See `prince` and `mine` for the arguments.

    >>> mine_lattice([list(row) for row in "ACD BCE ABCE BE ABCE".split()], min_count=2).edges.tolist()
    [[0, 1], [0, 3], [1, 2], [1, 4], [2, 5], [3, 4], [4, 5]]
    """
    min_confidence = confidence_threshold(min_confidence)
    run = Mining("rm.mine_lattice", data, min_support, min_count, **options)
    crew = Crew(run, threads)
    with run.step("sets"):
        closed, counts = with_bottom(run, Query(crew, run.db, "closed"), run.min_count, bottom_closure(run))
        generators, generator_counts = generators_of(run, crew, closed)
    with run.step("order"):
        index = index_of(closed)
        class_of = np.concatenate(
            crew.over("sorting", len(generators), find_each, index, generators.starts, generators.codes)
        )
        if len(rest := np.flatnonzero(class_of < 0)):  # these generators are not closed themselves
            holders = Holders(closed, counts, len(run.db.items))
            class_of[rest] = holders.closures(
                generators.take(rest), None if generator_counts is None else generator_counts[rest]
            )
        grouped, first = generators.take(np.argsort(class_of, kind="stable")), offsets(np.bincount(class_of))
        edges = crew.over(
            "ordering", len(closed), lower_edges, index, grouped.starts, grouped.codes, first, len(run.db.items)
        )
    with run.step("bases"):
        classes = Classes(closed, counts, generators, class_of, run.origin, run.stats)
        return with_bases(run, classes, np.concatenate(edges).reshape(-1, 2), min_confidence)


def generators_of(run: Mining, crew: Crew, closed: Sets) -> tuple[Sets, ndarray | None]:
    """The frequent generators, and their counts if the data was searched for them.

    Two frequent sets lie in the same rows just when they lie in the same frequent closed sets. So those can stand
    in for the rows, which is quicker when they are few.
    """
    if not 0 < len(closed) * len(closed.codes) <= 16 * len(run.db.rows.codes):
        return with_bottom(run, Query(crew, run.db, "generators"), run.min_count, Sets.of([[]]))
    rows = Transactions.from_codes(closed.starts, closed.codes, range(closed.codes.max() + 1))
    generators, _ = with_bottom(run, Query(crew, rows, "generators"), 1, Sets.of([[]]))
    return generators.recoded(np.array(rows.items, np.int32)), None


def with_bottom(run: Mining, query: Query, min_count: int, bottom: Sets) -> tuple[Sets, ndarray]:
    """The sets of a target and their counts, in order, beginning with that of the bottom class."""
    n, listing = query.answer(min_count, run.max_results)
    run.expect(n, "generators")
    sets, counts = listing()
    if not (counts == len(query.db)).any():
        sets, counts = Sets.chain([bottom, sets]), np.append(len(query.db), counts)
    run.expect(len(sets), "generators")
    return in_order(sets, counts)


@kernel
def lower_edges(
    closed: Index, starts: ndarray, codes: ndarray, first: ndarray, n_items: int, start: int, stop: int
) -> ndarray:
    """The edges into a range of classes, as lower, upper, lower… Class c has generators `first[c]` onwards.

    A subset of a closed set stays in its class unless it lacks an item of every generator. So the closed sets
    just below it are what is left without a minimal set of items that hits every generator (Pfaltz and Taylor,
    2002). Those are found depth first: take a generator that is not yet hit, and try each of its items.
    """
    edges, hit_at = [np.int64(0)], np.zeros(first[stop] - first[start], np.int64)
    hits, rest = np.zeros(len(hit_at), np.int64), np.empty(n_items, np.int32)
    taken, tried_at = np.zeros(n_items, np.bool_), np.full(n_items, -1)
    generator, at, needed = (
        np.empty(n_items + 1, np.int64),
        np.empty(n_items + 1, np.int64),
        np.zeros(n_items + 1, np.int64),
    )
    for c in range(max(start, 1), stop):
        depth, generator[0], at[0] = 0, first[c], starts[first[c]]
        while depth >= 0:
            if at[depth] == starts[generator[depth] + 1]:  # all its items were tried: free them for other branches
                for item in codes[starts[generator[depth]] : at[depth]]:
                    tried_at[item] = -1 if tried_at[item] == depth else tried_at[item]
                depth -= 1
                continue
            item = codes[at[depth]]
            if not taken[item] and tried_at[item] >= 0:
                at[depth] += 1
                continue
            step, unhit = -1 if taken[item] else 1, -1  # take the item, or put it back on returning
            taken[item], tried_at[item] = step > 0, depth
            for g in range(first[c + 1] - 1, first[c] - 1, -1):
                i = g - first[c]
                if search(codes, starts[g], starts[g + 1], item) >= 0:
                    if hits[i] == 1:  # `needed[d]` counts the generators that only the item of depth d hits
                        needed[hit_at[i]] -= 1
                    hits[i], hit_at[i] = hits[i] + step, hit_at[i] + step * depth
                    if hits[i] == 1:
                        needed[hit_at[i]] += 1
                unhit = g if hits[i] == 0 else unhit
            minimal = step > 0
            for d in range(depth):
                minimal &= needed[d] > 0
            at[depth] += step < 0
            if minimal and unhit >= 0:
                depth += 1
                generator[depth], at[depth] = unhit, starts[unhit]
            elif minimal:
                size = np.int64(0)
                for x in closed.codes[closed.starts[c] : closed.starts[c + 1]]:
                    rest[size] = x
                    size += not taken[x]
                edges.append(find(closed, rest, np.int64(0), size))
                edges.append(np.int64(c))
    return np.array(edges)[1:]
