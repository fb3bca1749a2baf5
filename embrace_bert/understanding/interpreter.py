"""The one way from a transcript to commands.

The caller has the model read the utterance, gives that reading to `cut`, has it read the `texts` of the result, and
gives those readings to `weigh`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from embrace_bert.understanding.candidates.candidates import Candidates, find_slots
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger
from embrace_bert.understanding.checks import CHECKS, Check, run_checks
from embrace_bert.understanding.decision import Act, Decision, Weighed, decide
from embrace_bert.understanding.familiar import made_familiar
from embrace_bert.understanding.knowledge import Knowledge
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.parts import Parts, meant_part, ways_to_cut
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.understanding.readings import Reading
from embrace_bert.understanding.scoring import SURE, score_of
from embrace_bert.understanding.slots import as_span


@dataclass(frozen=True)
class Interpretation:
    """An utterance after the first four steps. None of them depends on the threshold."""

    parts: Parts
    whole: Weighed
    weighed: Mapping[Part, Weighed]

    def decision(self, threshold: float) -> Decision:
        return decide(self.whole, self.parts.ways, self.weighed, threshold)

    def prediction(self, threshold: float) -> Prediction:
        prediction, decision = self.parts.whole.reading.guess.copy(), self.decision(threshold)
        if "slots" in prediction:
            prediction["slots"] = [
                as_span(slot) for slot in self.parts.whole.slots if self.parts.meant.holds(slot.place)
            ]
        if isinstance(decision, Act):
            return prediction | {"commands": decision.commands, "declined": None, "why": None}
        return prediction | {"commands": [], "declined": decision.declined, "why": decision.why}


@dataclass(frozen=True)
class Interpreter:
    """With no `today`, dates count from the day of each call."""

    knowledge: Knowledge
    resolver: Resolver
    slot_names: Sequence[str]
    marked_words: Collection[str] = ()
    today: date | None = None
    checks: Sequence[Check] = CHECKS

    def cut(self, reading: Reading) -> Parts:
        whole = self._candidates(Part.whole(reading.text), reading)
        meant, ways = meant_part(whole), ways_to_cut(whole)
        doubted = [part for way in ways for part in way]
        if not reading.truncated and (meant != whole.part or score_of(whole).probability < SURE):
            doubted.append(meant)
        familiar = {part: made_familiar(part, whole) for part in doubted}
        return Parts(whole, meant, ways, {part: text for part, text in familiar.items() if text != part.text})

    def weigh(self, parts: Parts, readings: Mapping[str, Reading]) -> Interpretation:
        """`readings` has one for each of `parts.texts`."""

        def read(part: Part) -> Candidates:
            return self._candidates(part, readings[part.text], read(part.slip) if part.slip else None)

        def weighed(request: Candidates) -> Weighed:
            familiar = readings[parts.familiar[request.part]] if request.part in parts.familiar else None
            return Weighed(run_checks(request, self.checks), score_of(request, familiar))

        found = {part: weighed(read(part)) for part in parts.distinct}
        return Interpretation(parts, found[parts.meant] if parts.is_corrected else weighed(parts.whole), found)

    def _candidates(self, part: Part, reading: Reading, slip: Candidates | None = None) -> Candidates:
        retagger = Retagger(self.slot_names, self.marked_words, self.resolver, self.today or date.today())
        slots = find_slots(reading, self.knowledge.facts_of(reading.label), retagger)
        return Candidates(part, reading, slots, self.knowledge, self.resolver, slip)
