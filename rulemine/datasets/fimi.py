"""The dissertation's eight benchmark sets, from the FIMI repository (Goethals and Zaki, 2003)."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from rulemine.model.transactions import Transactions
from rulemine.readers import read

URL = "https://fimi.uantwerpen.be/data/"


class Unavailable(OSError):
    """A data set cannot be had on this machine. The message says what to do."""


class Facts(NamedTuple):
    """What is known of a benchmark set without its file. `items` counts those that occur."""

    title: str
    kind: str  # "dense" or "sparse", as the dissertation classes it
    rows: int
    items: int
    mean_length: float
    credit: str


_QUEST = "IBM Quest generator (Agrawal and Srikant, 1994)"
FIMI = {
    "pumsb": Facts("PUMSB", "dense", 49_046, 2_113, 74.0, "Census data, from the FIMI repository"),
    "connect": Facts("CONNECT", "dense", 67_557, 129, 43.0, "UCI (J. Tromp); converted by R. Bayardo"),
    "chess": Facts("CHESS", "dense", 3_196, 75, 37.0, "UCI (A. Shapiro); converted by R. Bayardo"),
    "mushroom": Facts("MUSHROOM", "dense", 8_124, 119, 23.0, "UCI; converted by R. Bayardo"),
    "T10I4D100K": Facts("T10I4D100K", "sparse", 100_000, 870, 10.10, _QUEST),
    "T40I10D100K": Facts("T40I10D100K", "sparse", 100_000, 942, 39.61, _QUEST),
    "retail": Facts("RETAIL", "sparse", 88_162, 16_470, 10.31, "Brijs, Swinnen, Vanhoof and Wets, 1999"),
    "accidents": Facts("ACCIDENTS", "sparse", 340_183, 468, 33.81, "Geurts, Wets, Brijs and Vanhoof, 2003"),
}
SHA256 = {  # none is known for T40I10D100K
    "pumsb": "46cbcb3b491d7948aaadc5a6a858c13d14fe3bc031a03cd1b5685a19843ec180",
    "connect": "4af29e7a6e3dc9da6698ddd6440d619a76450623ee2166c011e317c58291fd8a",
    "chess": "a12ea887df58a396709430af5bf0a9a32d1f6eba8e7c13dd41f28b98572c5db2",
    "mushroom": "6cf94bc482712c3936f0b40c921381ab2b776c3d9941880fecac4d83ca5cbeb5",
    "T10I4D100K": "464d7b87aa7fdc0dc432ddad0493515569b2968b0f229ce39399c454a8c62e0c",
    "retail": "d967431ba522e32f0fbb243f2ee113ecd4cb374cb0234c1b0858dae1d499a055",
    "accidents": "8c2275550966e3cb4b6066f2bb168489a9566c500af559fa3925f1b11d97f0cd",
}


def load_fimi(name: str) -> Transactions:
    """Read a benchmark set, under the name that the dissertation gives it."""
    db = read(fimi_path(name))
    db.name = FIMI[_key(name)].title
    return db


def fimi_path(name: str, download: bool = True) -> Path:
    """Return the verified file of a benchmark set, such as "connect", or raise `Unavailable`.

    The folder named by the environment variable RULEMINE_DATA comes first, then the user's cache.
    A set that is in neither is downloaded to the cache, unless `download` is false.
    """
    name, folder = _key(name), os.environ.get("RULEMINE_DATA")
    advice = f"Get {URL}{name}.dat and put it in a folder that the environment variable RULEMINE_DATA names"
    advice += f" (now {folder})." if folder else "."
    if folder and (own := Path(folder, f"{name}.dat").expanduser().absolute()).is_file():
        if fault := _fault(own, name):
            raise Unavailable(f"{own} is not FIMI's {name}: {fault}. {advice} rm.read reads any other file.")
        return own
    cached = _cache() / f"{name}.dat"
    if cached.is_file() and _fault(cached, name):
        cached.unlink()
    if not cached.is_file():
        if not download:
            raise Unavailable(f"FIMI's {name} is not on this machine. {advice}")
        try:
            _download(name, cached)
        except OSError as error:
            raise Unavailable(f"The download of FIMI's {name} failed: {error}. {advice}") from error
    return cached


def _key(name: str) -> str:
    for key in FIMI:
        if key.lower() == str(name).lower().removeprefix("fimi/"):
            return key
    raise ValueError(f"There is no FIMI set called {name!r}. Choose from {', '.join(FIMI)}.")


def _fault(path: Path, name: str) -> str | None:
    """Say how a file differs from the set called `name`, if it does."""
    content, facts = path.read_bytes(), FIMI[name]
    if name in SHA256:
        digest = hashlib.sha256(content).hexdigest()
        return None if digest == SHA256[name] else f"its SHA-256 is {digest}, not {SHA256[name]}"
    lines = content.splitlines()
    items = {item for line in lines for item in line.split()}
    if (len(lines), len(items)) == (facts.rows, facts.items):
        return None
    return f"it has {len(lines):,} rows and {len(items):,} items, not {facts.rows:,} and {facts.items:,}"


def _cache() -> Path:
    import pooch

    return Path(pooch.os_cache("rulemine"))


def _download(name: str, target: Path) -> None:
    """pooch writes to a temporary file, which becomes `target` only if the check passes."""
    import pooch

    def fetch_and_check(url: str, temporary: str, registry: None) -> None:
        pooch.HTTPDownloader(progressbar=True, timeout=30)(url, temporary, registry)
        if fault := _fault(Path(temporary), name):
            raise OSError(f"the file that arrived is corrupt ({fault})")

    pooch.retrieve(URL + target.name, SHA256.get(name), target.name, target.parent, downloader=fetch_and_check)
