"""Lay out a panel: which data, at which counts, under the chosen profile."""

from collections.abc import Callable
from dataclasses import dataclass

import rulemine as rm
from rulemine.experiments.catalogue import BENCHMARKS, FULL, QUICK, SERIES, SMALL, Experiment, Grid
from rulemine.experiments.settings import Settings
from rulemine.experiments.sources import Data
from rulemine.model.thresholds import least_count

MINSUP = "minsup (%)"
LADDER = (95, 90, 80, 70, 60, 50, 40, 30, 20, 15, 10, 7, 5, 3, 2, 1.5, 1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02)
MOST_GENERATORS = {"smoke": 200, "quick": 3000, "full": 50_000}


@dataclass(frozen=True)
class Place:
    x: float
    data: Data
    count: int


@dataclass(frozen=True)
class Panel:
    """A panel without places is one whose data cannot be had."""

    name: str
    title: str
    axis: str
    places: tuple[Place, ...]


def lay_out(name: str, experiment: Experiment, settings: Settings, find: Callable[[str], Data | None]) -> Panel:
    profile = "full" if settings.profile == "recorded" else settings.profile
    if name == "worst-case":
        sets = {n: find(f"worst-case-{n}") for n in settings.sizes or SERIES[name][profile]}
        places = [Place(n, data, 1) for n, data in sets.items() if data]
        return Panel(name, "Worst case, count 1", "items, n", tuple(places) if all(sets.values()) else ())
    if name == "more-rows":
        sets = {n: find(f"T10I4D{n}") for n in SERIES[name][profile]}
        places = [Place(n, data, least_count(0.01, n)) for n, data in sets.items() if data]
        return Panel(name, "Quest baskets (T10, I4), minsup 1%", "rows", tuple(places))
    data = find(name)
    if data is None:
        return Panel(name, name.upper() if name in BENCHMARKS else name, MINSUP, ())
    grid = _grid(name, data, experiment, profile) if not settings.thresholds else ()
    fractions = settings.thresholds or [round(percent / 100, 10) for percent in grid]
    places = [Place(round(100 * t, 10), data, least_count(t, data.rows)) for t in fractions]
    title = data.label if data.kind == "real" else f"Stand-in for {name.upper()}:\n{data.label}"
    return Panel(name, title, MINSUP, tuple(places))


def _grid(name: str, data: Data, experiment: Experiment, profile: str) -> Grid:
    usual = (FULL if profile == "full" else QUICK) | experiment.grids
    grid = SMALL[name][1] if data.kind == "small stand-in" else usual.get(name) or _probe(data, profile)
    return grid[:2] if profile == "smoke" else grid


def _probe(data: Data, profile: str) -> Grid:
    """Thresholds for unknown data: the five lowest round ones whose result suits the profile."""
    if data.db is None:
        raise ValueError(f"no thresholds are recorded for {data.label} in this figure; pass `thresholds`")
    percents: dict[int, float] = {}
    for percent in LADDER:
        count = least_count(percent / 100, data.rows)
        try:
            rm.aclose(data.db, min_count=count, max_results=MOST_GENERATORS[profile], progress=False)
        except rm.LimitExceeded:
            break
        percents.setdefault(count, percent)
    return tuple(percents.values())[-5:] or (100, 99, 98, 97, 96)
