"""Time every public call and command on a tiny and a large input, to find the slow ones. Prints a Markdown table."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

import rulemine as rm
from rulemine.kernels import compile_all

Calls = Iterator[tuple[str, Callable[[], Any]]]


def inputs(baskets: list[list[str]], folder: Path) -> Calls:
    db, some = rm.Transactions(baskets), baskets[:20_000]
    long = pd.Series(baskets, name="item").explode().rename_axis("basket").reset_index()
    table = pd.DataFrame([basket[:8] for basket in baskets]).add_prefix("column ").assign(size=db.rows.sizes)
    onehot = pd.crosstab(*long[long["basket"] < len(some)].T.to_numpy()) > 0
    ragged = "".join(",".join(basket) + "\n" for basket in baskets)
    (folder / "baskets.csv").write_text(ragged, encoding="utf-8")
    long.to_csv(folder / "long.csv", index=False)
    long.to_parquet(folder / "long.parquet")
    long.head(50_000).to_excel(folder / "long.xlsx", index=False)
    table.to_csv(folder / "table.csv", index=False)
    onehot.head(2000).astype(int).to_csv(folder / "onehot.csv", index=False)
    yield "Transactions(lists)", lambda: rm.Transactions(baskets)
    yield "from_frame, long", lambda: rm.Transactions.from_frame(long, basket="basket", item="item")
    yield "from_frame, table", lambda: rm.Transactions.from_frame(table, bins=4)
    yield "from_frame, one-hot (20,000 rows)", lambda: rm.Transactions.from_frame(onehot)
    yield "to_fimi", lambda: db.to_fimi(folder / "rows.dat")
    yield "to_spmf", lambda: db.to_spmf(folder / "rows.spmf")
    for name in ("rows.dat", "rows.spmf"):
        yield f"read {name}", lambda name=name: rm.read(folder / name)
    for name in ("baskets", "table"):
        yield f"read {name}.csv", lambda name=name: rm.read(folder / f"{name}.csv", name)
    yield "read onehot.csv (2,000 rows)", lambda: rm.read(folder / "onehot.csv")
    for name in ("long.csv", "long.parquet", "long.xlsx (50,000 lines)"):
        yield f"read {name}", lambda name=name: rm.read(folder / name.split()[0], basket="basket", item="item")
    yield "summary", lambda: repr(db)
    yield "split", lambda: rm.split(db)
    yield "rows_with", lambda: rm.rows_with(db, db[0])


def miners(db: rm.Transactions, support: float) -> Calls:
    for name in ("ais", "apriori", "fpgrowth", "close", "aclose", "titanic", "prince", "mine_lattice", "count"):
        yield name, lambda name=name: getattr(rm, name)(db, min_support=support, progress=False)
    for target in ("frequent", "closed", "maximal", "generators"):
        yield f"mine, {target}", lambda target=target: rm.mine(db, min_support=support, target=target)
    yield "mine, top 1,000", lambda: rm.mine(db, top_k=1000)
    yield "rules_for", lambda: rm.rules_for(db, list(db[0])[:1], min_support=support, min_confidence=0.5)


def results(db: rm.Transactions, support: float, folder: Path) -> Calls:
    itemsets, lattice = rm.mine(db, min_support=support), rm.mine_lattice(db, min_support=support)
    rules = itemsets.rules(min_confidence=0.5)
    print(f"{db!r}\n{len(itemsets):,} itemsets, {len(lattice):,} classes, {len(rules):,} rules", file=sys.stderr)
    yield "itemsets.rules", lambda: itemsets.rules(min_confidence=0.5)
    yield "lattice.rules", lambda: lattice.rules(min_confidence=0.5)
    yield "lattice.itemsets", lattice.itemsets
    yield "lattice.closure", lambda: lattice.closure(next(iter(rules.head(1).to_frame()["antecedents"])))
    yield "approximate_basis, unreduced", lambda: lattice.approximate_basis(reduced=False)
    for name, result in {"itemsets": itemsets, "lattice": lattice, "rules": rules}.items():
        yield f"{name}: display", result._repr_html_
        yield f"{name}.to_frame", result.to_frame
        yield f"{name}.to_csv", lambda result=result: result.to_csv(folder / "result.csv")
        yield f"{name}.to_spmf", lambda result=result: result.to_spmf(folder / "result.spmf")
        yield f"{name}.save", lambda result=result: result.save(folder / "result.rulemine")
        yield f"{name}: load", lambda: rm.load(folder / "result.rulemine")
        yield f"{name}: ==", lambda result=result: result == replace(result)
    yield "filter", lambda: rules.filter(without=db.items[0], min_lift=1)
    yield "sort", lambda: rules.sort("lift", "count")
    yield "test", rules.test
    yield "labels", rules.labels
    yield "improving", lambda: rules.improving(db)
    yield "evaluate", lambda: rules.evaluate(db)
    yield "recommend", lambda: rules.recommend(db[0])
    yield "plots.frequencies", lambda: drawn(rm.plots.frequencies(db))
    yield "plots.sizes", lambda: drawn(rm.plots.sizes(db, [support, 2 * support]))
    yield "plots.hasse", lambda: drawn(rm.plots.hasse(lattice))
    for name in ("scatter", "matrix", "graph"):
        yield f"plots.{name}", lambda name=name: drawn(getattr(rm.plots, name)(rules))
    yield "plots.explore", lambda: rm.plots.explore(rules)


def drawn(axes: Any) -> None:
    axes.figure.savefig(BytesIO(), format="png")
    plt.close(axes.figure)


def traces(db: rm.Transactions, folder: Path) -> Calls:
    for name in ("ais", "apriori", "fpgrowth", "close", "aclose", "titanic", "prince"):
        yield f"trace {name}", lambda name=name: rm.trace(getattr(rm, name), db, min_support=0.25)
    trace = rm.trace(rm.prince, db, min_support=0.25)
    yield "trace.why", lambda: trace.why(db[0])
    yield "export a handout", lambda: rm.teaching.export(trace, folder / "handout.html")


def commands(students: int, folder: Path) -> Calls:
    def command(*words: object) -> None:
        subprocess.run([sys.executable, "-m", "rulemine", *map(str, words)], check=True, capture_output=True)

    (folder / "class.txt").write_text("".join(f"student {n}\n" for n in range(students)), encoding="utf-8")
    report = ("-p", "path", folder / "baskets.csv", "-p", "layout", "baskets", "--out", folder / "report")
    yield "rulemine notebooks", lambda: command("notebooks", folder / "copy")
    yield "rulemine course", lambda: command("course", folder / "class.txt", "--out", folder / "course")
    yield "rulemine run report-template", lambda: command("run", "report-template", *report)


def seconds(call: Callable[[], Any]) -> float:
    """The best of two calls, or one that takes over a second."""
    times: list[float] = []
    while len(times) < 2 and sum(times) < 1:
        began = perf_counter()
        call()
        times.append(perf_counter() - began)
    return min(times)


def sweep(n_rows: int, n_items: int, row: int, support: float, students: int) -> dict[str, float]:
    baskets = [[f"product {item}" for item in basket] for basket in rm.datasets.quest(n_rows, row, 4, n_items, seed=7)]
    db, stepped = rm.Transactions(baskets), rm.datasets.quest(min(n_rows, 30), 4, 3, 8, seed=7)
    with TemporaryDirectory() as scratch:
        folder, found = Path(scratch), {}
        groups = inputs(baskets, folder), miners(db, support), results(db, support, folder), traces(stepped, folder)
        for calls in (*groups, commands(students, folder)):
            for name, call in calls:
                found[name] = seconds(call)
                print(name, f"{found[name]:.4f}", file=sys.stderr)
    return found


if __name__ == "__main__":
    compile_all()
    tiny, large = sweep(12, 7, 3, 0.25, 1), sweep(300_000, 4000, 13, 0.001, 30)
    print("| call | tiny, ms | large, ms |\n|---|---:|---:|")
    for name in tiny:
        print(f"| {name} | {1000 * tiny[name]:,.1f} | {1000 * large[name]:,.0f} |")
