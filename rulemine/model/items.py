"""How items of any type are ordered and written."""

from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches
from numbers import Real
from typing import Any

NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


def natural_order(items: Sequence[Hashable]) -> list[int]:
    """The positions of `items`, sorted: numbers by value, then text, then the rest by type and repr."""
    keys: Sequence = items if set(map(type, items)) in ({int}, {str}) else [sort_key(item) for item in items]
    return sorted(range(len(items)), key=keys.__getitem__)


def sort_key(item: object) -> tuple:
    """Comparable for any two items, and the same under any hash seed."""
    if isinstance(item, Real):
        return 0, item
    if isinstance(item, str):
        return 1, item
    if isinstance(item, tuple):
        return 2, [sort_key(part) for part in item]
    if isinstance(item, frozenset):
        return 3, sorted(map(sort_key, item))
    return 4, type(item).__name__, repr(item)


def codes_of(items: Sequence[Hashable], wanted: Any) -> list[int]:
    """The codes of one item, or of a collection of items. A name that the data lacks is refused."""
    if wanted is None or (isinstance(wanted, tuple) and not wanted):
        return []
    code_of = {item: code for code, item in enumerate(items)}
    if isinstance(wanted, tuple | frozenset):
        single = wanted in code_of
    else:
        single = isinstance(wanted, str | bytes) or not isinstance(wanted, Iterable)
    try:
        return sorted({code_of[item] for item in ([wanted] if single else wanted)})
    except KeyError as error:
        named = {str(item).casefold(): item for item in items}
        near = [repr(named[name]) for name in get_close_matches(str(error.args[0]).casefold(), named)]
        hint = f" Did you mean {' or '.join(near)}?" if near else ""
        raise ValueError(f"{error} is not an item of the data.{hint}") from None


def are_letters(items: Iterable[Hashable]) -> bool:
    """Whether sets of these items can be written without commas, as `abc`."""
    return all(isinstance(item, str) and len(item) == 1 and item.isalpha() for item in items)


def label(items: Sequence[Hashable], codes: Iterable[int]) -> str:
    """A set as people write it.

    >>> label("abc", [0, 2]), label(["bread", "milk"], [0, 1]), label("abc", [])
    ('ac', '{bread, milk}', '∅')
    """
    names = [str(items[code]) for code in codes]
    if not names:
        return "∅"
    return "".join(names) if are_letters(items) else "{" + ", ".join(names) + "}"


def plural(n: int, noun: str) -> str:
    """A number with its noun: "1 class", "2 classes"."""
    return f"{n:,} {noun}" + ("" if n == 1 else "es" if noun.endswith("s") else "s")


def narrow(text: str) -> str:
    """Text with the full-width letters, digits and signs of East Asian keyboards as their usual forms."""
    return text if text.isascii() else text.translate(NARROW)


def case_twins(items: Iterable[Hashable]) -> str:
    """A sentence on the items that differ only by case or width, or "" if there are none."""
    groups: dict[str, list[str]] = {}
    for item in items:
        if isinstance(item, str):
            groups.setdefault(narrow(item).casefold(), []).append(item)
    twins = [" / ".join(map(repr, group)) for group in groups.values() if len(group) > 1]
    more = f" and {len(twins) - 3:,} more" if len(twins) > 3 else ""
    return f"Items that differ only by case or width are kept apart: {', '.join(twins[:3])}{more}." if twins else ""
