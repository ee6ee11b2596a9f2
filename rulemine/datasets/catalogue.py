"""Data sets by name. Their origins and licences are in data/README.md."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from rulemine.datasets.fimi import FIMI, load_fimi
from rulemine.model.sets import offsets
from rulemine.model.transactions import Transactions

EXAMPLES = {  # baskets, and the items to put first
    "closure": ("ACD BCE ABCE BE ABCE", None),
    "pruning": ("abc abc abcd abce ad aef bd", None),
    "han": ("facdgimp abcflmo bfhjo bcksp afcelpmn", "fcabmp"),
}
BUNDLED = {"mushroom": "MUSHROOM", "chess": "CHESS", "shopping": "Shopping baskets"}
NAMES = (*EXAMPLES, *BUNDLED, *(f"fimi/{name}" for name in FIMI))


def load(name: str) -> Transactions:
    """Return the data set called `name`, one of `NAMES`.

    "closure", "pruning" and "han" are worked examples of a few rows. "mushroom", "chess" and
    "shopping" come with the package and have readable item names. "fimi/NAME" is a benchmark
    file with integer items: see `fimi_path`, and expect `Unavailable` when it cannot be had.

    >>> db = load("mushroom")
    >>> len(db), len(db.items), db.items[0]
    (8124, 119, 'bruises=no')
    """
    if not isinstance(name, str):
        raise TypeError(f"A data set's name is a string such as 'mushroom', not {name!r}.")
    key = name.lower()
    if key in EXAMPLES:
        baskets, order = EXAMPLES[key]
        return letters(baskets, item_order=order, name=f"{key.capitalize()} example")
    if key in BUNDLED:
        return _load_bundled(key)
    if key.startswith("fimi/"):
        return load_fimi(name[len("fimi/") :])
    raise ValueError(
        f"There is no data set called {name!r}. Choose from {', '.join(NAMES)}; to read a file, use rm.read."
    )


def letters(text: str, *, item_order: Iterable[str] | None = None, name: str | None = None) -> Transactions:
    """Make baskets of one-letter items. Spaces or commas part the baskets, and ∅ is an empty one.

    >>> [sorted(basket) for basket in letters("abc ab ∅")]
    [['a', 'b', 'c'], ['a', 'b'], []]
    """
    if not isinstance(text, str):
        raise TypeError(f"letters takes one string such as 'abc ab c', not {text!r}.")
    baskets = [list(word.replace("∅", "")) for word in text.replace(",", " ").split()]
    return Transactions(baskets, item_order=item_order, name=name or " ".join(text.split()))


def _load_bundled(key: str) -> Transactions:
    with np.load(Path(__file__).parent / "bundled" / f"{key}.npz") as file:
        starts, items = offsets(file["sizes"].astype(int)), file["items"].tolist()
        return Transactions.from_codes(starts, file["codes"], items, name=BUNDLED[key])
