"""All that is known of a pair of sentences, and the chances that a model draws from that.

Four small logistic models give the chances. Their weights are in a model's manifest under
"verdict", and `recipes/verdict` fits them. A model without its own gets plain_verdict.json.
A model that includes the judge has a fifth, which picks the close calls for the judge to read.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Postfix, Prefix

from samesense.compare.aligner import align
from samesense.compare.alignment import Alignment, Finding
from samesense.compare.edits import SORTS, Edit, edit_model, edits_of, same_by_form
from samesense.compare.finders import find_conflicts
from samesense.compare.forms import VALUE, WORD, Stray, strays
from samesense.compare.policy import Aliases
from samesense.compare.signals import signals_of
from samesense.models import learned
from samesense.models.logistic import chance_of
from samesense.models.protocols import TOP_SCORE, Judge, Reading
from samesense.text.analysis import Sentence, analysed

PLAIN_VERDICT = Path(__file__).with_name("plain_verdict.json")
HEADS = ("same", "conflict", "unrelated", "contains")
#: The chance of "same" before the judge is asked.
FIRST_LOOK = "first_look"

_MAX_LOG_ODDS = 6.0
# The `size` signal of about six content words.
_SHORT_SIZE = 2.0
# On development pairs, the judge hardly ever overturns a first look outside these chances.
_CLOSE_CALLS = 0.1, 0.99
_CONTEXT_WORDS = 6


@dataclass(frozen=True)
class Evidence:
    """All that is known about one pair of sentences."""

    alignment: Alignment
    findings: list[Finding]
    strays: list[Stray]
    #: Each edit, with the chance that it is harmless.
    edits: list[tuple[Edit, float]]
    signals: dict[str, float]
    #: What to blame for a conflict that no finder saw, where the English rules can't tell.
    guess: Finding | None = None


def evidence_of(a: str, b: str, reading: Reading, aliases: Aliases = ()) -> Evidence:
    """For two normalised texts and the model's reading of them."""
    alignment = align(
        analysed(a),
        # Terms are told apart by identity, so a text can't share its analysis with itself.
        Sentence(b) if a == b else analysed(b),
        (reading.a_tokens, reading.b_tokens),
        reading.similarity,
        linked=reading.linked,
        aliases=aliases,
    )
    findings = find_conflicts(alignment)
    signals = signals_of(alignment, findings) | {"score": reading.score}
    edits = [(edit, edit_model().harmless(edit)) for edit in edits_of(alignment, findings)]
    signals |= _edit_signals(edits)
    signals |= judgement_signals(reading.judgements)
    if "a_entails_b" in signals:
        # How far the model is believed depends on how much the rules could account for.
        doubt, belief = max(0, -signals["equivalent"]), max(0, signals["equivalent"])
        signals |= {
            "doubt": doubt,
            "doubt_of_settled": doubt * signals["settled"],
            "doubt_of_clean": doubt * signals["nothing_amiss"],
            "doubt_of_order": doubt * signals["reordering"],
            "doubt_of_long": doubt * max(0, signals["least_size"] - _SHORT_SIZE),
            # Texts that share few words can be the same only on a high score's word.
            "loose_and_low": signals["loose"] * max(0, TOP_SCORE - reading.score),
            "belief_against_rule": belief * signals["strongest"],
        }
    return Evidence(alignment, findings, strays(alignment.a, alignment.b, aliases), edits, signals)


def judgement_signals(judgements: Mapping[str, float]) -> dict[str, float]:
    signals = {name: _log_odds(chance) for name, chance in judgements.items()}
    if "a_entails_b" in signals:
        both = signals["a_entails_b"], signals["b_entails_a"]
        signals |= {"least_entails": min(both), "most_entails": max(both)}
    return signals


def _edit_signals(edits: list[tuple[Edit, float]]) -> dict[str, float]:
    """The log-odds that all edits are harmless, and all that touch each text, and the worst one."""
    chances = [chance for _, chance in edits]
    sorts = {edit.sort for edit, _ in edits}
    return {f"edit_{sort}": float(sort in sorts) for sort in SORTS} | {
        "edits": _log_odds(math.prod(chances)),
        "a_edits": _log_odds(math.prod(chance for edit, chance in edits if edit.a)),
        "b_edits": _log_odds(math.prod(chance for edit, chance in edits if edit.b)),
        "worst_edit": _log_odds(min(chances, default=1)),
    }


def judged(evidence: Evidence, verdicts: "VerdictModel", judge: Judge) -> Evidence:
    """With the judge's log-odds of "same" for a close call, and for any other the first look's."""
    if FIRST_LOOK not in verdicts.weights:
        return evidence
    chance, alignment = verdicts.chance(FIRST_LOOK, evidence.signals), evidence.alignment
    is_open = not (evidence.strays or rules_out_same(evidence.signals) or is_plain(evidence))
    if is_open and _CLOSE_CALLS[0] <= chance <= _CLOSE_CALLS[1]:
        (inference,) = judge.judge([_around_changes(*sorted([alignment.a.text, alignment.b.text]))])
        chance = inference.equivalent or 0
    return replace(evidence, signals=evidence.signals | {"judged": _log_odds(chance)})


def _around_changes(a: str, b: str) -> tuple[str, str]:
    """Without most of a long shared start or end, which would lull the judge."""
    x, y = a.split(), b.split()
    start = max(0, Prefix.similarity(x, y) - _CONTEXT_WORDS)
    end = max(0, Postfix.similarity(x[start:], y[start:]) - _CONTEXT_WORDS)
    return " ".join(x[start : len(x) - end]), " ".join(y[start : len(y) - end])


def is_plain(evidence: Evidence) -> bool:
    """Whether form alone shows two sentences to be the same."""
    alignment = evidence.alignment
    return alignment.a.text == alignment.b.text or (
        same_by_form(alignment) and not evidence.findings
    )


def rules_out_same(signals: Mapping[str, float]) -> bool:
    """Unequal values, or a date that may be either: no model's opinion outweighs these."""
    return bool(signals["exact"] or signals["ambiguous"])


def exchanged(signals: Mapping[str, float]) -> dict[str, float]:
    """The signals of the same pair in the other order."""
    return {_exchanged_name(name): value for name, value in signals.items()}


@cache
def _exchanged_name(name: str) -> str:
    return "_".join({"a": "b", "b": "a"}.get(word, word) for word in name.split("_"))


@dataclass(frozen=True)
class VerdictModel:
    #: For each of HEADS, and perhaps FIRST_LOOK, a weight per signal and a "bias".
    weights: Mapping[str, Mapping[str, float]]
    #: The least chance at which two texts are called the same.
    threshold: float
    #: The sorts of stray token that it may vouch for, since its user's labels taught it to.
    vouched: tuple[str, ...] = ()

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "VerdictModel":
        stated = settings.get("verdict") or _plain_settings()
        heads = (*HEADS, FIRST_LOOK) if FIRST_LOOK in stated["weights"] else HEADS
        weights = {h: {k: float(v) for k, v in dict(stated["weights"][h]).items()} for h in heads}
        if not all("bias" in each for each in weights.values()):
            raise ValueError("a head of the verdict has no bias")
        # A user's verdict that doesn't say was fitted when any word or value was its to weigh.
        taught = not settings.keys().isdisjoint([learned.KIND, learned.CALIBRATION])
        vouched = stated.get("vouched", (VALUE, WORD) if taught else ())
        return cls(weights, float(stated["threshold"]), tuple(map(str, vouched)))

    def chance(self, head: str, signals: Mapping[str, float]) -> float:
        weights = self.weights[head]
        total = sum([weight * signals.get(name, 0.0) for name, weight in weights.items()])
        return float(chance_of(total + weights["bias"]))


@cache
def _plain_settings() -> Any:
    return json.loads(PLAIN_VERDICT.read_text("utf-8"))


def _log_odds(chance: float) -> float:
    odds = math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))
    return max(-_MAX_LOG_ODDS, min(_MAX_LOG_ODDS, odds))
