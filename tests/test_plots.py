"""What each picture draws, what it says it left out, and that items stay text."""

import html

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text

import rulemine as rm
from rulemine import plots
from rulemine.datasets import letters

MARKUP = ["<b>x</b>", "$x$", "=1+1", r"$\nosuch{$", "_x"]
OF_RULES = [plots.scatter, plots.matrix, plots.graph]


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def rules():
    return rm.mine(rm.datasets.load("shopping"), min_support=0.003).rules(min_confidence=0.2)


def texts(labels):
    return [label.get_text() for label in labels]


def test_frequencies(ax):
    assert plots.frequencies(letters("ab b bc c"), most=2, ax=ax) is ax
    assert texts(ax.get_yticklabels()) == ["b", "c"] and [bar.get_width() for bar in ax.patches] == [0.75, 0.5]
    assert ax.get_title() == "2 of 3 items: the commonest"


def test_sizes(ax):
    plots.sizes(letters("abc ab a d"), [1, 0.25, 0.5], ax=ax)
    drawn = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    assert drawn == {"frequent": [8, 3, 0], "closed": [4, 2, 0], "maximal": [2, 1, 0]}


def test_scatter_has_a_dot_for_each_rule(rules, ax):
    dots = plots.scatter(rules, most=len(rules), ax=ax).collections[0]
    drawn = np.column_stack([dots.get_offsets(), dots.get_array()]).tolist()
    assert sorted(drawn) == sorted(rules.to_frame()[["support", "confidence", "lift"]].to_numpy().tolist())


def test_matrix_puts_each_rule_at_its_sides(ax):
    rules = rm.mine(rm.datasets.load("pruning"), min_count=2).rules(min_confidence=0.5)
    dots = plots.matrix(rules, most=99, ax=ax).collections[0]
    lefts, rights = texts(ax.get_yticklabels()), texts(ax.get_xticklabels())
    drawn = [f"{lefts[-y]} → {rights[x]}" for x, y in dots.get_offsets().astype(int)]
    expected = dict(zip(rules.labels(), rules.measure("lift"), strict=True))
    assert dict(zip(drawn, dots.get_array(), strict=True)) == expected


def test_graph_joins_each_rule_to_its_items(ax):
    rules = rm.mine(rm.datasets.load("pruning"), min_count=2).rules(min_confidence=0.5)
    *lines, dots = plots.graph(rules, most=6, ax=ax).collections
    names = {(np.sign(text.get_position()[0]), text.get_position()[1]): text.get_text() for text in ax.texts}
    drawn = [
        " → ".join("".join(names[tuple(a)] for a, b in side.get_segments() if b[1] == y) for side in lines)
        for _, y in dots.get_offsets()
    ]
    assert sorted(drawn) == sorted(rules.sort("lift").head(6).labels())


@pytest.mark.parametrize("plot", OF_RULES)
def test_a_large_result_says_what_is_left_out(plot, rules, ax):
    assert plot(rules, most=7, ax=ax) is ax
    assert ax.get_title().startswith(f"{len(ax.collections[-1].get_offsets())} of {len(rules):,} rules: ")


@pytest.mark.parametrize("plot", OF_RULES)
def test_no_rules_and_infinite_measures(plot, rules):
    empty = plot(rules[:0])
    empty.figure.canvas.draw()
    assert empty.get_title() == "0 rules"
    certain = plot(rm.mine(letters("ab ab b c"), min_count=2).rules(min_confidence=0), by="conviction")
    certain.figure.canvas.draw()
    assert np.ma.count(certain.collections[-1].get_offsets()) == 4
    assert "not finite" in certain.figure.axes[1].get_ylabel()
    pyplot.close("all")
    with pytest.raises(TypeError, match="Rules"):
        plot(rules.to_frame())


def test_hasse_draws_the_edges_upwards(ax):
    lattice = rm.prince(rm.datasets.load("closure"), min_count=2)
    names = {text.get_position(): text.get_text() for text in plots.hasse(lattice, ax=ax).texts}
    ends = [(tuple(line.get_xydata()[0]), tuple(line.get_xydata()[-1])) for line in ax.lines]
    label = [f"{lattice.origin.label(lattice.closed[c])}\n{lattice.counts[c]}" for c in range(len(lattice))]
    assert sorted((names[a], names[b]) for a, b in ends) == sorted((label[a], label[b]) for a, b in lattice.edges)
    assert all(ax.transData.transform(a)[1] < ax.transData.transform(b)[1] for a, b in ends)


def test_hasse_of_a_large_lattice(ax):
    lattice = rm.prince(rm.datasets.load("mushroom"), min_support=0.4)
    assert plots.hasse(lattice, most=9, ax=ax).get_title().startswith(f"9 of {len(lattice)} classes")
    counts = [int(text.split("\n")[-1].replace(",", "")) for text in texts(ax.texts)]
    assert sorted(counts) == sorted(lattice.counts)[-9:]


@pytest.mark.parametrize("plot", [plots.frequencies, plots.hasse, plots.matrix, plots.graph])
def test_markup_stays_text(plot, ax):
    db = rm.Transactions([[item, "plain"] for item in MARKUP])
    rules = rm.mine(db, min_count=1).rules(min_confidence=0)
    plot({plots.frequencies: db, plots.hasse: rm.prince(db, min_count=1)}.get(plot, rules), ax=ax)
    ax.figure.draw_without_rendering()  # would raise on the broken formula
    for item in MARKUP:
        holders = [text for text in ax.findobj(Text) if item in text.get_text()]
        assert holders and not any(text.get_parse_math() for text in holders)


def test_the_explorer_follows_its_controls(rules):
    explorer = plots.explore(rules)
    assert explorer.selected == rules.sort("lift")
    first = explorer.picture(explorer.selected)
    explorer.confidence.value, explorer.lift.value, explorer.count.index = 0.1 * 3, 2, 3
    explorer.item.value, explorer.side.value, explorer.order.value = "bananas", "consequent", "confidence"
    expected = rules.filter(consequent="BANANAS", min_confidence=0.3, min_lift=2, min_count=explorer.count.value)
    assert len(expected) and explorer.selected == expected.sort("confidence")
    assert f"{len(expected):,} of {len(rules):,} rules" in explorer.screen.value
    assert html.escape(explorer.selected[0].labels()[0]) in explorer.screen.value
    assert explorer.picture(explorer.selected) != first == explorer.picture(rules.sort("lift"))
    explorer.item.value = "no such thing"
    assert "<p>0 of" in explorer.screen.value and "<table" not in explorer.screen.value


def test_the_explorer_has_a_static_twin_in_which_markup_is_text():
    rules = rm.mine([[item, "plain"] for item in MARKUP], min_count=1).rules(min_confidence=1)
    twin = plots.explore(rules)._repr_mimebundle_()["text/html"]
    assert "&lt;b&gt;x&lt;/b&gt;" in twin and "<b>" not in twin and "data:image/png" in twin
    assert "0 of 0 rules" in plots.explore(rules[:0]).screen.value
