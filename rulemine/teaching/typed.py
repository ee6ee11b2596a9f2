"""Baskets, sets and thresholds as a reader types them."""

import re
from collections.abc import Hashable, Iterable
from fractions import Fraction

from rulemine.model.transactions import Transactions

HOW = "Type letters, as in abc abd bc, or one basket a line, as in bread, milk. A dash is an empty basket."


def parse_baskets(text: str) -> Transactions:
    """Read `abc abd`, or one basket a line with commas or spaces between its words.

    >>> parse_baskets("ab b -").items, parse_baskets("tea, green beans\\ntea").items
    (('a', 'b'), ('green beans', 'tea'))
    """
    lines = [line.strip() for line in re.split(r"[;\n]", text) if line.strip()]
    if not lines:
        raise ValueError(f"There are no baskets. {HOW}")
    if "," in text and not re.search(r"[;\n]", text):
        raise ValueError(f"One line with commas would be a single basket. {HOW}")
    if "," in text or 1 < len(lines) < len(" ".join(lines).split()):
        baskets = [line.split("," if "," in text else None) for line in lines]
        return Transactions([[w.strip() for w in words if w.strip() not in ("", "-", "∅")] for words in baskets])
    words = ["" if word in "-∅" else word for word in " ".join(lines).split()]
    for word in words:
        if word and not (word.isalnum() and len(set(word)) == len(word)):
            raise ValueError(f"{word} is not a basket of different letters or digits. {HOW}")
    return Transactions([list(word) for word in words])


def show_baskets(db: Transactions) -> str:
    """The baskets, written as `parse_baskets` reads them."""
    rows = [[str(db.items[code]) for code in db.rows[i]] or ["-"] for i in range(len(db))]
    if all(len(str(item)) == 1 and str(item).isalnum() for item in db.items):
        return " ".join(map("".join, rows))
    text = "\n".join(map(", ".join, rows))
    return text + "," * ("," not in text) + "\n" * (len(rows) == 1)


def parse_threshold(text: str) -> dict[str, float]:
    """Read a whole number as a count of baskets, and anything else as a share of them.

    >>> parse_threshold("2"), parse_threshold("40%")
    ({'min_count': 2}, {'min_support': 0.4})
    """
    if text.strip().isdecimal():
        return {"min_count": int(text)}
    return {"min_support": parse_share(text, "The threshold is a count such as 2, or a share such as 40%")}


def parse_share(text: str, expected: str) -> float:
    """Read `0.4`, `2/5` or `40%`."""
    try:
        return float(Fraction(text.strip().removesuffix("%")) / (100 if "%" in text else 1))
    except (ValueError, ZeroDivisionError, OverflowError):
        raise ValueError(f"{expected}, not “{text}”.") from None


def parse_itemset(itemset: str | Iterable[Hashable], items: tuple[Hashable, ...]) -> list[Hashable]:
    """The items meant by a collection, or by text such as `abe` or `{bread, milk}`; unknown ones are kept.

    >>> parse_itemset("abz", ("a", "b")), parse_itemset("{tea, 7}", ("tea", 7))
    (['a', 'b', 'z'], ['tea', 7])
    """
    if not isinstance(itemset, str):
        return list(itemset) if isinstance(itemset, Iterable) else [itemset]
    named = {str(item): item for item in items}
    text = itemset if itemset in named else itemset.strip("{}∅ ")
    words = [text] if text in named else [word.strip() for word in text.split("," if "," in text else None)]
    if all(len(name) == 1 for name in named):
        words = list("".join(words))
    return [named.get(word, word) for word in words if word]
