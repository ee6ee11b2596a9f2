"""Rule generation."""

from typing import Any

from numpy import ndarray

from rulemine.algorithms.apriori import apriori
from rulemine.algorithms.rules import generate_rules
from rulemine.model.items import plural
from rulemine.model.itemsets import Itemsets
from rulemine.model.limits import LimitExceeded
from rulemine.model.result import Result
from rulemine.model.run import Run
from rulemine.model.transactions import Transactions
from rulemine.structures.levels import Level
from rulemine.teaching.pictures import result_view
from rulemine.teaching.stories.levelwise import sets_of, without
from rulemine.teaching.story import MAX_ENTRIES, Codes, Sheet, Story, codes_of, listed
from rulemine.teaching.views import Question


class RulesStory(Story, of=generate_rules):
    """Shows the frequent sets, and the rules of the one in hand."""

    def run(self, data: Any) -> Any:
        """Baskets are first mined with Apriori."""
        options = dict(self.options)
        if not isinstance(data, Result):
            self.db = Transactions(data, item_order=options.pop("item_order", None))
            threshold = {name: options.pop(name, None) for name in ("min_support", "min_count")}
            data = apriori(self.db, max_results=MAX_ENTRIES, **threshold)
        elif "min_support" in options or options.pop("min_count", None) not in (None, data.origin.min_count):
            raise ValueError("These itemsets were mined at another threshold. Give baskets to change it.")
        return generate_rules(data, recorder=self, **options)

    def start(self, run: Run, itemsets: Itemsets, min_confidence: float) -> None:  # type: ignore[override]
        if len(itemsets) > MAX_ENTRIES:
            raise LimitExceeded(f"there are {len(itemsets):,} frequent sets")
        self.name, self.origin, self.itemsets, self.least = run.name, itemsets.origin, itemsets, min_confidence
        self.sets = [codes_of(itemsets.sets[i]) for i in range(len(itemsets))]
        self.frequent = Sheet("Frequent sets", "set", "count")
        self.verdicts: dict[Codes, dict[str, list[str]]] = {}
        for codes, count in zip(self.sets, itemsets.counts, strict=True):
            self.frequent.put(codes, set=self.label(codes), count=count)
        note = (
            "A rule splits a frequent set Z into a body and a head. It is kept when its confidence, "
            f"count(Z) / count(body), is at least {min_confidence:g} (minconf). The baskets are not read again."
        )
        self.say(1, note, self.frequent.view())

    def rule(self, head: Codes) -> str:
        return f"{self.label(code for code in self.whole if code not in head)} → {self.label(head)}"

    def tested(self, heads: Level, whole: ndarray, body: ndarray, confidence: ndarray, keep: ndarray) -> None:
        sets, counts = sets_of(heads), self.itemsets.counts
        if heads.size == 1:
            self.whole = self.sets[whole[0]]
            self.phase = f"Rules of {self.label(self.whole)}"
            self.sheet, self.verdicts[self.whole] = Sheet(self.phase, "rule", "confidence"), {}
            for head in sets:
                self.sheet.put(head, rule=self.rule(head))
            note = f"Take Z = {self.label(self.whole)}, with count {counts[whole[0]]}. Each item is tried as the head."
            self.say(2, note, self.frequent.view(current=[self.whole]), self.sheet.view(new=sets))
        for head, z, b, value, kept in zip(sets, whole, body, confidence, keep, strict=True):
            ratio = f"{counts[z]}/{counts[b]}"
            self.sheet.put(head, "kept" if kept else "dropped", confidence=f"{ratio} = {value:.3g}")
            self.verdicts[self.whole].setdefault("Kept" if kept else "Dropped", []).append(
                f"{self.rule(head)} ({ratio})"
            )
            note = (
                f"{self.rule(head)} is {'kept' if kept else 'dropped'}: its confidence, "
                f"count({self.label(self.whole)}) / count({self.label(self.sets[b])}) = {ratio}, "
                f"{'reaches' if kept else 'is below'} {self.least:g}."
            )
            if not kept and len(head) + 1 < len(self.whole) and not self.options.get("single_head"):
                note += f" A larger head that holds {self.label(head)} could do no better, so none is tried."
            views = self.frequent.view(current=[self.whole], changed=[self.sets[b]]), self.sheet.view(current=[head])
            fates = "kept", "dropped"
            ask = Question(f"At a minconf of {self.least:g}, is {self.rule(head)} kept?", fates, fates[not kept])
            self.say(5, note, *views, key=head == sets[-1] and len(self.whole) > 2, ask=ask)

    def joined(self, level: Level, pairs: ndarray, links: ndarray, keep: ndarray) -> None:
        sets = sets_of(level)
        for (a, b), link, stays in zip(pairs, links, keep, strict=True):
            head = (*sets[a], sets[b][-1])
            note = f"The heads {self.labels([sets[a], sets[b]])} both passed, and join into {self.label(head)}"
            self.sheet.put(head, None if stays else "dropped", rule=self.rule(head), confidence="" if stays else "–")
            if stays:
                note += f": {self.rule(head)} will be tried."
            else:
                failed = self.label(without(head, link.argmin()))
                note += f". But {self.rule(head)} is pruned: the head {failed} did not pass."
            self.say(6, note, self.frequent.view(current=[self.whole]), self.sheet.view(current=[head]), key=True)

    def candidates(self, candidates: Level, level: Level) -> None:
        """`joined` has told of each one."""

    def finish(self, result: Any) -> None:
        self.phase, tried = "Result", result.stats.candidates
        possible = sum(2 ** len(codes) - 2 for codes in self.sets)
        note = f"All is done. Of {plural(possible, 'possible rule')}: {tried} tried, {len(result)} kept."
        self.say(1, note, result_view(result))

    def why(self, codes: Codes) -> str:
        if len(codes) < 2:
            return f"{self.label(codes)} gives no rule: a rule needs an item on each side."
        if codes not in self.verdicts:
            return f"{self.label(codes)} gives no rule: it is not frequent."
        verdicts = self.verdicts[codes]
        text = f"{self.label(codes)} is frequent, and its rules need a confidence of {self.least:g}."
        text += "".join(
            f" {word}: {listed(verdicts[word], MAX_ENTRIES)}." for word in ("Kept", "Dropped") if word in verdicts
        )
        if untried := 2 ** len(codes) - 2 - sum(map(len, verdicts.values())):
            cause = "has more than one item" if self.options.get("single_head") else "holds one that was dropped"
            text += f" Never tried: {plural(untried, 'rule')} whose head {cause}."
        return text
