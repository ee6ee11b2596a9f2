"""Count Distribution, and experiments on a cluster. The scheduler and its worker processes listen on loopback."""

import json
import os
import sys
from itertools import pairwise
from pathlib import Path

import dask
import dask.bag as db
import dask.dataframe as dd
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import Oracle

import rulemine as rm
from rulemine.cluster import count_distribution
from rulemine.experiments import Curve, Experiment, Mismatch, Study, store
from rulemine.experiments.results import WORK

MINERS = """
import os, pathlib, time
import psutil
import rulemine as rm

HERE = pathlib.Path(__file__).parent

def dask_worker():
    return next(p for p in psutil.Process().parents() if (HERE / f"worker-{p.pid}").exists())

def alone(db, **options):
    mark = HERE / f"busy-{dask_worker().pid}"
    mark.touch(exist_ok=False)
    (HERE / f"used-{dask_worker().pid}").touch()
    time.sleep(0.05)
    mark.unlink()
    return rm.apriori(db, **options)

def stalls(db, min_count, **options):
    time.sleep(600 if min_count <= 2 else 0)
    return rm.apriori(db, min_count=min_count, **options)

def wrong(db, min_count, **options):
    return rm.apriori(db, min_count=min_count + 1, **options)

def kills(db, min_count, **options):
    if min_count == 3 and not (HERE / "killed").exists():
        (HERE / "killed").touch()
        dask_worker().kill()
        time.sleep(600)
    return rm.apriori(db, min_count=min_count, **options)
"""
APRIORI = Curve("Apriori", "apriori")
ITEMS = st.sampled_from(["a", "b", "c", 1, 2, ("t", 1), (len, "ab")])
CUTS = st.lists(st.integers(0, 14), max_size=4)


@pytest.fixture(scope="module")
def cluster():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=2, threads_per_worker=2, **loopback) as local:
        yield local


@pytest.fixture
def on_cluster(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2, timeout=60)
        yield client


def pieces(rows, cuts):
    """Consecutive pieces, some of them empty."""
    return [rows[a:b] for a, b in pairwise([0, *sorted(cuts), len(rows) + 99])]


def bag_of(parts):
    return db.from_delayed([dask.delayed(lambda part=part: part)() for part in parts])


def frame_of(parts):
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed([dask.delayed(part) for part in parts], meta=parts[0][:0], verify_meta=False)


def assert_same(result, data, **options):
    expected = rm.mine(data, **options)
    assert result == expected
    pd.testing.assert_frame_equal(result.to_frame(), expected.to_frame())
    assert result.rules(min_confidence=0.5).to_frame().equals(expected.rules(min_confidence=0.5).to_frame())


@settings(max_examples=40)
@given(st.lists(st.lists(ITEMS, max_size=6), min_size=1, max_size=14), CUTS, st.integers(1, 4), st.lists(ITEMS))
def test_any_partitioning_of_a_bag(rows, cuts, min_count, order):
    result = count_distribution(bag_of(pieces(rows, cuts)), min_count=min_count, item_order=order)
    assert dict(result.to_frame()[["itemsets", "count"]].values) == Oracle(rows, min_count).frequent
    assert_same(result, rows, min_count=min_count, item_order=order)


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["é", " é", "e\u0301", "7", "07", 7, 7.0]),
            st.integers(0, 1),
            st.sampled_from(["a", "a ", "b", "c", 1, None]),
        ),
        min_size=1,
        max_size=14,
    ),
    CUTS,
    st.sampled_from(["order", ["order", "till"]]),
)
def test_any_partitioning_of_a_long_frame(lines, cuts, basket):
    frame = pd.DataFrame(lines, columns=["Order", "till", "product"], dtype=object)
    result = count_distribution(frame_of(pieces(frame, cuts)), min_support=0.3, basket=basket, item="product")
    assert_same(result, rm.Transactions.from_frame(frame, basket=basket, item="product"), min_support=0.3)


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        ([["a"]], {}, TypeError, "use rm.mine"),
        (bag_of([[], []]), {}, ValueError, "no transactions"),
        (bag_of([["a b"]]), {}, TypeError, "a string is not a basket"),
        (bag_of([[["a"]]]), {"item": "x"}, ValueError, "a bag holds whole baskets"),
        (bag_of([["not read"]]), {"min_support": 0.5}, ValueError, "exactly one"),
        (bag_of([["not read"]]), {"target": "closed"}, TypeError, "no option 'target'"),
        (bag_of([[range(6)]]), {"max_results": 20}, rm.LimitExceeded, "max_results"),
        (frame_of([pd.DataFrame({"o": [1], "p": [1]})]), {}, ValueError, "needs both"),
        (frame_of([pd.DataFrame({"o": [1], "p": [1]})]), {"basket": "o", "item": "q"}, ValueError, "no column 'q'"),
        (frame_of([pd.DataFrame({"o": [1, None], "p": 1})]), {"basket": "o", "item": "p"}, ValueError, "no basket"),
    ],
)
def test_bad_input_is_refused(data, options, error, message):
    with pytest.raises(error, match=message):
        count_distribution(data, min_count=1, **options)


def test_workers_do_the_work_of_apriori_and_keep_the_rows(on_cluster, monkeypatch):
    data = rm.datasets.load("mushroom")
    expected = rm.apriori(data, min_support=0.4)
    monkeypatch.setattr("rulemine.structures.rows.Rows.scan", None)  # this process scans nothing
    result = count_distribution(bag_of(pieces(list(data), [0, 1, 8000])), min_support=0.4)
    assert_same(result, data, min_support=0.4)
    for counter in ("scans", "pruned", "candidates_by_size"):
        assert getattr(result.stats, counter) == getattr(expected.stats, counter)


def test_baskets_split_over_files_are_put_together(on_cluster, tmp_path):
    data = rm.datasets.load("shopping")[:1500]
    lines = pd.DataFrame([(n, x) for n, row in enumerate(data) for x in sorted(row)], columns=["order", "product"])
    for n, part in enumerate(pieces(lines.sample(frac=1, random_state=0), [10, 10, 3000])):
        part.set_index("order").to_parquet(tmp_path / f"{n}.parquet")
    result = count_distribution(dd.read_parquet(tmp_path), min_count=25, basket="order", item="product")
    assert_same(result, rm.Transactions.from_frame(lines, basket="order", item="product"), min_count=25)


@pytest.mark.parametrize("long", [False, True])
def test_a_worker_killed_between_two_scans_changes_nothing(on_cluster, long):
    data = rm.datasets.load("mushroom")[::10]
    lines = pd.DataFrame([(n, x) for n, row in enumerate(data) for x in row], columns=["order", "product"])
    pids, killed = on_cluster.run(os.getpid), []

    def kill_a_holder(event, **facts):
        if event == "candidates" and facts["candidates"].size == 3:
            held = on_cluster.has_what()
            killed.append(pids[max(held, key=lambda address: len(held[address]))])
            psutil.Process(killed[0]).kill()

    spread = dd.from_pandas(lines, npartitions=4) if long else db.from_sequence(list(data), npartitions=4)
    columns = {"basket": "order", "item": "product"} if long else {}
    result = count_distribution(spread, min_support=0.5, recorder=kill_a_holder, **columns)
    assert killed and killed[0] not in on_cluster.run(os.getpid, on_error="ignore").values()
    assert_same(result, data, min_support=0.5)


@pytest.fixture
def measure(on_cluster, tmp_path, monkeypatch):
    """Runs curves on the cluster, whose workers can import the misbehaving miners."""
    (tmp_path / "far_miners.py").write_text(MINERS, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)

    def prepare(folder):
        sys.path.insert(0, folder)
        Path(folder, f"worker-{os.getpid()}").touch()

    on_cluster.run(prepare, str(tmp_path))

    def run(*curves, **parameters):
        usual = {"thresholds": [0.8, 0.6, 0.4, 0.2], "out_dir": tmp_path, "scheduler": on_cluster.scheduler.address}
        return Study("smoke", **usual | parameters).measure(Experiment("test", "Test", ("closure",), curves))

    yield run
    sys.modules.pop("far_miners", None)
    on_cluster.run(lambda: sys.modules.pop("far_miners", None) and None)


def test_points_are_spread_limited_saved_and_compared(measure, on_cluster, tmp_path):
    curves = [Curve(str(n), "far_miners:alone", {"item_order": [f"absent {n}"]}) for n in range(3)]
    curves.append(Curve("stalls", "far_miners:stalls"))
    results = measure(*curves, time_limit=2)
    status = results.points.groupby("curve")["status"].agg(list)
    assert status.tolist() == [["done"] * 4] * 3 + [["done", "done", "time limit", "not tried"]]
    assert (results.measured, len(list(tmp_path.glob("used-*")))) == (15, 2)
    assert on_cluster.run(lambda: psutil.Process().children()) == dict.fromkeys(on_cluster.nthreads(), [])
    assert measure(*curves, time_limit=2, scheduler=None).measured == 0  # the same machine, the same records
    with pytest.raises(Mismatch):
        measure(curves[0], Curve("wrong", "far_miners:wrong"), thresholds=0.8)


def test_one_kind_of_worker_is_used_and_recorded(measure, on_cluster, tmp_path, capfd):
    def pose_as(machine):
        from rulemine.experiments import store

        store.real = getattr(store, "real", store.platform.system)
        store.platform.system = (lambda: machine) if machine else store.real

    try:
        for address, machine in zip(on_cluster.nthreads(), ["Kind A", "Kind B"], strict=True):
            on_cluster.run(pose_as, machine, workers=[address])
        points = measure(Curve("own", "far_miners:alone"), APRIORI).points
    finally:
        on_cluster.run(pose_as, None)
    assert points["machine"].str.endswith("Kind A").all() and len(list(tmp_path.glob("used-*"))) == 1
    assert "1 of 2 are used" in capfd.readouterr().err
    assert "Kind" not in store.environment()["machine"]


def test_a_worker_killed_during_a_point_changes_nothing(measure, tmp_path):
    points = measure(Curve("kills", "far_miners:kills"), APRIORI).points.set_index("curve")
    assert (tmp_path / "killed").exists() and set(points["status"]) == {"done"}
    assert (
        points.loc["kills", [*WORK, "digest"]].values.tolist()
        == points.loc["Apriori", [*WORK, "digest"]].values.tolist()
    )
    assert all(json.loads(file.read_bytes())["runs"] for file in tmp_path.glob("measurements/points/*"))


def test_without_dask_the_error_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "distributed", None)
    for module in ("rulemine.cluster", "rulemine.experiments.remote"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(ImportError, match="pip install"):
        Study("smoke", out_dir=tmp_path, scheduler="tcp://127.0.0.1:0").measure("figure-4-06")
