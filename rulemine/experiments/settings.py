"""The parameters that all figure notebooks share, checked in one place.

papermill hands over `false`, `1e-3` and `0.5,0.4` as strings, so every parameter also reads from text.
"""

import math
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from rulemine.experiments.catalogue import BENCHMARKS

MB = 2**20
# Repeats of a point, and the seconds that one repeat may take.
PROFILES = {"smoke": (1, 20.0), "quick": (3, 10.0), "full": (3, 60.0), "recorded": (3, 60.0)}


@dataclass(frozen=True)
class Settings:
    profile: str
    datasets: tuple[str, ...]
    thresholds: tuple[float, ...]
    repeats: int
    time_limit: float
    memory_limit: float
    out_dir: Path
    stand_ins: dict[str, str]
    download: bool
    scheduler: str | None
    sizes: tuple[int, ...]


def check_settings(
    profile: Any = "recorded",
    datasets: Any = None,
    thresholds: Any = None,
    repeats: Any = None,
    time_limit: Any = None,
    memory_limit: Any = None,
    out_dir: Any = "build",
    stand_ins: Any = None,
    download: Any = True,
    scheduler: Any = None,
    sizes: Any = None,
) -> Settings:
    """Fill in the profile's defaults where a parameter is None, and raise ValueError on a bad one."""
    if not isinstance(profile, str) or profile not in PROFILES:
        raise ValueError(f"profile must be one of {', '.join(PROFILES)}, not {profile!r}")
    if not isinstance(out_dir, str | os.PathLike) or Path(out_dir).is_file():
        raise ValueError(f"out_dir must be the path of a folder, not {out_dir!r}")
    if str(download).lower() not in ("true", "false"):
        raise ValueError(f"download must be true or false, not {download!r}")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise ValueError(f"scheduler must be the address of a Dask scheduler, as tcp://HOST:PORT, not {scheduler!r}")
    fractions = {_positive("thresholds", value) for value in _listed(thresholds)}
    if max(fractions, default=0) > 1:
        raise ValueError(f"thresholds are fractions of the rows (0.05 for 5%), not {max(fractions):g}")
    usual_repeats, usual_limit = PROFILES[profile]
    return Settings(
        profile=profile,
        datasets=tuple(dict.fromkeys(_set_name(str(name)) for name in _listed(datasets))),
        thresholds=tuple(sorted(fractions, reverse=True)),
        repeats=usual_repeats if repeats is None else _whole("repeats", repeats),
        time_limit=usual_limit if time_limit is None else _positive("time_limit", time_limit),
        memory_limit=_megabytes(memory_limit),
        out_dir=Path(out_dir).expanduser(),
        stand_ins=_stand_ins(stand_ins),
        download=profile == "full" and str(download).lower() == "true",
        scheduler=None if profile == "recorded" else scheduler,
        sizes=tuple(sorted({_whole("sizes", value) for value in _listed(sizes)})),
    )


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str) and not os.path.isfile(value):
        return [part.strip(" '\"") for part in value.strip("[]").split(",") if part.strip()]
    if isinstance(value, list | tuple | range):
        return list(value)
    return [] if value is None else [value]


def _positive(name: str, value: Any) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise ValueError(f"{name} takes positive numbers, not {value!r}")
    return number


def _whole(name: str, value: Any) -> int:
    number = _positive(name, value)
    if not number.is_integer():
        raise ValueError(f"{name} takes whole numbers, not {value!r}")
    return int(number)


def _megabytes(value: Any) -> float:
    if value is None:
        return psutil.virtual_memory().total // MB // 2
    unit = re.fullmatch(r"(.+?) *([MG])B?", str(value), re.IGNORECASE)
    number = _positive("memory_limit (in MB, or as '4GB')", unit[1] if unit else value)
    return number * 1024 if unit and unit[2] in "Gg" else number


def _set_name(name: str) -> str:
    return {known.lower(): known for known in BENCHMARKS}.get(name.lower().removeprefix("fimi/"), name)


def _stand_ins(value: Any) -> dict[str, str]:
    pairs = [f"{name}={data}" for name, data in value.items()] if isinstance(value, dict) else _listed(value)
    chosen = {}
    for pair in pairs:
        name, _, data = (part.strip() for part in str(pair).partition("="))
        if _set_name(name) not in BENCHMARKS or not data:
            raise ValueError(f"stand_ins takes NAME=DATA, NAME among {', '.join(BENCHMARKS)}; not {pair!r}")
        chosen[_set_name(name)] = data
    return chosen
