"""A study runs experiments under one set of parameters. It is what a figure notebook talks to."""

from contextlib import closing
from functools import cache, partial
from typing import Any

import pandas as pd

from rulemine.experiments.catalogue import EXPERIMENTS, Experiment
from rulemine.experiments.claims import Verdicts, judge
from rulemine.experiments.evidence import published
from rulemine.experiments.panels import Panel, lay_out
from rulemine.experiments.results import Results, Table, tabulate
from rulemine.experiments.runner import Runner
from rulemine.experiments.settings import check_settings
from rulemine.experiments.sources import find_data
from rulemine.paths import DATA

RECORDED = DATA / "recorded"
MEASURE_IT = "To measure it, set `profile` to 'quick' or 'full'."


class Study:
    """Takes the figure notebooks' parameters, which docs/reproduction.md lists."""

    def __init__(self, *parameters: Any, **named: Any) -> None:
        self.settings = check_settings(*parameters, **named)
        self.recorded = self.settings.profile == "recorded"
        self.folder = RECORDED if self.recorded else self.settings.out_dir / "measurements"
        self._find = cache(partial(find_data, settings=self.settings, folder=self.folder))

    def plan(self, experiment: str | Experiment) -> Table:
        """The experiment's definition: the calls that are timed, the data and the thresholds."""
        experiment = _named(experiment)
        rows = [(f"curve “{curve.label}”", curve.call()) for curve in experiment.curves]
        for panel in self._panels(experiment):
            xs = ", ".join(f"{place.x:g}" for place in panel.places)
            rows.append((f"panel “{panel.title}”".replace("\n", " "), f"{panel.axis}: {xs or 'no data'}"))
        return Table(pd.DataFrame(rows, columns=[experiment.title, "definition"]))

    def measure(self, experiment: str | Experiment) -> Results:
        """Measure the points that are not saved yet, and write all of them to measurements/NAME.csv."""
        experiment = _named(experiment)
        panels = self._panels(experiment)
        with closing(Runner(self.settings, self.folder)) as runner:
            runner.spread(panels, experiment.curves)
            points = tabulate((panel, runner.run(panel, experiment.curves)) for panel in panels)
        missing = points[points["status"] == "not recorded"]
        if len(missing) and (self.settings.datasets or self.settings.thresholds or self.settings.sizes):
            first = missing.iloc[0]
            where = f"{first['data']} at {first['axis']} = {first['x']:g}"
            raise ValueError(f"The recorded run does not hold “{first['curve']}” on {where}. {MEASURE_IT}")
        if experiment.curves:
            Table(points.drop(columns="runs")).save(self.settings.out_dir, experiment.name)
        return Results(experiment, panels, points, self.settings, runner.measured)

    def verdicts(self, *results: Results) -> Verdicts:
        """A verdict on each published claim about these experiments."""
        claims = published()["claim"]
        pairs = [(c, r) for r in results for c in claims if c["experiment"] == r.experiment.name]
        return Verdicts(pd.DataFrame([judge(claim, result) for claim, result in pairs]))

    def report(self) -> tuple[dict[str, Results], Verdicts]:
        """Measure all that the claims need, and write measurements/claims.csv and tally.csv."""
        results = {name: self.measure(name) for name in dict.fromkeys(c["experiment"] for c in published()["claim"])}
        verdicts = self.verdicts(*results.values())
        Table(verdicts.frame).save(self.settings.out_dir, "claims")
        verdicts.tally().save(self.settings.out_dir, "tally")
        return results, verdicts

    def _panels(self, experiment: Experiment) -> list[Panel]:
        if self.recorded and not (self.folder / "sets").is_dir():
            raise ValueError(f"There is no recorded run in data/recorded. {MEASURE_IT}")
        names = self.settings.datasets or experiment.sets
        panels = [lay_out(name, experiment, self.settings, self._find) for name in names]
        for panel in panels:
            sizes = self.settings.sizes if panel.name == "worst-case" else ()
            if self.recorded and not panel.places and (self.settings.datasets or sizes):
                asked = f"{panel.name} at all the sizes {sizes}" if sizes else panel.name
                raise ValueError(f"The recorded run does not hold {asked}. {MEASURE_IT}")
        return panels


def _named(experiment: str | Experiment) -> Experiment:
    if isinstance(experiment, str) and experiment not in EXPERIMENTS:
        raise ValueError(f"There is no experiment {experiment!r}; choose among {', '.join(EXPERIMENTS)}")
    return EXPERIMENTS[experiment] if isinstance(experiment, str) else experiment
