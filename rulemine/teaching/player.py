"""The stepper for pages that have no kernel: every step rendered beforehand, and a script that picks one."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from rulemine.teaching.render import HINT, ask, page, render
from rulemine.teaching.views import Step

PLAYER = "application/vnd.rulemine.player+html"  # a trace displays this too, if the variable below is set
WANTED = "RULEMINE_PLAYER"
SCRIPT = files(__package__).joinpath("player.js").read_text(encoding="utf-8")


def player(steps: Sequence[Step], phases: dict[str, int]) -> str:
    """Controls and steps as one piece of HTML that loads nothing."""
    frames = [{"html": render(s), "question": ask(s), "phase": list(phases).index(s.phase)} for s in steps]
    options = "".join(f'<option value="{first}">{escape(name)}</option>' for name, first in phases.items())
    return page(f"""<div class="rm-player" tabindex="0" role="group" aria-label="Stepper"><div class="rm-controls">
<button data-part="back">Back</button><button data-part="forward">Forward</button><button data-part="play">Play</button>
<input data-part="slider" type="range" max="{len(steps) - 1}" value="0" aria-label="Step" autocomplete="off">
<label>Jump to <select data-part="phase" autocomplete="off">{options}</select></label>
<label><input data-part="predict" type="checkbox" autocomplete="off"> Predict</label>
<small>Keys: ← → step, [ ] level, p play</small></div>
<div data-part="quiz" hidden>{HINT}</div><div data-part="screen">{render(steps[0])}</div>
<script data-part="steps" type="application/json">{json.dumps(frames, ensure_ascii=False)}</script>
<script>{SCRIPT}</script></div>""")
