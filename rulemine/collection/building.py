"""Run notebooks one after another and publish them, saying how each went."""

import re
import sys
import time
from pathlib import Path
from typing import Any

import nbformat
from papermill import PapermillExecutionError

from rulemine import kernels
from rulemine.collection.cleaning import as_source, clean, save
from rulemine.collection.execution import execute, parameter_names
from rulemine.collection.files import INDEX, choose, collection_of
from rulemine.collection.pages import link_pages, slides_of, write_page


def check_parameters(names: list[str], sources: list[Path]) -> None:
    """papermill only warns of a misspelt name, and runs the defaults."""
    known = {name for source in sources for name in parameter_names(source)} if names else set()
    if unknown := [name for name in names if name not in known]:
        choice = ", ".join(sorted(known)) or "none"
        raise ValueError(f"unknown parameter {', '.join(unknown)}; the chosen notebooks have: {choice}")


def build(places: dict[Path, Path], parameters: dict[str, Any], out: Path, refresh: bool) -> list[str]:
    """Execute each source into its place under `out`, or back into itself. Return the names that failed."""
    out.mkdir(parents=True, exist_ok=True)
    print("Compiling the kernels (slow the first time, then loaded from disk)", flush=True)
    kernels.compile_all()
    failed = []
    for number, (source, place) in enumerate(places.items(), start=1):
        name, start = place.relative_to(out).with_suffix("").as_posix(), time.perf_counter()
        print(f"[{number}/{len(places)}] {name}", flush=True)
        try:
            if refresh:
                _refresh(source, parameters, out)
            else:
                _publish(source, parameters, place)
        except Exception as error:  # a cell's error, a dead kernel, a damaged file: the others still run
            print(f"FAILED {name}: {_explain(error)}", file=sys.stderr, flush=True)
            failed.append(name)
            for stale in () if refresh else (place, place.with_suffix(".html"), slides_of(place)):
                stale.unlink(missing_ok=True)
        else:
            print(f"    done in {time.perf_counter() - start:.1f} s", flush=True)
    if not refresh and "index" not in failed and (top := collection_of(next(iter(places)))):
        if not ((out / INDEX).exists() and (out / "index.html").exists()):  # never run, so shown as it was saved
            write_page(nbformat.read(top / INDEX, as_version=4), out / "index.html")
        link_pages(out / "index.html", [place.with_suffix(".html") for place in choose([str(top)], out).values()])
    return failed


def _publish(source: Path, parameters: dict[str, Any], place: Path) -> None:
    notebook = execute(source, parameters)
    clean(notebook)
    write_page(notebook, place.with_suffix(".html"))
    save(notebook, place)


def _refresh(source: Path, parameters: dict[str, Any], out: Path) -> None:
    before = source.read_bytes()
    notebook = execute(source, parameters)
    if source.read_bytes() != before:
        raise RuntimeError("the notebook was edited while it ran, so it is left as it is")
    clean(notebook)
    as_source(notebook, out)
    save(notebook, source)


def _explain(error: Exception) -> str:
    if not isinstance(error, PapermillExecutionError):
        return f"{type(error).__name__}: {error}"
    traceback = re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(error.traceback))
    return f"{error.ename}: {error.evalue}\n{traceback}"
