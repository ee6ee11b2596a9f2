"""What is measured: a curve is an algorithm with its options, and a point is a curve on data at a count."""

import ast
import hashlib
import importlib
import json
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Curve:
    """`algorithm` is a miner of rulemine, or your own as "module:function".

    With `from_file` the miner gets a .dat file, so that reading is timed too. With `rules_at`,
    the rules at that confidence are derived from the result after the timing, to be compared.
    """

    label: str
    algorithm: str
    options: dict[str, Any] = field(default_factory=dict)
    from_file: bool = False
    rules_at: float | None = None

    def call(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"{self.algorithm}({'file' if self.from_file else 'db'}, min_count=…{options})"


def point(curve: Curve, data: str, count: int) -> dict[str, Any]:
    """All that identifies a measurement. Labels are left out, so that figures share their points."""
    return {**{k: v for k, v in vars(curve).items() if k != "label"}, "data": data, "count": count}


def short_hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def hash_arrays(*arrays: np.ndarray) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]


def miner(algorithm: str) -> Callable[..., Any]:
    module, _, name = algorithm.rpartition(":")
    return getattr(importlib.import_module(module or "rulemine"), name)


def fingerprint(algorithm: str) -> str:
    """A hash of the algorithm's source and of all it imports from its own package, however indirectly."""
    module = miner(algorithm).__module__
    package = module.partition(".")[0]
    location = Path(str(sys.modules[package].__file__))
    root = location.parent.parent if location.stem == "__init__" else location.parent
    sources, pending = {}, [module]
    while pending:
        name = pending.pop()
        if name not in sources and name.partition(".")[0] == package and (file := _file(root, name)):
            sources[name] = file.read_text(encoding="utf-8")
            pending += _imports(sources[name], root, file)
    return short_hash(sources)


def _file(root: Path, module: str) -> Path | None:
    path = root.joinpath(*module.split("."))
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


_parsing = threading.Lock()  # Python 3.11's ast.parse can fail when two threads are in it


def _imports(source: str, root: Path, file: Path) -> Iterator[str]:
    """The modules imported at the top level. Imports inside functions only serve displays."""
    with _parsing:
        body = ast.parse(source).body
    for node in body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = file.relative_to(root).parts[: -node.level] if node.level else ()
            base = ".".join(filter(None, [*above, node.module]))
            yield from (f"{base}.{a.name}" if _file(root, f"{base}.{a.name}") else base for a in node.names)
