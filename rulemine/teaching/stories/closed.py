"""The algorithms that look for generators: what they share, then CLOSE, A-CLOSE and TITANIC."""

from typing import Any

from numpy import ndarray

from rulemine.algorithms.aclose import aclose
from rulemine.algorithms.close import close
from rulemine.algorithms.titanic import titanic
from rulemine.model.items import plural
from rulemine.model.run import Mining
from rulemine.model.sets import Sets
from rulemine.structures.closures import Closures
from rulemine.structures.levels import Level
from rulemine.structures.rows import Rows
from rulemine.teaching.stories.levelwise import LevelStory, sets_of, without
from rulemine.teaching.story import Codes, Sheet, codes_of, listed
from rulemine.teaching.views import Question

FATES = {"generator": "a frequent generator", "redundant": "no generator", "border": "on the negative border"}


class GeneratorStory(LevelStory):
    """A generator is a set that is rarer than each of its subsets."""

    letter, worthy = "G", "a frequent generator"

    def start(self, run: Mining) -> None:
        super().start(run)
        self.counts[()] = len(run.db)
        self.settle((), "is kept: the empty set is always a generator.")

    def rarest_subset(self, codes: Codes) -> Codes:
        return min((without(codes, j) for j in range(len(codes))), key=lambda s: (self.counts[s], s))

    def redundant(self, codes: Codes) -> str:
        subset = self.label(self.rarest_subset(codes))
        fate = f"its count, {self.counts[codes]}, equals that of its subset {subset}, so it is no generator."
        return self.reject(codes, f"is dropped: {fate}")

    def classified(self, candidates: Level, below: Level, estimates: ndarray, keep: ndarray) -> None:
        self.phase = f"{self.stage} {candidates.size}"
        self.recount(candidates)
        sets = sets_of(candidates)
        for codes, estimate in zip(sets, estimates, strict=True):
            self.sheet.put(codes, estimate=estimate)
        note = "The scan is over. A candidate's estimate is the least count among its subsets with one item less"
        self.tell("estimate", note + (": for a single item, that of ∅." if candidates.size == 1 else "."))
        for codes, count, estimate, kept in zip(sets, candidates.counts, estimates, keep, strict=True):
            if kept:
                self.sheet.put(codes, "kept")
                fate = f"is kept as a generator: {self.versus(count)} and is below its estimate, {estimate}."
                kind, note = "generator", self.settle(codes, fate)
            elif count == estimate:
                kind, note = "redundant", self.redundant(codes)
            else:
                fate = f"is dropped: {self.versus(count)}. It joins the negative border."
                kind, note = "border", self.reject(codes, fate)
            ask = Question(f"What is {self.label(codes)}?", list(FATES.values()), FATES[kind])
            self.tell(kind, note, used=[self.rarest_subset(codes)], current=[codes], key=kind == "redundant", ask=ask)

    def intersected(self, closures: Closures, rows: Rows, row: int) -> None:
        name = self.reading("close", rows, row)
        sets, so_far = [codes for level in closures.levels for codes in sets_of(level)], closures.sets()
        if row == 0:
            self.met = dict.fromkeys(sets, 0)
        held, first, shrunk = [], [], {}
        for c, (codes, count) in enumerate(zip(sets, closures.counts.tolist(), strict=True)):
            closure = self.label(so_far[c]) if count else ""
            if count != self.met[codes]:
                held.append(codes)
                if not self.met[codes]:
                    first.append(codes)
                elif closure != self.sheet.rows[codes].cells[-1]:
                    shrunk[codes] = f"closure({self.label(codes)}) to {closure}"
            self.met[codes] = count
            self.sheet.put(codes, count=self.counts.get(codes, count), closure=closure)
        note = f"{name} holds {self.labels(held) if held else 'none of the sets'}."
        if first:
            note += f" First to hold {self.labels(first)}, it is {'their' if first[1:] else 'its'} closure so far."
        if len(held) > len(first):
            note += f" Intersecting with it shrinks {listed(shrunk.values(), 4) if shrunk else 'no closure'}."
        last = self.algorithm is aclose and row == len(rows) - 1
        begun = [codes for codes in sets if self.met[codes] and codes not in first]
        ask = self.which(f"{name} is next. Whose closure does it shrink?", begun, shrunk)
        self.tell("close", note, row=row, changed=held, key=bool(shrunk) or last, ask=ask)

    def finish(self, result: Any) -> None:
        self.result = result
        super().finish(result)

    def found(self, result: Any) -> str:
        return f"{plural(len(result), 'closed set')} with {plural(len(result.generators), 'generator')}"

    def why(self, codes: Codes) -> str:
        items, text = [self.origin.items[c] for c in codes], f"{super().why(codes)} In the result, {self.label(codes)}"
        try:
            closure = codes_of(map(self.origin.items.index, self.result.closure(items)))
        except ValueError:  # the classes hold frequent sets alone
            return f"{text} is not frequent."
        closed = "is closed" if closure == codes else f"has the closure {self.label(closure)}"
        return f"{text} {closed}, with count {self.result.count(items)}."


class CloseStory(GeneratorStory, of=close):
    lines = {"bottom": 2, "close": 5, "frequent items": 6, "frequent": 6, "join": 7, "prune": 7}
    lines |= {"implied": 8, "result": 9}
    columns = ("set", "count", "closure")

    def implied(self, candidates: Level, closed: Sets, implied: ndarray) -> None:
        sets = sets_of(candidates)
        for codes in sets:
            self.sheet.put(codes, set=self.label(codes), count=0)
        if candidates.size == 1:
            note = f"The closure of ∅ is the set of the items in every basket: {self.label(closed[0])}. "
            self.tell("bottom", note + "The other items are the first candidates.")
        for codes, links, j in zip(sets, candidates.subsets, implied, strict=True):
            if j >= 0:
                subset = without(codes, j)
                closure = f"{self.label(closed[links[j]])}, the closure of {self.label(subset)}"
                fate = f"is pruned: it lies inside {closure}, so it is no generator."
                kind = "implied" if subset else "bottom"
                self.tell(kind, self.reject(codes, fate, count="–"), used=[subset], current=[codes], key=True)


class ACloseStory(GeneratorStory, of=aclose):
    lines = {"items": 1, "frequent items": 3, "frequent": 3, "compare": 4, "level": 5, "join": 6, "prune": 6}
    lines |= {"scan": 7, "own": 8, "close": 9, "result": 10}
    noticed = False

    def compared(self, level: Level, below: Level, keep: ndarray) -> None:
        for codes in sets_of(level.where(keep)):
            self.settle(codes, f"is kept as a generator: {self.versus(self.counts[codes])}, and is no subset's.")
        redundant = sets_of(level.where(~keep))
        ask = self.which(
            "Which of these have the count of a subset, and so are no generators?", sets_of(level), redundant
        )
        for codes in redundant:
            used = [self.rarest_subset(codes)]
            self.tell("compare", self.redundant(codes), used=used, current=[codes], key=True, ask=ask)
            ask = None
        if keep.any():
            kept = self.labels(sets_of(level.where(keep)))
            self.tell(
                "compare", f"A frequent set that is rarer than each of its subsets is a generator: {kept}.", ask=ask
            )
        if not keep.all() and not self.noticed:
            self.noticed = True
            note = f"This is the first level with a frequent set that is no generator, so level = {level.size}. "
            note += f"Some set of {plural(level.size - 1, 'item')} is not closed; every smaller one is."
            self.tell("level", note)

    def closing(self, levels: list[Level], level: int | None) -> None:
        self.phase, self.sheet, self.below = "Closures", Sheet("Generators", "set", "count", "closure"), Sheet("")
        for codes in (codes for generators in levels[1:] for codes in sets_of(generators)):
            own = level is None or len(codes) < level - 1
            self.sheet.put(codes, set=self.label(codes), count=self.counts[codes], closure=self.label(codes) * own)
        if level is None:
            self.tell("own", "Every frequent set was a generator, so each is its own closure: no more scanning.")
        else:
            note = (
                f"Since level = {level}, generators of {plural(max(level - 1, 1), 'item')} or more need a last scan. "
            )
            rest = "Smaller ones are their own closure." if level > 1 else "∅ is closed by the items in every basket."
            self.tell("own", note + rest)


class TitanicStory(GeneratorStory, of=titanic):
    lines = {"items": 1, "estimate": 4, "generator": 4, "redundant": 4, "border": 4, "join": 5, "prune": 5}
    lines |= {"scan": 6, "result": 10}
    columns = ("set", "count", "estimate")

    def start(self, run: Mining) -> None:
        super().start(run)
        self.closures = Sheet("Generators", "set", "count", "closure")

    def closed(self, level: Level, row: int, closure: Sets, below: Sets, lookups: int) -> None:
        self.phase, codes = f"Closures of level {level.size}", sets_of(level)[row]
        if not self.closures.rows:
            self.closures.put((), set="∅", count=self.counts[()], closure=self.label(below[0]))
        known = codes_of([*codes, *(code for i in level.subsets[row] for code in below[i])])
        subsets, x = [without(codes, j) for j in range(len(codes))][::-1], self.label(codes)
        self.closures.put(codes, set=x, count=self.counts[codes], closure=f"{self.label(known)}…")
        note = f"To close {x} without the baskets, start from {x} and the closure of each subset with one item less "
        note += f"({self.labels(subsets)}). That gives {self.label(known)}."
        self.say(8, note, self.closures.view(current=[codes], changed=subsets), self.sheet.view())
        added = [(code,) for code in closure[0].tolist() if code not in known]
        self.closures.put(codes, closure=self.label(closure[0]))
        unions = [codes_of(codes + item) for item in added]
        note = f"Try adding each other frequent item to {x}, and look up the count ({plural(lookups, 'lookup')}). "
        note += f"It stays {self.counts[codes]} with {self.labels(added) if added else 'none of them'}"
        note = note if lookups else "No frequent item is left to try"
        note += f", so the closure of {x} is {self.label(closure[0])}."
        others = [(code,) for code, n in enumerate(self.db.counts) if n >= self.origin.min_count and code not in known]
        ask = self.which(f"Which items can be added to {x} without lowering its count?", others, added)
        views = self.closures.view(current=[codes]), self.sheet.view(changed=unions)
        self.say(9, note, *views, key=bool(added), ask=ask)
