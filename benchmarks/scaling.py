"""How rm.mine grows with the rows, how soon a new process answers, and how soon an interrupt is obeyed."""

import os
import subprocess
import sys
import tempfile
import threading
from _thread import interrupt_main
from pathlib import Path
from time import perf_counter

import numpy as np

import rulemine as rm
from rulemine.kernels import compile_all
from rulemine.readers import write_fimi

FROM_FILE = """
import os, sys, time, rulemine as rm
rm.mine(rm.readers.parse_fimi("\\n".join(map(str, range(99))).encode()), min_count=1)  # loads the kernels
user = os.times().user; began = time.perf_counter(); db = rm.read(sys.argv[1])
read = time.perf_counter(); n = len(rm.mine(db, min_support=0.002, progress=False))
peak = int(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]) / 1024
print(len(db), n, read - began, time.perf_counter() - read, os.times().user - user, peak)
"""


def from_file(path: Path) -> None:
    """The best of three processes."""
    runs = [subprocess.check_output([sys.executable, "-c", FROM_FILE, path]).split() for _ in range(3)]
    print("| {:,.0f} | {:,.0f} | {:.3f} | {:.3f} | {:.2f} | {:,.0f} |".format(*np.array(runs, float).min(axis=0)))


def growth(folder: Path) -> None:
    print("| rows | itemsets at 0.2% | read, s | mine, s | user CPU time of both, s | peak, MB |\n|" + "---:|" * 6)
    path, million = folder / "rows.dat", rm.datasets.quest(1_000_000, 10, 4, seed=1)
    for db in (million[:100_000], million):
        write_fimi(db, path)
        from_file(path)
    with (folder / "more.dat").open("wb") as file:  # ten times a million, each with one item of a row changed
        rng = np.random.default_rng(0)
        for _ in range(10):
            codes = million.rows.codes.copy()
            codes[million.rows.starts[:-1]] = rng.integers(len(million.items), size=len(million))
            write_fimi(rm.Transactions.from_codes(million.rows.starts, codes, million.items), path)
            file.write(path.read_bytes())
    from_file(folder / "more.dat")


def first_results(folder: Path) -> None:
    print("\n| a new process calls | first time ever, s | once compiled, s |\n|---|---:|---:|")
    for name in ("mine", "mine_lattice", "prince"):
        code = f"import rulemine as rm; rm.{name}([[1, 2], [2, 3], [1, 2, 3], [4]], min_count=1).to_frame()"
        seconds = []
        for _ in range(2):
            began = perf_counter()
            env = os.environ | {"NUMBA_CACHE_DIR": str(folder / name)}
            subprocess.run([sys.executable, "-c", code], env=env, check=True, capture_output=True)
            seconds.append(perf_counter() - began)
        print(f"| rm.{name} | {seconds[0]:.1f} | {seconds[1]:.2f} |")


def interrupts() -> None:
    """The longest wait of three, after 0.3, 1 and 2 seconds of a call that would go on for long."""
    print("\n| interrupted call | stops within, s |\n|---|---:|")
    chess = rm.datasets.load("chess")
    many = rm.mine(chess, min_support=0.4).with_subsets()
    calls = {
        name: lambda name=name: getattr(rm, name)(chess, min_support=0.1, max_results=None, progress=False)
        for name in ("ais", "apriori", "fpgrowth", "close", "aclose", "titanic", "prince")
    }
    calls["count"] = lambda: rm.count(chess, min_count=1, target="closed", progress=False)
    calls["mine_lattice"] = lambda: rm.mine_lattice(chess, min_support=0.35, max_results=None, progress=False)
    calls["rules"] = lambda: many.rules(min_confidence=0.999, max_results=None, progress=False)
    calls["to_frame"] = many.to_frame
    for name, call in calls.items():
        waits = []
        for after in (0.3, 1, 2):
            threading.Timer(after, interrupt_main).start()
            began = perf_counter()
            try:
                while True:
                    call()
            except KeyboardInterrupt:
                waits.append(perf_counter() - began - after)
        print(f"| {name} | {max(waits):.2f} |")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    compile_all()
    with tempfile.TemporaryDirectory() as scratch:
        growth(Path(scratch))
        first_results(Path(scratch))
    interrupts()
