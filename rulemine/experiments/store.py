"""Measurements on disk: one small JSON file a point or data set, with where and how it was measured."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil

from rulemine.experiments.points import short_hash
from rulemine.paths import PACKAGE
from rulemine.storage.files import replacing

FORMAT = 1
Record = dict[str, Any]


def load(file: Path) -> Record | None:
    """The record in `file`; None if it is missing, torn or of another format, and so to be measured again."""
    record = _parse(file)
    return record if record.get("format") == FORMAT else None


def _parse(file: Path) -> Record:
    try:
        record = json.loads(file.read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def save(file: Path, record: Record) -> None:
    """Write beside `file` and rename, so that a reader finds the whole record or none."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if (old := _parse(file)) and old.get("format") != FORMAT:
        kept = file.replace(file.with_suffix(f".kept-{short_hash(old)}.json"))
        print(f"{file.name} is in another release's format, and is kept as {kept.name}.", file=sys.stderr)
    fields = (f" {json.dumps(k)}: {json.dumps(v)}" for k, v in {"format": FORMAT, **record}.items())
    with replacing(file) as draft:
        draft.write_text("{\n" + ",\n".join(fields) + "\n}\n", encoding="utf-8")


def environment() -> Record:
    """What must stay the same for two timings to be compared."""
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text(encoding="utf-8") if cpuinfo.exists() else "")
    processor = model[1] if model else platform.processor() or platform.machine()
    memory = psutil.virtual_memory().total / 2**30
    return {
        "machine": f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}",
        "versions": {"python": platform.python_version(), **{p: version(p) for p in ("numpy", "numba")}},
    }


def origin() -> Record:
    """The release, the commit if this is a checkout, and the day."""
    commit = "unknown"
    if (PACKAGE.parent / ".git").exists() and shutil.which("git"):
        changes = _git("status", "--porcelain", "--", ".")
        commit = _git("rev-parse", "--short=10", "HEAD") + ("+changes" if changes else "")
    return {"release": version("rulemine"), "commit": commit, "date": datetime.now(UTC).date().isoformat()}


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(PACKAGE), *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stdout.strip()
