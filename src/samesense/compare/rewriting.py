"""Rewording texts so that they agree in what a policy overlooks."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from samesense.compare.alignment import Alignment, Finding
from samesense.compare.phrases import alias_runs
from samesense.compare.policy import Policy
from samesense.lexicon.confidence import LIKELY
from samesense.models.inputs import Pair
from samesense.text.analysis import Sentence
from samesense.text.normalise import normalise

#: The start, the end, and what takes their place.
_Edit = tuple[int, int, str]


def harmonised(alignment: Alignment, waived: Sequence[Finding]) -> Pair:
    """The two texts with b's side of each difference reworded as a has it."""
    a, b = alignment.a, alignment.b
    edits_a: list[_Edit] = []
    edits_b: list[_Edit] = []
    for finding in waived:
        in_a, in_b = a.stretches(finding.a), b.stretches(finding.b)
        if not (in_a and in_b):
            # A lone "not" is simply dropped.
            for edits, terms in ((edits_a, finding.a), (edits_b, finding.b)):
                edits += [(term.start, term.end, "") for term in terms]
            continue
        if len(in_a) != len(in_b):
            in_a, in_b = [(in_a[0][0], in_a[-1][1])], [(in_b[0][0], in_b[-1][1])]
        edits_b += [(*old, a.text[slice(*new)]) for old, new in zip(in_b, in_a, strict=True)]
    return normalise(_edited(a.text, edits_a)), normalise(_edited(b.text, edits_b))


def as_policy_sees(text: str, policy: Policy) -> str:
    """A normalised text with one spelling for each alias, and no ignored value or name."""
    return _rewritten(text, policy) or text if policy.aliases or policy.ignore else text


@lru_cache(1 << 16)
def _rewritten(text: str, policy: Policy) -> str:
    if policy.neutral:
        from samesense.text.neutral import NeutralSentence

        neutral = NeutralSentence(text, policy.languages, range(len(text)))
        runs = [(run, group) for group in policy.aliases for run in neutral.alias_runs(group)]
        sentence: Sentence = neutral
    else:
        sentence = Sentence(text)
        runs = [(list(run), g) for g in policy.aliases for run in alias_runs(sentence, g)]
    edits = [(run[0].start, run[-1].end, " ".join(group[0])) for run, group in runs]
    edits += [
        (term.start, term.end, "")
        for term in sentence.terms
        if (term.value and term.value.kind in policy.ignore)
        or ("name" in policy.ignore and sentence.name_evidence(term) >= LIKELY)
    ]
    return " ".join(_edited(text, edits).split())


def _edited(text: str, edits: Iterable[_Edit]) -> str:
    """Of edits that overlap, the one that starts last is made."""
    untouched = len(text)
    for start, end, replacement in sorted(edits, reverse=True):
        if end <= untouched:
            text, untouched = text[:start] + replacement + text[end:], start
    return text
