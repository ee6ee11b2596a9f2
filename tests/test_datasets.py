import hashlib
import os
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from rulemine import datasets
from rulemine.datasets import FIMI, Unavailable, fimi, fimi_path, letters, load, quest, worst_case

REAL_FOLDER = os.environ.get("RULEMINE_DATA")
SMALL = b"1 2 3 \n1 2 \n3 \n"


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path)
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def mirror(monkeypatch, tmp_path):
    """Every test has an empty cache and a FIMI repository of its own, on loopback."""
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.asked, server.withheld, server.cache = {}, [], 0, tmp_path / "cache"
        monkeypatch.setattr(fimi, "URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(fimi, "_cache", lambda: server.cache)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("RULEMINE_DATA", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["retail", "T40I10D100K"], ids=["by checksum", "by shape"])
def small(request, monkeypatch):
    """The name of a FIMI set whose true content is now SMALL."""
    monkeypatch.setitem(fimi.SHA256, "retail", hashlib.sha256(SMALL).hexdigest())
    monkeypatch.setitem(FIMI, "T40I10D100K", FIMI["T40I10D100K"]._replace(rows=3, items=3))
    return request.param


def real(name, monkeypatch):
    if not REAL_FOLDER or not Path(REAL_FOLDER, f"{name}.dat").is_file():
        pytest.skip(f"needs FIMI's {name}.dat in the folder that RULEMINE_DATA names")
    monkeypatch.setenv("RULEMINE_DATA", REAL_FOLDER)
    return load(f"fimi/{name}")


def supports(db):
    return Counter(
        subset for row in db for size in range(1, len(row) + 1) for subset in combinations(sorted(row), size)
    )


def columns(db):
    rows = list(db)
    return sorted([number for number, row in enumerate(rows) if item in row] for item in db.items)


@pytest.mark.parametrize("name, count, frequent", [("closure", 2, 15), ("pruning", 2, 12), ("han", 3, 18)])
def test_examples_have_their_known_frequent_sets(name, count, frequent):
    assert sum(support >= count for support in supports(load(name)).values()) == frequent


def test_han_breaks_ties_as_the_paper_does():
    assert load("han").items[:6] == tuple("fcabmp")


def test_letters():
    assert list(letters("aab, c\n∅")) == [{"a", "b"}, {"c"}, set()]


@pytest.mark.parametrize(
    "name, rows, items, item, count",
    [
        ("mushroom", 8124, 119, "stalk-root=missing", 2480),
        ("chess", 3196, 75, "class=won", 1669),
        ("shopping", 20890, 1785, "BANANAS", 2334),
    ],
)
def test_bundled_sets(name, rows, items, item, count):
    db = load(name)
    assert (len(db), len(db.items), db.counts[db.items.index(item)]) == (rows, items, count)
    assert name in db.name.lower()


@pytest.mark.parametrize("name", ["mushroom", "chess"])
def test_bundled_sets_are_fimis_up_to_item_names(name, monkeypatch):
    assert columns(real(name, monkeypatch)) == columns(load(name))


@pytest.mark.parametrize("name", FIMI)
def test_facts_describe_the_real_files(name, monkeypatch):
    db, facts = real(name, monkeypatch), FIMI[name]
    assert (db.name, len(db), len(db.items)) == (facts.title, facts.rows, facts.items)
    assert db.rows.sizes.mean() == pytest.approx(facts.mean_length, abs=0.01)


@pytest.mark.parametrize("n", [1, 2, 6])
def test_in_the_worst_case_every_item_lowers_the_support(n):
    db = worst_case(n)
    found = supports(db)
    assert (len(db), len(found)) == (n + 1, 2**n - 1)
    assert all(support == n + 1 - len(itemset) for itemset, support in found.items())


def test_quest_is_seeded_and_never_takes_a_fimi_name():
    db = quest(2000, 10, 4, seed=1)
    assert list(db) == list(quest(2000, 10, 4, seed=1)) != list(quest(2000, 10, 4, seed=2))
    assert db.name == "Quest T10I4D2K (regenerated, seed 1)"
    assert quest(50, 5, 2.5, n_items=20).name == "Quest T5I2.5D50N20L2000 (regenerated, seed 0)"


@pytest.mark.parametrize("mean_row, mean_pattern", [(10, 4), (40, 10)])
def test_quest_rows_have_the_size_asked_for(mean_row, mean_pattern):
    db = quest(3000, mean_row, mean_pattern)
    assert len(db) == 3000 and set(db.items) <= set(range(1000))
    assert db.rows.sizes.min() >= 1
    assert db.rows.sizes.mean() == pytest.approx(mean_row, rel=0.05)


def test_quest_items_sell_together():
    db = quest(3000, 10, 4, n_patterns=200)
    pair, count = Counter(pair for row in db for pair in combinations(sorted(row), 2)).most_common(1)[0]
    by_chance = np.prod([db.counts[db.items.index(item)] for item in pair]) / len(db)
    assert count > 3 * by_chance


def test_quest_ends_when_rows_cannot_be_filled():
    for seed in range(30):
        assert len(quest(5, 3, 1, n_items=3, n_patterns=1, seed=seed)) == 5


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: load("mushrom"), "mushroom, chess"),
        (lambda: load("fimi/kosarak"), "pumsb, connect"),
        (lambda: load(None), "string"),
        (lambda: letters(["ab"]), "one string"),
        (lambda: worst_case(0), "n must"),
        (lambda: worst_case(2.5), "n must"),
        (lambda: quest(0, 10, 4), "n_rows"),
        (lambda: quest(10, float("nan"), 4), "mean_row"),
        (lambda: quest(10, 5, 40, n_items=20), "mean_pattern"),
        (lambda: quest(10, 5, 4, seed=None), "seed"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


def test_a_set_is_downloaded_once(mirror, small):
    mirror.files[f"/{small}.dat"] = SMALL
    db = datasets.load(f"fimi/{small.upper()}")
    assert (list(db), db.name) == ([{1, 2, 3}, {1, 2}, {3}], small.upper())
    assert fimi_path(small) == fimi_path(small, download=False) == mirror.cache / f"{small}.dat"
    assert len(mirror.asked) == 1


@pytest.mark.parametrize(
    "body, withheld", [(None, 0), (b"<html>Moved</html>", 0), (SMALL[:9], 6)], ids=["404", "corrupt", "cut"]
)
def test_a_bad_download_says_what_to_do_and_leaves_nothing(mirror, small, body, withheld):
    mirror.files[f"/{small}.dat"], mirror.withheld = body, withheld
    with pytest.raises(Unavailable, match=f"{small}.dat and put it .* RULEMINE_DATA"):
        fimi_path(small)
    assert list(mirror.cache.iterdir()) == []


def test_a_damaged_cache_is_replaced(mirror, small):
    mirror.files[f"/{small}.dat"] = SMALL
    fimi_path(small).write_bytes(SMALL[:7])
    assert fimi_path(small).read_bytes() == SMALL


def test_the_folder_comes_first_and_its_files_are_verified(mirror, small, monkeypatch, tmp_path):
    monkeypatch.setenv("RULEMINE_DATA", str(tmp_path))
    own = tmp_path / f"{small}.dat"
    own.write_bytes(SMALL)
    assert fimi_path(small) == own
    own.write_bytes(SMALL[:7])
    with pytest.raises(Unavailable, match=f"is not FIMI's {small}"):
        load(f"fimi/{small}")
    assert own.read_bytes() == SMALL[:7] and not mirror.asked


def test_nothing_is_fetched_when_downloads_are_off(mirror):
    with pytest.raises(Unavailable, match="not on this machine"):
        fimi_path("connect", download=False)
    assert not mirror.asked
