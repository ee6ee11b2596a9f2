"""The stepper, and the listings, drawings and tables of the walkthroughs."""

from rulemine.teaching.exports import export
from rulemine.teaching.pictures import draw, table
from rulemine.teaching.sources import listing, source
from rulemine.teaching.stories import closed, fpgrowth, frequent, prince, rules  # noqa: F401
from rulemine.teaching.story import Sheet, Story
from rulemine.teaching.tracing import Trace, trace
from rulemine.teaching.views import Diagram, Entry, Question, Step, Table, Tree

__all__ = [
    "Diagram", "Entry", "Question", "Sheet", "Step", "Story", "Table", "Trace", "Tree",
    "draw", "export", "listing", "source", "table", "trace",
]  # fmt: skip
