"""Apriori and AIS."""

from rulemine.algorithms.ais import ais
from rulemine.algorithms.apriori import apriori
from rulemine.structures.levels import Level
from rulemine.teaching.stories.levelwise import LevelStory, sets_of
from rulemine.teaching.story import Codes


class AprioriStory(LevelStory, of=apriori):
    lines = {"items": 1, "frequent items": 2, "join": 4, "prune": 5, "scan": 7, "frequent": 8, "result": 9}


class AISStory(LevelStory, of=ais):
    lines = {"items": 1, "frequent items": 2, "level": 4, "idle": 6, "extend": 8, "frequent": 9, "result": 10}

    def extended(self, level: Level, candidates: Level, row: int) -> None:
        if row == 0:
            self.open_level(level.size + 1, level)
            note = f"A new scan begins with no candidates: AIS forms them from {self.below.title} as it reads."
            self.tell("level", note)
        basket, now = f"Basket {row + 1} ({self.baskets.rows[row].cells[1]})", sets_of(candidates)
        changed = [codes for codes, n in zip(now, candidates.counts, strict=True) if n != self.counts.get(codes)]
        for base in dict.fromkeys(codes[:-1] for codes in changed):
            formed = [codes for codes in changed if codes[:-1] == base]
            new = [codes for codes in formed if codes not in self.counts]
            old = [codes for codes in formed if codes in self.counts]
            self.recount(candidates.where((candidates.sets[:, :-1] == base).all(axis=1)))
            note = f"{basket} holds {self.label(base)}, which is extended by each later item of the basket."
            note += f" New, with a count of 1: {self.labels(new)}." * bool(new)
            note += f" Counted once more: {self.labels(old)}." * bool(old)
            ask = self.which(
                f"{basket} holds {self.label(base)}. Which items extend it?",
                [(code,) for code in range(len(self.db.items)) if code not in base],
                [codes[-1:] for codes in formed],
            )
            self.tell("extend", note, row=row, used=[base], new=new, changed=old, key=bool(new and old), ask=ask)
        if not changed:
            self.tell("idle", f"{basket} holds no set of {self.below.title} with a later item to add.", row=row)

    def unformed(self, codes: Codes) -> str:
        base = codes[:-1]
        if base in self.fates and base not in self.rejected:
            return f"{self.label(base)} is frequent, but no basket holds it with {self.label(codes[-1:])}."
        cause = next(
            codes[:n] for n in range(1, len(codes)) if codes[:n] in self.rejected or codes[:n] not in self.fates
        )
        return f"AIS extends only frequent sets, and it begins with {self.label(cause)}. {self.why(cause)}"
