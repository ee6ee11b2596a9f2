"""The verdict rule, on made-up timings."""

from pathlib import Path

import pandas as pd
import pytest

from rulemine.experiments import EXPERIMENTS, Study, evidence, published
from rulemine.experiments.panels import MINSUP, Panel, Place
from rulemine.experiments.results import Results, tabulate
from rulemine.experiments.sources import Data

REPRODUCED, SIZE, NOT, UNTESTABLE = (
    "reproduced",
    "same direction but another size",
    "not reproduced",
    "not testable here",
)
STOPPED = {"status": "time limit", "runs": [], "stopped_after": 60}


def done(*seconds, exact=1):
    runs = [{"total": s, "GEN-GMS": s / 4, "GEN-ORDRE": s / 2, "GEN-BGRS": s / 4} for s in seconds]
    return {"status": "done", "runs": runs, "work": {}, "sizes": {"exact": exact}, "digests": {}}


def judged(claim, *rows, kind="real"):
    """The verdict's row, from one tuple of records (a record for each curve) at each x from 15 upward."""
    experiment = EXPERIMENTS[next(c["experiment"] for c in published()["claim"] if c["id"] == claim)]
    places = tuple(Place(x, Data("made up", kind, "", 1, 1, 1), 1) for x in range(15, 15 + len(rows)))
    panel = Panel(experiment.sets[0], "made up", MINSUP, places)
    records = [
        (place, curve, record)
        for place, row in zip(places, rows, strict=True)
        for curve, record in zip(experiment.curves, row, strict=True)
    ]
    study = Study("smoke")
    results = Results(experiment, [panel], tabulate([(panel, records)]), study.settings, 0)
    return study.verdicts(results).frame.set_index("id").loc[claim]


@pytest.mark.parametrize(
    ("claim", "rows", "expected"),
    [
        ("lists", [(done(1), done(4)), (done(1), done(10))], REPRODUCED),
        ("lists", [(done(1), done(4)), (done(8), done(10))], SIZE),
        ("lists", [(done(1), done(1000))], SIZE),
        ("lists", [(done(4), done(1))], NOT),
        ("lists", [(done(1), done(4)), (done(4), done(1))], NOT),
        ("lists", [(done(1, 1, 5), done(4, 4, 4))], NOT),  # within the spread of the repeats
        ("pairs", [(done(10), done(10.3))], NOT),  # within the least spread
        ("pairs", [(done(1), done(2)), (done(1), done(2)), (done(2), done(1))], SIZE),
        ("lists", [(done(6), STOPPED)], REPRODUCED),
        ("lists", [(done(0.1), STOPPED)], SIZE),
        ("lists", [(STOPPED, done(6))], NOT),
        ("lists", [(STOPPED, STOPPED)], UNTESTABLE),
        ("minconf-chess", [(done(10), done(10.5))], REPRODUCED),
        ("minconf-chess", [(done(5), done(10))], NOT),
        ("skip-order", [(done(9, exact=0), done(10, exact=0)), (done(20), done(10))], REPRODUCED),
        ("skip-order", [(done(9), done(10))], UNTESTABLE),  # some generator is not closed
        ("compact-trend", [(done(1), done(10)), (done(5), done(10))], REPRODUCED),
        ("compact-trend", [(done(5), done(10)), (done(1), done(10))], NOT),
        ("order-dearest", [(done(1), done(1))], REPRODUCED),
        ("steps-pumsb", [(done(1),)], NOT),
        ("ahead-dense", [(done(1), done(3), STOPPED, done(9))], REPRODUCED),
        ("ahead-dense", [(done(1), done(1.5), STOPPED, done(9))], SIZE),
        ("curves-part", [(done(1), done(3), done(1), done(1))] * 2, REPRODUCED),
        ("curves-part", [(done(1),) * 4] * 3 + [(done(1), done(3), done(1), done(1))], SIZE),
        ("curves-part", [(done(1),) * 4], NOT),
    ],
)
def test_verdicts(claim, rows, expected):
    assert judged(claim, *rows)["verdict"] == expected


def test_a_verdict_names_its_stand_in_and_its_evidence():
    row = judged("lists", (done(1), done(4)), kind="stand-in")
    assert row["stand_ins"] == "made up for MUSHROOM"
    assert "75" in row["measured"]
    assert "GEN-ORDRE 50%" in row["evidence"]


def test_every_claim_was_read_and_has_a_test():
    claims = pd.DataFrame(published()["claim"])
    assert claims["id"].is_unique
    assert set(claims["mark"]) == {"in the text", "seen"}
    assert set(claims["experiment"]) <= set(EXPERIMENTS)
    assert (claims["measure"].isna() == claims["untestable"].notna()).all()
    assert all(callable(getattr(evidence, name)) for name in claims["measure"].dropna())


def test_the_recorded_run_gives_the_readmes_tally(tmp_path):
    root = Path(__file__).parent.parent
    Study("recorded", out_dir=tmp_path).report()
    computed, committed = (
        pd.read_csv(folder / "claims.csv") for folder in (tmp_path / "measurements", root / "data/recorded")
    )
    assert computed["verdict"].tolist() == committed["verdict"].tolist()
    n = computed["verdict"].value_counts()
    assert (
        f"Of {len(computed)} claims in the two source texts, **{n['reproduced']} are reproduced**, "
        f"{n['same direction but another size']} point the same way with another size, "
        f"{n['not reproduced']} are not reproduced and {n['not testable here']} cannot"
    ) in (root / "README.md").read_text(encoding="utf-8")
