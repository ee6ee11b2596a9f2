"""Answers as students type them. An answer is a set of entries, and an entry is a tuple of sets and numbers."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rulemine.exercises.baskets import word
from rulemine.teaching.typed import parse_share


class Form(NamedTuple):
    """What stands between the two parts of an entry, and how to type an answer."""

    link: str
    how: str


NUMBER = Form("", "Give a fraction, or a number with two decimals.")
ITEMS = Form("", "Write one set, as in xyz or {x, y, z}.")
SETS = Form("", "Write sets in any order, as in xy xz or {x, y}, {x, z}.")
COUNTS = Form(": ", "Write each with its count, as in x: 3, xy: 2.")
PAIRS = Form(": ", "Put a colon between the two sets of an entry, and a comma between entries.")
RULES = Form(" -> ", "Write rules as in x -> yz, xy -> z. The empty set is {}.")
EDGES = Form(" < ", "Write edges as in x < xy, xy < xyz. The empty set is {}.")

SET = r"[{(\[][\s,]*(?:[^\W\d]\b[\s,]*)*[})\]]|[^\W\d]+|∅"  # single letters in brackets, or a word
LINK = r"[-=]*>|[→⇒<⊂:=–—-]|\b(?:by|because)\b"


def read(answer: Any, form: Form, items: list[str]) -> set[tuple]:
    """The entries meant by text, or by Python's own collections.

    >>> write(read("{B, A} ca", SETS, list("abc")), SETS), write(read({"ba": 2}, COUNTS, list("ab")), COUNTS)
    ('ab, ac', 'ab: 2')
    """
    text = re.sub(r"""['"]|\b(and|none|nothing)\b""", " ", _as_text(answer, form).lower()).replace("ø", "∅")

    def itemset(part: str) -> frozenset:
        if strange := re.findall(rf"[^{''.join(items)}\s,;.:{{}}()\[\]∅>→–-]", part):
            raise ValueError(f"“{strange[0]}” is not one of the items, which are {', '.join(items)}")
        return frozenset(part) & frozenset(items)

    if form == NUMBER:
        return {(parse_share(text.split("=")[-1].replace(",", ".").replace(" ", ""), "expected one number"),)}
    if form == ITEMS:
        return {(frozenset(x),) for x in itemset(text)}
    if form == COUNTS:
        *parts, rest = re.split(r"[:×x*=]?\s*(\d+)", text)
        if itemset(rest):
            raise ValueError(f"{word(itemset(rest))} has no count")
        return {(itemset(part), int(n)) for part, n in zip(parts[::2], parts[1::2], strict=True)}
    entries: set[tuple] = set()
    for piece in filter(str.strip, re.split(r"[;\n]", text)):
        sides, sets = re.split(LINK, piece), re.findall(SET, piece if form == SETS else re.sub(LINK, " ", piece))
        if form == SETS and not sides[1:]:
            itemset(piece)
            one = ";" in text and all(len(s) == 1 for s in sets)  # as in a, b; a, c
            entries |= {(itemset(s),) for s in ([piece] if one else sets)}
        elif form != SETS and sides[1:] and (len(sides) == 2 or len(sets) == 2 * len(sides) - 2):
            both = list(map(itemset, sides if len(sides) == 2 else sets))
            entries |= set(zip(both[::2], both[1::2], strict=True))
        else:
            raise ValueError(f"“{piece.strip()}” is not in the form asked for")
    return {tuple(sorted(entry, key=len)) for entry in entries} if form == EDGES else entries


def write(entries: Iterable[tuple], form: Form, order: str = "abcdef") -> str:
    """Entries as `read` reads them, with the items of each set in this order."""

    def text(x: Any) -> str:
        return ("".join(sorted(x, key=order.find)) or "∅") if isinstance(x, frozenset) else f"{round(x, 2):g}"

    texts = [list(map(text, entry)) for entry in entries]
    texts.sort(key=lambda parts: (len(parts[0].strip("∅")), parts))
    return ("" if form == ITEMS else ", ").join(map(form.link.join, texts))


def _as_text(answer: Any, form: Form) -> str:
    def part(x: Any) -> str:
        return "{" + ", ".join(map(str, x)) + "}" if isinstance(x, set | frozenset | list | tuple) else str(x)

    if isinstance(answer, str) or not isinstance(answer, Iterable):
        return str(answer)
    entries = answer.items() if isinstance(answer, Mapping) else answer
    return "; ".join(": ".join(map(part, e)) if form.link and isinstance(e, tuple | list) else part(e) for e in entries)
