"""The evidence on pairs in any language, in the shape that `decide` takes for English ones."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from samesense.compare.alignment import Finding
from samesense.compare.edits import Edit
from samesense.compare.evidence import Evidence, is_plain, judgement_signals, rules_out_same
from samesense.compare.forms import CHANGED, Stray, neutral_strays
from samesense.compare.neutral.aligner import (
    NeutralAlignment,
    align,
    is_copied,
    take_glosses,
    words_of,
)
from samesense.compare.neutral.finders import find_conflicts, likeliest_conflict
from samesense.compare.one_way import log_odds
from samesense.compare.policy import Policy
from samesense.compare.rewriting import harmonised
from samesense.compare.signals import signals_of
from samesense.models.inputs import Pair
from samesense.models.protocols import Glosser, Inference, Judge, Reading
from samesense.text.language import in_two_languages
from samesense.text.neutral import NeutralSentence
from samesense.text.terms import MARK, Term

#: Classes of small word that change a statement, and that languages mostly have alike.
OPERATOR_CLASSES = {
    "negators": ("negator",),
    "persons": ("pronoun", "possessive"),
    "modals": ("modal",),
    "quantifiers": ("quantifier",),
    "relations": ("relation", "connective", "coordinator"),
    "questions": ("question",),
}
# The judge is slow, so it reads only pairs with this score, or where one text has this share of
# the other. Those that it passes over get these chances.
_JUDGED_SCORE, _JUDGED_COVER = 1.5, 0.6
_UNJUDGED = Inference(entailment=0.0, contradiction=0.05)
# A word with no better match than this is left over.
_FOUND = 0.75
# In full words' worth: a small word whose gloss may be wrong still counts a little.
_LEAST_WEIGHT = 0.25
_PLENTY = 4


def neutral_evidence(
    scorer: Glosser, readings: Mapping[Pair, Reading], policy: Policy
) -> list[Evidence]:
    """For each pair of normalised texts. The model is asked about all of them at once."""
    sentences = [
        (
            NeutralSentence(a, policy.languages, [start for start, _ in reading.a_tokens]),
            NeutralSentence(b, policy.languages, [start for start, _ in reading.b_tokens]),
        )
        for (a, b), reading in readings.items()
    ]
    words = {
        term: (own.text, term.start, term.end)
        for a, b in sentences
        for own in (a, b) * (a.text != b.text)
        for term in words_of(own)
    }
    glosses = dict(zip(words, scorer.gloss([*words.values()]), strict=True))
    alignments = [
        align(a, b, reading, glosses, policy.aliases)
        for (a, b), reading in zip(sentences, readings.values(), strict=True)
    ]
    left_over = [_left_over(alignment) for alignment in alignments]
    vectors = scorer.embed(text if all(pair) else "" for pair in left_over for text in pair)
    cosines = (vectors[0::2] * vectors[1::2]).sum(1).tolist()
    return [
        _evidence(alignment, reading, policy, 1 - cosine if all(left) else 0)
        for alignment, reading, left, cosine in zip(
            alignments, readings.values(), left_over, cosines, strict=True
        )
    ]


def glossed(scorer: Glosser, languages: tuple[str, ...], text: str) -> NeutralSentence:
    """One normalised text, with the terms that it has in any pair."""
    (reading,) = scorer.align([(text, text)])
    sentence = NeutralSentence(text, languages, [start for start, _ in reading.a_tokens])
    words = words_of(sentence)
    glosses = scorer.gloss([(text, term.start, term.end) for term in words])
    take_glosses(sentence, dict(zip(words, glosses, strict=True)))
    return sentence


def judged_neutrally(judge: Judge, found: Sequence[Evidence]) -> list[Evidence]:
    """With what the judge makes of each pair that is still open, read both ways."""
    asked = [as_judged(each) for each in found]
    both_ways = list(dict.fromkeys(each for pair in asked if pair for each in (pair, pair[::-1])))
    inferences = dict(zip(both_ways, judge.judge(both_ways), strict=True))
    return [
        _judged(each, *((inferences[pair], inferences[pair[::-1]]) if pair else [_UNJUDGED] * 2))
        for pair, each in zip(asked, found, strict=True)
    ]


def as_judged(evidence: Evidence) -> Pair | None:
    """The texts for the judge, if it is needed. It can't tell that 20 Uhr is 8 pm, so equal values
    are spelled alike."""
    signals, alignment = evidence.signals, evidence.alignment
    respelled = [m for m in alignment.matches if m.relation.name == "same value"]
    is_near = signals["score"] >= _JUDGED_SCORE or signals["most_covered"] >= _JUDGED_COVER
    if rules_out_same(signals) or is_plain(evidence) or not is_near:
        return None
    return harmonised(alignment, [Finding("", match.a, match.b, 1) for match in respelled])


def _judged(evidence: Evidence, forth: Inference, back: Inference) -> Evidence:
    judgements = {
        "a_entails_b": forth.entailment,
        "b_entails_a": back.entailment,
        "contradiction": (forth.contradiction + back.contradiction) / 2,
    }
    signals = judgement_signals(judgements)
    signals["equivalent"] = fmean(log_odds(each.equivalent or 0) for each in (forth, back))
    return replace(evidence, signals=evidence.signals | signals)


def _best_matches(alignment: NeutralAlignment, side: int) -> dict[Term, tuple[float, float]]:
    """For each word with no copy: its best match among the other's such, in context and alone."""
    own, other = alignment.sides[side]
    spare = [t.index for t in other.terms if t.kind != MARK and not is_copied(alignment, t)]
    in_context, alone = (
        (each.T if side else each)[:, spare].max(1, initial=0)
        for each in (alignment.in_context, alignment.alone)
    )
    return {
        term: (float(in_context[term.index]), float(alone[term.index]))
        for term in own.terms
        if term.kind != MARK and not is_copied(alignment, term)
    }


def _left_over(alignment: NeutralAlignment) -> Pair:
    """Each text's words that match none. Together they may still say one thing."""
    a, b = (
        " ".join(
            own.text[start:end]
            for start, end in own.stretches(
                term
                for term, best in _best_matches(alignment, side).items()
                if sum(best) / 2 < _FOUND
            )
        )
        for side, (own, _) in enumerate(alignment.sides)
    )
    return a, b


def _evidence(
    alignment: NeutralAlignment, reading: Reading, policy: Policy, apart: float
) -> Evidence:
    a, b = alignment.a, alignment.b
    findings = find_conflicts(alignment)
    signals = signals_of(alignment, findings) | {"score": reading.score}
    best = _best_matches(alignment, 0), _best_matches(alignment, 1)
    sides = [_side_signals(alignment, side, best[side]) for side in (0, 1)]
    for name in sides[0]:
        both = [side[name] for side in sides]
        signals |= {f"a_{name}": both[0], f"b_{name}": both[1]}
        signals |= {f"least_{name}": min(both), f"most_{name}": max(both)}
    for name, kinds in OPERATOR_CLASSES.items():
        in_a, in_b = ({t.key for t in own.terms if t.kind in kinds} for own in (a, b))
        signals[f"changed_{name}"] = float(bool(in_a - in_b and in_b - in_a))
        signals[f"added_{name}"] = float(bool(in_a) != bool(in_b))
    vaguer = any(m.relation.name == "similar" and m.a[0].value for m in alignment.matches)
    signals |= {"vaguer": float(vaguer), "left_over_apart": apart}
    # Where most is copied, each word that isn't was changed on purpose.
    copied = signals["least_copied"]
    signals |= {
        "edit_apart": apart * copied,
        "edit_weakest": signals["most_weakest"] * copied,
        "edit_reordering": signals["reordering"] * copied,
        "uneven": abs(signals["a_lacking"] - signals["b_lacking"]),
    }
    edits = [
        (_edit(alignment, side, term), 1 - _weight(own, term) * (1 - sum(found) / 2))
        for side, own in enumerate((a, b))
        for term, found in best[side].items()
    ]
    strays = neutral_strays(a, b, policy.aliases)
    if policy.every_word:
        strays += _changed_words(alignment)
    return Evidence(alignment, findings, strays, edits, signals, likeliest_conflict(alignment))


def _changed_words(alignment: NeutralAlignment) -> Iterator[Stray]:
    """Within a language, those that have neither a copy nor a counterpart with the same gloss."""
    a, b = alignment.a, alignment.b
    if in_two_languages(a.text, b.text, a.languages):
        return  # A translation changes every word, so the model's verdict stands.
    for side, (own, other) in enumerate([(a, b), (b, a)]):
        for term, _ in own.weighted:
            meanings = {other.glosses.get(each, each.key) for each in alignment.partners(term)}
            is_kept = is_copied(alignment, term) or own.glosses.get(term, term.key) in meanings
            if not is_kept:
                yield Stray(term, CHANGED, side)


def _weight(sentence: NeutralSentence, term: Term) -> float:
    return max(sentence.weight(term), _LEAST_WEIGHT)


def _side_signals(
    alignment: NeutralAlignment, side: int, best: Mapping[Term, tuple[float, float]]
) -> dict[str, float]:
    own = (alignment.a, alignment.b)[side]
    weights = np.array([_weight(own, term) for term in best])
    in_context, alone = (1 - np.array([*best.values()]).reshape(-1, 2)).T
    lacking = weights * (in_context + alone) / 2
    words = max(len(words_of(own)), 1)
    return {
        "copied": 1 - len(best) / words,
        "weakest": float(lacking.max(initial=0)),
        "weakest_in_context": float((weights * in_context).max(initial=0)),
        "weakest_alone": float((weights * alone).max(initial=0)),
        "lacking": min(float((lacking**2).sum()), _PLENTY),
        "lacking_share": float(lacking.sum()) / math.sqrt(words),
    }


def _edit(alignment: NeutralAlignment, side: int, term: Term) -> Edit:
    if match := alignment.match_of(term):
        return Edit("", match.a, match.b, ())
    return Edit("", () if side else (term,), (term,) if side else (), ())
