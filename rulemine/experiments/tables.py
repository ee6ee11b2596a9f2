"""Tables 4.1 to 4.4, the published values beside ours. Each is also saved as CSV, PNG and PDF."""

import pandas as pd

from rulemine.experiments import plots
from rulemine.experiments.evidence import published
from rulemine.experiments.results import STEPS, Results, Table
from rulemine.experiments.study import Study


def programs(study: Study) -> Table:
    shown = Table(pd.DataFrame(published()["table_4_1"]["rows"]))
    return plots.table(shown, study.settings.out_dir, "table-4-1", "Table 4.1: inputs and outputs")


def outputs(results: Results) -> Table:
    names = {"curve": "algorithm", "exact": "exact rules", "approximate": "approximate rules"}
    sizes = results.points[["curve", "count", "classes", "generators", "edges", "exact", "approximate"]]
    return Table(sizes.rename(columns=names))


def quest_parameters(study: Study) -> Table:
    shown = Table(pd.DataFrame(published()["table_4_2"]["rows"]))
    return plots.table(shown, study.settings.out_dir, "table-4-2", "Table 4.2 (reconstructed): the synthetic sets")


def data_sets(results: Results) -> Table:
    rows = []
    for panel in results.panels:
        given = published()["table_4_3"].get(panel.name, {})
        ours = vars(panel.places[0].data) if panel.places else {}
        title = panel.title.replace("\n", " ") if ours else f"{panel.title}: {results.absence}"
        rows.append({"data": title, "type": given.get("type")})
        for column in ("rows", "items", "mean_length"):
            heading = column.replace("_", " ")
            rows[-1] |= {f"{heading}, published": given.get(column), f"{heading}, here": ours.get(column)}
    return plots.table(Table(pd.DataFrame(rows)), results.settings.out_dir, "table-4-3", results.experiment.title)


def step_shares(results: Results) -> Table:
    """The least and greatest percentage of PRINCE's time that each step takes."""
    done = results.points[results.points["status"] == "done"]
    shares = 100 * done[list(STEPS[1:])].div(done["seconds"], axis=0)
    shares["steps 2 and 3"] = shares["GEN-ORDRE"] + shares["GEN-BGRS"]
    titles = {panel.name: panel.title.replace("\n", " ") for panel in results.panels}
    extremes = shares.groupby(done["set"].map(titles).rename("data"), sort=False).agg(["min", "max"])
    extremes.columns = [f"{step} %, {end}" for step, end in extremes.columns]
    title = "Table 4.4 (reconstructed): each step's share of PRINCE's time"
    return plots.table(Table(extremes.reset_index()), results.settings.out_dir, "table-4-4", title)


def provenance(results: dict[str, Results]) -> Table:
    """How many points ended in each way, by where they were measured."""
    points = pd.concat(result.points for result in results.values() if result.experiment.curves)
    origins = points[["status", "commit", "date", "machine", "versions", "time_limit", "memory_limit"]]
    return Table(origins.value_counts(dropna=False).reset_index(name="points, shared ones counted again"))
