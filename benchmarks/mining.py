"""rulemine against its peers. Prints Markdown tables; see docs/performance.md for the method."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from contenders import Cell, Inputs
from harness import Contender, Log, measure

import rulemine as rm
from rulemine.kernels import compile_all
from rulemine.readers import write_fimi

#: The thresholds of each data set. Generated sets are Quest data: (rows, mean row, mean pattern, items).
FIMI = {
    "chess": (0.8, 0.6),
    "mushroom": (0.3, 0.1),
    "connect": (0.95, 0.8),
    "retail": (0.01, 0.001),
    "T10I4D100K": (0.01, 0.001),
}
GENERATED = {
    "small": ((1000, 10, 4, 100), (0.02,)),
    "long-row": ((5000, 150, 8, 1000), (0.05,)),
    "million-row": ((1_000_000, 10, 4, 1000), (0.002,)),
}
ALL = [(name, t) for name, ts in FIMI.items() for t in ts] + [(n, t) for n, (_, ts) in GENERATED.items() for t in ts]
REAL, RULES, LARGE = ALL[:10], [("chess", 0.8), ("T10I4D100K", 0.001)], [("mushroom", 0.05), ("chess", 0.5)]

#: For each task: its contenders, the ratio that is our target, and its cells.
TASKS: dict[str, tuple[Callable[[Cell], list[Contender]], float, list[tuple[str, float]]]] = {
    "apriori": (Cell.apriori, 5, REAL),
    "fpgrowth": (Cell.fpgrowth, 5, REAL),
    "prince": (lambda cell: cell.lattice(rm.prince), 5, REAL),
    "frequent": (lambda cell: cell.target("frequent"), 4, ALL),
    "closed": (lambda cell: cell.target("closed"), 4, ALL),
    "maximal": (lambda cell: cell.target("maximal"), 4, ALL),
    "generators": (lambda cell: cell.target("generators"), 4, ALL),
    "counting": (Cell.counting, 1, ALL),
    "file": (Cell.from_file, 3, ALL),
    "lists": (Cell.from_lists, 2, ALL),
    "onehot": (Cell.from_onehot, 2, ALL),
    "rules": (lambda cell: cell.rules(as_frame=False), 20, RULES),
    "rules-frame": (lambda cell: cell.rules(as_frame=True), 2, RULES),
    "lattice": (lambda cell: cell.lattice(rm.mine_lattice), 50, REAL),
    # Here no peer may be stopped: its peak is wanted.
    "memory": (lambda cell: cell.target("frequent")[:5], 500, LARGE),
}


def path_of(name: str, folder: Path) -> Path:
    if name in FIMI:
        return rm.datasets.fimi_path(name, download=False)
    path = folder / f"{name}.dat"
    if not path.exists():
        write_fimi(rm.datasets.quest(*GENERATED[name][0], seed=1), path)
    return path


def race(contenders: list[Contender], target: float, patience: float) -> dict[str, dict[str, Any]]:
    """A peer is stopped once it has lost to another, or has run for `patience` seconds and lost to us by the target."""
    found: dict[str, dict[str, Any]] = {}
    limit = 600.0
    for contender in contenders:
        mine = contender.name.startswith("rulemine")
        found[contender.name] = result = measure(contender, 600 if mine else limit)
        if contender.name == "rulemine":
            limit = max(patience, 1.5 * target * result["seconds"])
        elif "answer" in result and not mine:
            limit = min(limit, 2 * result["seconds"])
    return found


def table(cells: list[dict[str, Any]]) -> str:
    """Milliseconds (and peak MB) for each contender, and the fastest peer's time over ours."""
    names = list(cells[0]["results"])
    lines = [f"| data | minsup | results | {' | '.join(names)} | ratio |", "|---|" + "---:|" * (len(names) + 3)]
    ratios = []
    for cell in cells:
        results, ours = cell["results"], cell["results"]["rulemine"]
        peers = [r for name, r in results.items() if not name.startswith("rulemine") and r["seconds"]]
        best = min(peers, key=lambda r: r["seconds"])
        ratios.append(best["seconds"] / ours["seconds"])
        shown = " | ".join(entry(results[name], ours["answer"]) for name in names)
        bound = "> " * ("stopped" in best)
        lines.append(
            f"| {cell['data']} | {cell['minsup']:.1%} | {ours['answer'][0]:,} | {shown} | {bound}{ratios[-1]:.1f} |"
        )
    return "\n".join(lines) + f"\n\nLeast ratio {min(ratios):.1f}, geometric mean {geometric_mean(ratios):.1f}."


def entry(result: dict[str, Any], answer: list[int]) -> str:
    if "stopped" in result:
        return f"> {1000 * result['seconds']:,.0f}" if result["seconds"] else "failed"
    ms = 1000 * result["seconds"]
    return f"{ms:,.{int(ms < 100)}f} ({result['peak_mb']:,.0f})" + " DIFFERS" * (result["answer"] != answer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(TASKS)} (default: all)")
    parser.add_argument("--data", nargs="*", default=[*FIMI, *GENERATED])
    parser.add_argument(
        "--log", type=Path, default=Path("build/benchmarks/mining.jsonl"), help="delete it to start anew"
    )
    parser.add_argument("--patience", type=float, default=2, help="seconds that the first peer is always given")
    args = parser.parse_args()
    tasks, log = args.tasks or list(TASKS), Log(args.log)
    compile_all()
    for name in args.data:
        cells = [(task, t) for task in tasks for data, t in TASKS[task][2] if data == name]
        cells = [(task, t) for task, t in cells if not log.has(task=task, data=name, minsup=t)]
        inputs = Inputs(path_of(name, args.log.parent)) if cells else None
        for task, minsup in cells:
            print(task, name, minsup, file=sys.stderr)
            contenders, target, _ = TASKS[task]
            results = race(contenders(Cell(inputs, minsup)), target, args.patience)
            log.add({"task": task, "data": name, "minsup": minsup, "results": results})
    for task in tasks:
        if cells := [cell for cell in log.cells if cell["task"] == task]:
            print(f"### {task}\n\n{table(cells)}\n")


if __name__ == "__main__":
    main()
