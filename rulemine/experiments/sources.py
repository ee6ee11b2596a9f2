"""Find the data behind a name or a path: the real set, a declared stand-in, or nothing."""

import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

import rulemine as rm
from rulemine.experiments import store
from rulemine.experiments.catalogue import BENCHMARKS, SMALL
from rulemine.experiments.points import hash_arrays, short_hash
from rulemine.experiments.settings import Settings

QUEST_NAME = re.compile(r"T(\d+)I(\d+)D(\d+)(K?)")


@dataclass(frozen=True)
class Data:
    """A data set's description. `kind` is "real", "stand-in" (the user's) or "small stand-in" (ours)."""

    label: str
    kind: str
    content: str
    rows: int
    items: int
    mean_length: float
    db: rm.Transactions | None = field(default=None, compare=False, repr=False)


def find_data(name: str, settings: Settings, folder: Path) -> Data | None:
    """None if the set cannot be had. Its description is saved in `folder`, where `recorded` finds it."""
    profile = "full" if settings.profile == "recorded" else settings.profile
    file = folder / "sets" / f"{profile}-{short_hash(name)}.json"
    if settings.profile == "recorded":
        saved = store.load(file)
        return Data(**saved["data"]) if saved else None
    data = _benchmark(name, settings) if name in BENCHMARKS else _describe(load(name), "real", _file_name(name))
    if data:
        store.save(file, {"name": Path(name).name, "data": {k: v for k, v in vars(data).items() if k != "db"}})
    return data


def _benchmark(name: str, settings: Settings) -> Data | None:
    if name not in SMALL:
        return _describe(rm.datasets.load(name), "real", name.upper())
    if settings.profile == "full" or (settings.profile == "quick" and os.environ.get("RULEMINE_DATA")):
        try:
            path = rm.datasets.fimi_path(name, download=settings.download)
            return _describe(rm.read(path), "real", name.upper())
        except rm.datasets.Unavailable as error:  # say why, unless the file is simply not there
            if settings.download or Path(os.environ.get("RULEMINE_DATA", ""), f"{name}.dat").expanduser().exists():
                print(error, file=sys.stderr)
    if name in settings.stand_ins:
        recipe = settings.stand_ins[name]
        if recipe == "quest" and not QUEST_NAME.fullmatch(name):
            raise ValueError(f"stand_ins: the Quest generator did not make {name}; give the path of a file")
        return _describe(load(name if recipe == "quest" else recipe), "stand-in", _file_name(recipe))
    if settings.profile == "full":
        return None
    return _describe(rm.datasets.quest(*SMALL[name][0]), "small stand-in")


def load(name: str) -> rm.Transactions:
    if _file_name(name):
        return rm.read(Path(name).expanduser())
    if size := re.fullmatch(r"worst-case-(\d+)", name):
        return rm.datasets.worst_case(int(size[1]))
    if quest := QUEST_NAME.fullmatch(name):
        return rm.datasets.quest(int(quest[3]) * (1000 if quest[4] else 1), int(quest[1]), int(quest[2]))
    try:
        return rm.datasets.load(name)
    except ValueError as error:
        raise ValueError(f"{name!r} is neither a file nor a data set: {error}") from None


def _file_name(name: str) -> str:
    return Path(name).name if Path(name).expanduser().is_file() else ""


def _describe(db: rm.Transactions, kind: str, label: str = "") -> Data:
    label = label or str(db.name)
    content = hash_arrays(db.rows.starts, db.rows.codes)
    return Data(label, kind, content, len(db), len(db.items), round(len(db.rows.codes) / len(db), 2), db)
