"""Time rm.read on a long CSV against pandas.read_csv: python benchmarks/reading.py [--lines N]."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd

import rulemine as rm


def orders(lines: int) -> dict[str, pd.DataFrame]:
    """Long tables with ten lines a basket on average, and 5,000 products of very unequal popularity."""
    rng = np.random.default_rng(0)
    order = 1_000_000 + np.sort(rng.integers(lines // 10, size=lines))
    product = (5000 * rng.random(lines) ** 3).astype(int)
    names = np.array([f"product number {n}" for n in range(5000)], object)
    named = pd.DataFrame({"order": order, "product": names[product], "quantity": rng.integers(1, 6, lines)})
    return {
        "named products": named,
        "named products, lines shuffled": named.sample(frac=1, random_state=0),
        "named products, text keys": named.assign(order="C" + named["order"].astype(str)),
        "numbered products": named.assign(product=product),
    }


def seconds(call: Callable[[], object]) -> float:
    began = perf_counter()
    call()
    return perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=5_000_000)
    lines = parser.parse_args().lines
    print(f"| {lines:,} lines, best of 7 | pandas.read_csv | rm.read | ratio (target: 2) |\n|---|---:|---:|---:|")
    with TemporaryDirectory() as folder:
        path = Path(folder, "orders.csv")
        for name, frame in orders(lines).items():
            frame.to_csv(path, index=False)
            calls = partial(pd.read_csv, path), partial(rm.read, path, basket="order", item="product")
            theirs, ours = np.min([[seconds(call) for call in calls] for _ in range(7)], axis=0)
            print(f"| {name} | {theirs:.2f} s | {ours:.2f} s | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
