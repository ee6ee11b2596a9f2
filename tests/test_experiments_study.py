"""Parameters, the choice of data, the recorded profile, and the files that a study writes."""

import shutil

import pandas as pd
import pytest

import rulemine as rm
from rulemine.experiments import EXPERIMENTS, Study, plots, tables
from rulemine.experiments.settings import check_settings


@pytest.fixture(autouse=True)
def no_benchmarks(monkeypatch):
    """No benchmark file can be had, and no test may ask for a download."""

    def unavailable(name, download):
        assert not download
        raise rm.datasets.Unavailable(name)

    monkeypatch.setattr(rm.datasets, "fimi_path", unavailable)


@pytest.fixture
def sample(tmp_path):
    file = tmp_path / "=$x$&.dat"
    file.write_text("1 3 4\n2 3 5\n1 2 3 5\n2 5\n1 2 3 5\n", encoding="utf-8")
    return file


def test_parameters_are_read_from_text():
    settings = check_settings(
        "full", "CHESS, fimi/retail", "1e-3,0.5", "2", "1.5", "2GB", "out", "PUMSB=a=b.dat", "false", None, "3,1"
    )
    assert (settings.datasets, settings.thresholds) == (("chess", "retail"), (0.5, 0.001))
    assert (settings.repeats, settings.time_limit, settings.memory_limit) == (2, 1.5, 2048)
    assert (settings.stand_ins, settings.download, settings.sizes) == ({"pumsb": "a=b.dat"}, False, (1, 3))
    assert [check_settings(p).download for p in ("smoke", "quick", "full")] == [False, False, True]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("profile", value) for value in ("fast", None, ["quick"])],
        *[("thresholds", value) for value in (0, 5, "0.1,x", [float("nan")], True)],
        *[("repeats", value) for value in (0, 1.5, "many")],
        *[("stand_ins", value) for value in ("pumsb", "unknown=a.dat")],
        ("time_limit", -1),
        ("memory_limit", "lots"),
        ("out_dir", None),
        ("out_dir", __file__),
        ("download", "maybe"),
        ("scheduler", 8786),
        ("sizes", [2.5]),
    ],
)
def test_a_bad_parameter_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=name):
        Study(**{name: value})


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"datasets": "nowhere.dat"}, "neither a file nor a data set"),
        ({"stand_ins": "retail=quest"}, "did not make retail"),
    ],
)
def test_unknown_data_is_refused(tmp_path, parameters, message):
    with pytest.raises(ValueError, match=message):
        Study("smoke", out_dir=tmp_path, **parameters).measure("figure-4-05")


def test_a_missing_set_is_unavailable_and_fails_nothing(tmp_path):
    study = Study("full", out_dir=tmp_path, download=False)
    results = study.measure("figure-4-03")
    assert results.points["status"].tolist() == ["unavailable"] * 3
    assert "PUMSB is unavailable" in repr(results)
    assert set(study.verdicts(results).frame["verdict"]) == {"not testable here"}
    assert plots.times(results).data.startswith(b"\x89PNG")
    assert plots.work(results, "scans").data.startswith(b"\x89PNG")
    assert tables.step_shares(results).frame.empty
    assert results.breakdown("scans").frame.empty


def test_a_stand_in_yields_to_the_real_set(tmp_path, sample, monkeypatch):
    def title(profile):
        study = Study(profile, "retail", out_dir=tmp_path, stand_ins="retail=closure", download=False)
        return study.measure("table-4-3").panels[0].title

    assert title("full") == "Stand-in for RETAIL:\nClosure example"
    monkeypatch.setattr(rm.datasets, "fimi_path", lambda name, download: sample)
    monkeypatch.setenv("RULEMINE_DATA", str(tmp_path))
    assert (title("full"), title("quick")) == ("RETAIL", "RETAIL")
    assert title("smoke").startswith("Stand-in")


def test_an_own_file_gets_thresholds_and_its_name_stays_text(tmp_path, sample):
    study = Study("quick", sample, repeats=1, out_dir=tmp_path)
    results = study.measure("figure-4-03")
    assert results.points["count"].unique().tolist() == [5, 4, 3, 2, 1]
    assert results.points.query("count == 2")["classes"].tolist() == [6, 6]
    assert set(pd.read_csv(tmp_path / "measurements" / "figure-4-03.csv")["data"]) == {"'=$x$&.dat"}
    assert "=$x$&amp;.dat" in study.plan("figure-4-03")._repr_html_()
    plots.times(results)
    assert (tmp_path / "figures" / "figure-4-03.pdf").read_bytes().startswith(b"%PDF")


def test_empty_baskets_reach_the_measuring_process(tmp_path, monkeypatch):
    db = rm.Transactions([["a"], [], ["a", "b"], []])
    monkeypatch.setattr(rm.datasets, "load", lambda name: db)
    points = Study("smoke", "gaps", 0.25, out_dir=tmp_path).measure("figure-4-03").points
    assert points["classes"].tolist() == [len(rm.prince(db, min_count=1))] * 2 == [3, 3]


def test_recorded_draws_a_copied_full_run_without_its_data(tmp_path, sample, monkeypatch):
    monkeypatch.setattr("rulemine.experiments.study.RECORDED", tmp_path / "recorded")
    with pytest.raises(ValueError, match="no recorded run"):
        Study(out_dir=tmp_path).measure("figure-4-05")
    study = Study("full", out_dir=tmp_path / "full", stand_ins={"retail": sample}, download=False)
    measured = study.measure("figure-4-05")
    shutil.copytree(tmp_path / "full" / "measurements", tmp_path / "recorded")
    sample.unlink()
    for file in (tmp_path / "recorded").rglob("*.*"):
        assert tmp_path.name not in file.read_text(encoding="utf-8")

    monkeypatch.setattr("rulemine.experiments.runner.fingerprint", lambda algorithm: "edited")
    study = Study("recorded", out_dir=tmp_path / "out")
    results = study.measure("figure-4-05")
    pd.testing.assert_frame_equal(results.points, measured.points)
    assert results.measured == 0
    assert measured.points["machine"][0] in repr(results)
    assert "on stand-in data (=$x$&.dat for RETAIL)" in repr(study.verdicts(results))
    assert tables.data_sets(study.measure("table-4-3")).frame["rows, here"].dropna().tolist() == [5]
    assert "MUSHROOM is not recorded" in repr(study.measure("figure-4-06"))
    for parameters in ({"thresholds": 0.9}, {"datasets": "chess"}, {"datasets": "worst-case", "sizes": 3}):
        with pytest.raises(ValueError, match="recorded run does not hold"):
            Study("recorded", out_dir=tmp_path / "out", **parameters).measure("figure-4-05")


def test_inferred_figures_say_so():
    for number, figure in rm.experiments.published()["figures"].items():
        title = EXPERIMENTS[f"figure-4-{int(number[2:]):02}"].title
        assert ("(inferred)" in title) == (figure["mark"] == "inferred")
