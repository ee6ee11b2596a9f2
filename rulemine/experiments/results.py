"""An experiment's measurements as one table, with a row for each point."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from statistics import median

import pandas as pd

from rulemine.experiments.catalogue import Experiment
from rulemine.experiments.panels import MINSUP, Panel, Place
from rulemine.experiments.points import Curve, short_hash
from rulemine.experiments.settings import Settings
from rulemine.experiments.store import Record
from rulemine.model.stats import Stats

STEPS = ("read", "GEN-GMS", "GEN-ORDRE", "GEN-BGRS")
WORK = list(Stats().work())
SIZES = ["itemsets", "longest", "rules", "classes", "generators", "edges", "exact", "approximate"]
KEPT = ["status", "stopped_after", "peak_mb", "time_limit", "memory_limit", "commit", "date", "machine"]
COLUMNS = [
    *("set", "data", "stand_in", "axis", "x", "count", "curve", "repeats", "seconds", "fastest", "slowest"),
    *(*KEPT, *STEPS, *WORK, *SIZES, "digest", "versions", "runs"),
]


@dataclass(frozen=True, repr=False)
class Table:
    """A frame shown whole, without its index and with readable numbers."""

    frame: pd.DataFrame

    def save(self, out_dir: Path, name: str) -> "Table":
        """Text that a spreadsheet would take for a formula, such as a file named =1+1, gets an apostrophe."""
        file = out_dir / "measurements" / f"{name}.csv"
        file.parent.mkdir(parents=True, exist_ok=True)
        safe = self.frame.map(lambda v: f"'{v}" if isinstance(v, str) and v.startswith(tuple("=+-@")) else v)
        safe.to_csv(file, index=False, encoding="utf-8", float_format="%.15g", lineterminator="\n")
        return self

    def _repr_html_(self) -> str:
        return self.frame.map(number).to_html(index=False, border=0)

    def __repr__(self) -> str:
        return self.frame.map(number).to_string(index=False)


@dataclass(frozen=True, repr=False)
class Results:
    """`points` has a row for each point; `measured` counts those that this call had to measure."""

    experiment: Experiment
    panels: list[Panel]
    points: pd.DataFrame
    settings: Settings
    measured: int

    def breakdown(self, *columns: str) -> Table:
        """Each finished point's seconds, the share of each of PRINCE's steps, and the given columns."""
        done = self.points[self.points["status"] == "done"]
        shares = {f"{step} %": 100 * done[step] / done["seconds"] for step in STEPS if done[step].notna().any()}
        axis = "; ".join(done["axis"].unique()) or "x"
        return Table(done[["data", "x", "curve", "seconds", *columns]].assign(**shares).rename(columns={"x": axis}))

    def __repr__(self) -> str:
        counts = ", ".join(f"{n} {status}" for status, n in self.points["status"].value_counts().items())
        lines = [f"Profile {self.settings.profile}. Points: {counts or 'none'}. Measured now: {self.measured}."]
        origins = self.points[["commit", "date", "machine", "versions", "time_limit", "memory_limit"]]
        lines += [
            f"Commit {commit}, {date}, on {machine}; {versions}; limits {seconds:g} s and {mb:,.0f} MB."
            for commit, date, machine, versions, seconds, mb in origins.dropna().drop_duplicates().to_numpy()
        ]
        for panel in self.panels:
            if not panel.places:
                lines.append(f"{panel.title} is {self.absence}; docs/reproduction.md says how to get or replace it.")
            elif panel.places[0].data.kind != "real":
                lines.append(panel.title.replace("\n", " ") + ".")
            elif self.settings.thresholds and panel.axis != MINSUP:
                lines.append(f"`thresholds` does not apply to the panel “{panel.title}”.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<p>{'<br>'.join(map(escape, repr(self).splitlines()))}</p>"

    @property
    def absence(self) -> str:
        return "not recorded" if self.settings.profile == "recorded" else "unavailable"


def tabulate(panels: Iterable[tuple[Panel, Iterable[tuple[Place, Curve, Record]]]]) -> pd.DataFrame:
    rows = []
    for panel, records in panels:
        rows += [_row(panel, *point) for point in records]
        if not panel.places:
            rows.append({"set": panel.name, "data": panel.title, "stand_in": False, "status": "unavailable"})
    return pd.DataFrame(rows, columns=COLUMNS)


def _row(panel: Panel, place: Place, curve: Curve, record: Record) -> Record:
    row = {"set": panel.name, "data": place.data.label, "stand_in": place.data.kind != "real"}
    row |= {"axis": panel.axis, "x": place.x, "count": place.count, "curve": curve.label, **record}
    row["versions"] = ", ".join(map(" ".join, record.get("versions", {}).items())) or None
    if runs := record.get("runs"):
        totals = [run["total"] for run in runs]
        row |= {step: median(run[step] for run in runs) for step in runs[0]}
        row |= {"repeats": len(runs), "seconds": median(totals), "fastest": min(totals), "slowest": max(totals)}
        row |= {**record["work"], **record["sizes"], "digest": short_hash(record["digests"])}
    return row


def number(value: object) -> str:
    if not isinstance(value, int | float) or isinstance(value, bool):
        return "" if value is None else str(value)
    return "" if pd.isna(value) else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
