"""What the pictures share. Every text that holds an item is drawn with `parse_math=False`, so `$x$` stays `$x$`."""

from collections.abc import Iterable

from matplotlib import pyplot
from matplotlib.axes import Axes

from rulemine.model.items import plural

BLUE, ORANGE = "#0072B2", "#D55E00"


def start(ax: Axes | None, title: str, width: float = 7, height: float = 4) -> Axes:
    """The caller's axes, or new ones of this size, with a title."""
    ax = ax or pyplot.subplots(figsize=(width, height), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_title(title, fontsize=10, parse_math=False)
    return ax


def share(shown: int, total: int, noun: str, how: str) -> str:
    """A title that owns up to what is missing."""
    return plural(total, noun) if shown >= total else f"{shown:,} of {plural(total, noun)}: {how}"


def short(names: Iterable[object], most: int = 34) -> list[str]:
    """Each name on one line, without its middle if it is too long."""
    lines = [" ".join(str(name).split()) for name in names]
    return [line if len(line) <= most else f"{line[: most // 2]}…{line[-((most - 1) // 2) :]}" for line in lines]


def expect(value: object, kind: type, source: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"This picture is of {kind.__name__}, such as {source} returns, not {type(value).__name__}.")
