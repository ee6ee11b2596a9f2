"""Trees and lattices as inline SVG.

Everything is drawn with attributes, in the colour of the surrounding text, so it needs no stylesheet.
Where a viewer strips SVG tags, the labels and the `desc` elements still read as a list of nodes.
"""

from collections.abc import Hashable
from html import escape

from rulemine.teaching.layout import LINE, Box, diagram_boxes, tree_boxes
from rulemine.teaching.views import SIGNS, Diagram, Entry, Tree

STRONG = ' stroke-width="2.2"'
OUTLINES = {"current": STRONG, "new": STRONG, "changed": STRONG, "dropped": ' stroke-dasharray="3 2"'}


def tree_svg(tree: Tree) -> str:
    """The tree from the root down, its header table on the left, node links dashed."""
    boxes = tree_boxes(tree.room or tree.entries, tree.header)
    shapes = []
    for head in tree.header:
        start = boxes["header", head.key]
        for box in sorted(boxes[node.key] for node in tree.entries if node.link == head.key):
            left, right = start.x + start.width / 2, box.x - box.width / 2
            look = STRONG if head.mark == "current" else ' opacity=".55"'
            shapes.append(f'<path d="M{left:.0f} {box.y}H{right:.0f}" stroke-dasharray="4 3"{look}/>')
            start = box
        shapes.append(_node(head, boxes["header", head.key], "in the header table", corner=0))
    marked = {node.key for node in tree.entries if node.mark}
    for node in tree.entries:
        box = boxes[node.key]
        for parent in node.parents:
            top = boxes[parent]
            path = f"M{top.x:.0f} {top.y + top.height / 2:.0f}v7H{box.x:.0f}V{box.y - box.height / 2:.0f}"
            shapes.append(f'<path d="{path}"{STRONG if node.key in marked else ""}/>')
        shapes.append(_node(node, box, _place("under", node, tree.entries)))
    return _svg(tree.title, boxes, shapes)


def diagram_svg(diagram: Diagram) -> str:
    """The lattice from the bottom up. Edges between two marked nodes are thick."""
    boxes = diagram_boxes(diagram.room or diagram.entries)
    marked = {node.key for node in diagram.entries if node.mark in OUTLINES}
    shapes = []
    for node in diagram.entries:
        for parent in node.parents:
            low, high = boxes[parent], boxes[node.key]
            points = [(low.x, low.y - low.height / 2)]
            for rank in range(len(boxes)):
                if bend := boxes.get((parent, node.key, rank)):
                    points += [(bend.x, bend.y + bend.height / 2), (bend.x, bend.y - bend.height / 2)]
            points.append((high.x, high.y + high.height / 2))
            path = "L".join(f"{x:.0f} {y:.0f}" for x, y in points)
            look = STRONG if {parent, node.key} <= marked else ' opacity=".6"'
            shapes.append(f'<path d="M{path}"{look}/>')
        shapes.append(_node(node, boxes[node.key], _place("above", node, diagram.entries)))
    return _svg(diagram.title, boxes, shapes)


def _place(word: str, node: Entry, nodes: tuple[Entry, ...]) -> str:
    parents = [other.cells[0] for other in nodes if other.key in node.parents]
    return f"{word} {' and '.join(parents)}" if parents else ""


def _node(node: Entry, box: Box, place: str, corner: int = 6) -> str:
    left, top = box.x - box.width / 2, box.y - box.height / 2
    lines = [f"{SIGNS[node.mark]} {node.cells[0]}".strip(), *node.cells[1:]]
    text = "".join(
        f'<tspan x="{box.x:.0f}" y="{box.y + LINE * (row - len(lines) / 2) - 3.5:.0f}">{escape(line)}</tspan> '
        for row, line in enumerate(lines, 1)
    )
    return (
        f'<rect class="rm-{node.mark or "plain"}" x="{left:.0f}" y="{top:.0f}" width="{box.width:.0f}" '
        f'height="{box.height:.0f}" rx="{corner}"{OUTLINES.get(node.mark, "")}/>'
        f'<text fill="currentColor" stroke="none">{text}</text><desc>{escape(place)}<br/></desc>'
    )


def _svg(title: str, boxes: dict[Hashable, Box], shapes: list[str]) -> str:
    left = min(box.x - box.width / 2 for box in boxes.values()) - 3
    top = min(box.y - box.height / 2 for box in boxes.values()) - 3
    width = max(box.x + box.width / 2 for box in boxes.values()) + 3 - left
    height = max(box.y + box.height / 2 for box in boxes.values()) + 3 - top
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(title)}" '
        f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" width="{width:.0f}" height="{height:.0f}" '
        f'style="min-width:{0.7 * width:.0f}px" fill="none" stroke="currentColor" '
        f'font-family="monospace" font-size="12" text-anchor="middle">{"".join(shapes)}</svg>'
    )
