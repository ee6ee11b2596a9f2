"""Set a published claim beside the measurements and give it a verdict, by one rule."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from rulemine.experiments import evidence
from rulemine.experiments.panels import Panel
from rulemine.experiments.results import STEPS, Results, Table, number

OUTCOMES = ("reproduced", "same direction but another size", "not reproduced", "not testable here")
Claim = dict[str, Any]


def verdict(spans: pd.DataFrame, claim: Claim) -> tuple[str, str]:
    """The outcome, and the counts of points behind it.

    A point *agrees* when its whole spread lies `above` or `below` the claim's neutral value. It *fits* when
    its spread touches the claimed `range` and does not lie wholly on the wrong side. Where a claim has no
    direction, a point agrees when it fits. A claim needs more than half of its points to agree; it is
    reproduced if besides all of them fit.
    """
    least, most = claim.get("range", (-np.inf, np.inf))
    above, below = claim.get("above", -np.inf), claim.get("below", np.inf)
    fits = (spans["high"] >= max(least, above)) & (spans["low"] <= min(most, below))
    agrees = (spans["low"] > above) & (spans["high"] < below) if {"above", "below"} & set(claim) else fits
    outcome = OUTCOMES[2] if agrees.mean() <= 0.5 else OUTCOMES[0] if fits.all() else OUTCOMES[1]
    return outcome, f"{agrees.sum()} of {len(spans)} points agree, {fits.sum()} fit"


def judge(claim: Claim, results: Results) -> dict[str, Any]:
    row = {key: claim[key] for key in ("id", "experiment", "says", "where", "mark")}
    row |= {"test": claim.get("test", ""), "verdict": OUTCOMES[3], "stand_ins": "", "evidence": ""}
    if "untestable" in claim:
        return row | {"measured": claim["untestable"]}
    wanted = claim.get("sets", results.experiment.sets)
    panels = [panel for panel in results.panels if panel.name in wanted and panel.places]
    if claim.get("real_only"):
        panels = [panel for panel in panels if panel.places[0].data.kind == "real"]
    seen = [(panel, spans) for panel in panels if len(spans := _observe(claim, results, panel))]
    if not seen:
        return row | {"measured": f"This run has no point on {', '.join(wanted).upper()} that can test it."}
    outcome, counts = verdict(pd.concat([spans for _, spans in seen]), claim)
    measured = [f"{panel.title.splitlines()[-1]}: {_extent(spans)}" for panel, spans in seen]
    measured += [f"{name.upper()}: not tested" for name in wanted if name not in [panel.name for panel, _ in seen]]
    stand_ins = [f"{p.places[0].data.label} for {p.name.upper()}" for p, _ in seen if p.places[0].data.kind != "real"]
    return row | {
        "verdict": outcome,
        "stand_ins": "; ".join(stand_ins),
        "measured": f"{'; '.join(measured)} ({counts}).",
        "evidence": "\n".join(line for panel, spans in seen for line in _explain(claim, results, panel, spans)),
    }


def _observe(claim: Claim, results: Results, panel: Panel) -> pd.DataFrame:
    points = results.points[results.points["set"] == panel.name]
    measure = getattr(evidence, claim["measure"])
    spans = measure(points if results.experiment.curves else panel, **claim.get("arguments", {}))
    if "only" in claim:
        spans = spans[spans.index.isin(points.query(claim["only"])["x"])]
    if "change" in claim and len(spans):
        first = evidence.opposite(spans).iloc[0]
        spans = (spans.iloc[1:] - first if claim["change"] == "difference" else spans.iloc[1:] / first).dropna()
        spans = spans.tail(1) if claim["change"] == "last ratio" else spans
    return spans


def _extent(spans: pd.DataFrame) -> str:
    least, most = number(spans["value"].min()), number(spans["value"].max())
    bounded = " (unfinished points count at their limit)" if np.isinf(spans.to_numpy()).any() else ""
    return (least if least == most else f"{least} to {most}") + bounded


def _explain(claim: Claim, results: Results, panel: Panel, spans: pd.DataFrame) -> list[str]:
    """Each point's value; then the work and the steps at the hardest point that most curves finished."""
    done = results.points.query("set == @panel.name and status == 'done' and x in @spans.index")
    if done.empty or "explain" not in claim:
        return []
    x = done.groupby("x", sort=False).size()[::-1].idxmax()
    values = (f"{at:g}: {number(value)}" for at, value in spans["value"].items())
    lines = [f"{panel.title.splitlines()[-1]}, by {panel.axis}. {'; '.join(values)}"]
    for _, row in done[done["x"] == x].iterrows():
        facts = [f"{step} {number(100 * row[step] / row['seconds'])}%" for step in STEPS if pd.notna(row[step])]
        facts += [f"{name} {number(row[name])}" for name in claim["explain"] if row[name] > 0]
        point = f"{row['data']}, {panel.axis} = {x:g}, {row['curve']}"
        lines.append(f"{point}: {number(row['seconds'])} s; {', '.join(facts)}")
    return lines


@dataclass(frozen=True, repr=False)
class Verdicts:
    frame: pd.DataFrame

    def on(self, *experiments: str) -> "Verdicts":
        return Verdicts(self.frame[self.frame["experiment"].isin(experiments)])

    def tally(self) -> Table:
        groups = [self.frame[self.frame["verdict"] == outcome] for outcome in OUTCOMES]
        rows = [(o, len(g), int((g["stand_ins"] != "").sum())) for o, g in zip(OUTCOMES, groups, strict=True)]
        return Table(pd.DataFrame(rows, columns=["verdict", "claims", "of which on stand-in data"]))

    def __repr__(self) -> str:
        return "\n".join(f"{row['id']}: {_flagged(row)}" for row in self.frame.to_dict("records"))

    def _repr_html_(self) -> str:
        paragraphs = map(_paragraph, self.frame.map(escape).to_dict("records"))
        return "".join(paragraphs) or "<p>No claim about this experiment was read, so there is no verdict.</p>"


def _flagged(row: Claim) -> str:
    return row["verdict"] + (f", on stand-in data ({row['stand_ins']})" if row["stand_ins"] else "")


def _paragraph(row: Claim) -> str:
    lines = "".join(f"<li>{line}</li>" for line in row["evidence"].splitlines())
    folded = lines and f"<details><summary>Values, counted work and steps</summary><ul>{lines}</ul></details>"
    points = row["test"] and f"Test: {row['test']}", f"Here: {row['measured']}", f"Verdict: <b>{_flagged(row)}</b>"
    items = "".join(f"<li>{point}</li>" for point in (*points, folded) if point)
    return f"<p><b>{row['says']}</b> ({row['where']}; <i>{row['mark']}</i>)</p><ul>{items}</ul>"
