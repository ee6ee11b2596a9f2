"""The runner: resuming, re-measuring, limits and agreement. Misbehaving miners are written to a module."""

import gc
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import psutil
import pytest

from rulemine.experiments import Curve, Experiment, Mismatch, Study
from rulemine.experiments.points import fingerprint
from rulemine.experiments.results import WORK

MINERS = """
import os, pathlib, time
import numpy as np
import rulemine as rm

def plain(db, **options):
    return rm.apriori(db, **options)

def wrong(db, min_count, **options):
    return rm.apriori(db, min_count=min_count + 1, **options)

def stalls(db, min_count, **options):
    if min_count <= 2 and "GO_ON" not in os.environ:
        pathlib.Path(__file__).with_name("pid").write_text(f"{os.getpid()}\\n")
        time.sleep(600)
    return rm.apriori(db, min_count=min_count, **options)

def swells(db, **options):
    held = np.ones(100 * 2**20)
    time.sleep(600)

def refused(db, **options):
    raise MemoryError

def broken(db, **options):
    raise KeyError("a fault in the miner")
"""
THRESHOLDS = [0.8, 0.6, 0.4, 0.2]  # counts 4, 3, 2 and 1 of the five rows
APRIORI = Curve("Apriori", "apriori")


@pytest.fixture
def miners(tmp_path, monkeypatch):
    file = tmp_path / "miners.py"
    file.write_text(MINERS, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    yield file
    sys.modules.pop("miners", None)


def run(out_dir, *curves, **parameters):
    study = Study("smoke", **{"thresholds": THRESHOLDS, "out_dir": out_dir, **parameters})
    return study.measure(Experiment("test", "Test", ("closure",), curves))


def saved(out_dir):
    return {file: file.read_bytes() for file in sorted((out_dir / "measurements" / "points").glob("*.json"))}


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_takes_its_worker_along_and_resumes(tmp_path, miners, monkeypatch):
    script = f"""
from rulemine.experiments import *
study = Study("smoke", thresholds={THRESHOLDS}, time_limit=600)
study.measure(Experiment("test", "Test", ("closure",), (Curve("own", "miners:stalls"),)))
"""
    pid = tmp_path / "pid"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, env=environment) as parent:
        try:
            wait_for(lambda: parent.poll() is not None or (pid.exists() and "\n" in pid.read_text()))
            worker = psutil.Process(int(pid.read_text()))
        finally:
            parent.kill()
    wait_for(lambda: is_gone(worker))
    before = saved(tmp_path / "build")
    monkeypatch.setenv("GO_ON", "1")
    results = run(tmp_path / "build", Curve("own", "miners:stalls"))
    assert (len(before), results.measured) == (2, 2)
    assert before.items() <= saved(tmp_path / "build").items()
    assert results.points["itemsets"].tolist() == [4, 9, 15, 19]


def test_only_stale_points_are_measured_again(tmp_path, miners, capfd):
    curves = APRIORI, Curve("own", "miners:plain")
    assert run(tmp_path, *curves).measured == 8
    assert capfd.readouterr().err.count("\n") == 8
    assert run(tmp_path, Curve("another label", "apriori")).measured == 0
    assert capfd.readouterr().err == ""

    miners.write_text(MINERS + "# edited\n", encoding="utf-8")
    assert run(tmp_path, *curves).measured == 4

    torn, foreign, future = list(saved(tmp_path))[:3]
    torn.write_bytes(torn.read_bytes()[:50])
    for file, change in {foreign: {"machine": "another"}, future: {"format": 99}}.items():
        file.write_text(json.dumps(json.loads(file.read_bytes()) | change), encoding="utf-8")
    theirs = future.read_bytes()
    assert run(tmp_path, *curves).measured == 3
    assert [file.read_bytes() for file in future.parent.glob("*.kept-*")] == [theirs]

    again = run(tmp_path, APRIORI, repeats=2)
    assert (again.measured, set(again.points["repeats"])) == (4, {2})
    assert run(tmp_path, APRIORI, repeats=1).measured == 0


def test_the_fingerprint_follows_imports_and_nothing_else(tmp_path, monkeypatch):
    files = {
        "__init__": "from own import first, second",
        "first": "from own.middle import step\ndef mine():\n    import own.drawing",
        "second": "def mine(): ...",
        "middle": "from . import kernel\nstep = 1",
        "kernel": "",
        "drawing": "",
    }
    (tmp_path / "own").mkdir()
    for name, text in files.items():
        (tmp_path / "own" / f"{name}.py").write_text(text, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    for name, matters in {"first": True, "kernel": True, "second": False, "drawing": False}.items():
        before = fingerprint("own.first:mine")
        (tmp_path / "own" / f"{name}.py").write_text(files[name] + "\n# edited", encoding="utf-8")
        assert (fingerprint("own.first:mine") != before) == matters


def test_a_curve_stops_at_its_time_limit_and_the_others_go_on(tmp_path, miners, monkeypatch):
    curves = Curve("own", "miners:stalls"), APRIORI
    status = run(tmp_path, *curves, time_limit=1).points.groupby("curve")["status"].agg(list)
    assert status["own"] == ["done", "done", "time limit", "not tried"]
    assert status["Apriori"] == ["done"] * 4
    monkeypatch.setenv("GO_ON", "1")
    assert run(tmp_path, *curves, time_limit=1).measured == 0
    longer = run(tmp_path, *curves, time_limit=20)
    assert (longer.measured, set(longer.points["status"])) == (2, {"done"})


def test_points_out_of_memory_are_recorded_and_the_run_goes_on(tmp_path, miners):
    curves = Curve("swells", "miners:swells"), Curve("refused", "miners:refused"), APRIORI
    points = run(tmp_path, *curves, thresholds=[0.8, 0.6], memory_limit="700MB").points
    assert points["status"].tolist() == ["memory limit"] * 2 + ["done"] + ["not tried"] * 2 + ["done"]
    assert points["peak_mb"][0] >= 700 > points["peak_mb"][2]
    assert run(tmp_path, curves[1], thresholds=0.8, memory_limit=700).measured == 0
    assert run(tmp_path, curves[1], thresholds=0.8, memory_limit="1GB").measured == 1


def test_different_results_raise_even_when_saved(tmp_path, miners):
    for _ in range(2):
        with pytest.raises(Mismatch, match="wrong and Apriori differ in itemsets"):
            run(tmp_path, APRIORI, Curve("wrong", "miners:wrong"))


def test_a_failing_miner_raises_its_own_error_and_saves_nothing(tmp_path, miners):
    with pytest.raises(RuntimeError, match="a fault in the miner"):
        run(tmp_path, Curve("broken", "miners:broken"))
    assert not saved(tmp_path)


def test_two_runs_count_the_same_work(tmp_path):
    first, second = (Study("smoke", "mushroom", out_dir=tmp_path / n).measure("figure-4-11") for n in "ab")
    assert first.measured == second.measured == 8
    assert (first.points["candidates"] > 0).all()
    pd.testing.assert_frame_equal(first.points[[*WORK, "digest"]], second.points[[*WORK, "digest"]])
    at_20 = first.points.query("x == 20").set_index("curve")
    assert at_20.loc["PRINCE", ["classes", "edges", "approximate"]].tolist() == [1197, 3979, 5277]

    shared = Study("smoke", out_dir=tmp_path / "a").measure("figure-4-06")
    assert shared.measured == 2
    file = next(f for f, text in saved(tmp_path / "a").items() if b"prohibited_lists" in text)
    record = json.loads(file.read_bytes())
    record["digests"]["edges"] = "other edges"
    file.write_text(json.dumps(record), encoding="utf-8")
    with pytest.raises(Mismatch, match="edges"):
        Study("smoke", out_dir=tmp_path / "a").measure("figure-4-06")


def test_fingerprints_can_be_taken_in_several_threads():
    def yield_to_another_thread(phase, info):
        time.sleep(1e-4)

    def from_depth(depth):
        return from_depth(depth - 1) if depth else fingerprint("apriori")

    gc.callbacks.append(yield_to_another_thread)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert set(threads.map(from_depth, range(4))) == {fingerprint("apriori")}
    finally:
        gc.callbacks.remove(yield_to_another_thread)
