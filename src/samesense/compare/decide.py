"""The one place where numbers and findings become a verdict, for pairs and for every job."""

from collections.abc import Sequence
from dataclasses import dataclass

from samesense.compare.alignment import Finding
from samesense.compare.corrections import corrections
from samesense.compare.evidence import Evidence, VerdictModel, exchanged, is_plain, rules_out_same
from samesense.compare.forms import barring
from samesense.compare.likeliest import likeliest_conflict
from samesense.compare.policy import Policy
from samesense.compare.wording import Change, change_between
from samesense.lexicon.confidence import EVEN, NOTABLE
from samesense.results import DETAIL, Verdict

# Unequal values are a conflict, whatever the model thinks, once no more than this many words'
# worth is otherwise unexplained, and this share of either text is found in the other.
_SAME_SUBJECT, _SUBJECT_COVERED = 0.35, 0.4
# With details ignored, texts that share this much and substitute nothing are the same.
_MOSTLY_SHARED = 0.6
# Texts in which no sentence has a counterpart are related from this score.
_RELATED_SCORE = 1.5
# Records are the same from this probability: a wrong match costs more than a review does.
_RECORDS_SAME = 0.6
#: And from this one they are worth a person's look.
RECORDS_RELATED = 0.25


@dataclass(frozen=True)
class Sentences:
    """Two sentences that were read as one pair."""

    evidence: Evidence
    verdicts: VerdictModel
    #: The pair again, reworded to agree in all that the policy overlooks.
    harmonised: Evidence | None = None
    #: The conflicts that this rewording left alone.
    standing: Sequence[Finding] = ()
    #: If one of the two already has a better counterpart, the side of the other: 0 or 1.
    extra_side: int | None = None


@dataclass(frozen=True)
class Parts:
    """Two paragraphs, documents or rows, with the verdicts on their sentences or columns."""

    verdicts: Sequence[Verdict]
    #: Whether each has sentences with no counterpart.
    only_a: bool = False
    only_b: bool = False
    #: Whether something in them is blank, or in a language that can't be judged.
    unreadable: bool = False
    #: Whether the two, taken whole, differ in a way that rules out "same".
    ruled_out: bool = False
    score: float = 0


@dataclass(frozen=True)
class Records:
    """Two rows of names, addresses or products, which may name one thing."""

    probability: float
    #: Whether they have values that one thing can't both have, such as two sizes.
    in_conflict: bool
    #: Whether form explains all that differs, or None to let the probability decide.
    accounted_for: bool | None = None


@dataclass(frozen=True)
class OneWay:
    """A claim against its source, which may say more, or a reference against an answer."""

    #: The chances that it follows, and that if it doesn't, the source says otherwise.
    follows: float
    contradicted: float
    #: The share of its content that the source has.
    covered: float


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    conflicts: Sequence[Finding] = ()
    #: The chance that two sentences mean the same, to set against the threshold.
    same: float = 0


def decide(subject: Sentences | Parts | Records | OneWay, policy: Policy) -> Ruling:
    if isinstance(subject, OneWay):
        same = subject.follows
        if DETAIL in policy.ignore and subject.covered >= _MOSTLY_SHARED:
            same = max(same, 1 - subject.contradicted)
        otherwise: Verdict = "conflict" if subject.contradicted >= EVEN else "related"
        return Ruling("same" if same >= EVEN else otherwise, same=same)

    if isinstance(subject, Records):
        if subject.in_conflict:
            return Ruling("conflict")
        if subject.probability < RECORDS_RELATED:
            return Ruling("unrelated")
        is_likely = subject.accounted_for is None and subject.probability >= _RECORDS_SAME
        return Ruling("same" if is_likely or subject.accounted_for else "related")

    if isinstance(subject, Parts):
        verdicts = set(subject.verdicts)
        says_more = subject.only_a or subject.only_b
        if "conflict" in verdicts:
            return Ruling("conflict")
        if subject.unreadable or "unknown" in verdicts:
            return Ruling("unknown")
        if "unrelated" in verdicts or not (verdicts or subject.score >= _RELATED_SCORE):
            return Ruling("unrelated")
        falls_short = subject.ruled_out or (says_more and DETAIL not in policy.ignore)
        return Ruling("same" if verdicts == {"same"} and not falls_short else "related")

    evidence, model = subject.harmonised or subject.evidence, subject.verdicts
    possible = not (barring(evidence.strays, policy) or rules_out_same(evidence.signals))
    texts = evidence.alignment.a.text, evidence.alignment.b.text
    possible = possible and not changes_words(*texts, policy)
    same = _chance_of_same(evidence, model) if possible else 0
    if same >= model.threshold:
        return Ruling("same", same=same)
    if subject.extra_side is not None:
        # It neither repeats the other nor, perhaps, corrects it. Then it stands alone.
        found = corrections(subject.evidence, subject.extra_side)
        found = [finding for finding in found if finding.kind not in policy.ignore]
        return Ruling("conflict" if found else "unrelated", found)
    # A document's sentence has one counterpart, so a value that differs there has been changed.
    certain = _is_surely_in_conflict(evidence) or bool(
        policy.every_word
        and evidence.signals["exact"]
        and evidence.signals["score"] >= _RELATED_SCORE
    )
    if not certain and model.chance("unrelated", evidence.signals) >= EVEN:
        return Ruling("unrelated", same=same)
    conflicts: Sequence[Finding] = _conflicts(evidence, model, certain)
    if conflicts := (subject.standing if conflicts and subject.harmonised else conflicts):
        return Ruling("conflict", conflicts, same)
    if possible and _only_says_more(subject, policy):
        return Ruling("same", same=1)
    return Ruling("related", same=same)


def changes_words(a: str, b: str, policy: Policy) -> bool:
    """Whether two normalised texts differ in more than the policy for documents allows."""
    allowed = Change.EXTENT if DETAIL in policy.ignore else Change.WORDING
    return policy.by_english_wording and change_between(a, b, policy.aliases) > allowed


def accepts(policy: Policy, verdict: Verdict, score: float, *, ruled_out: bool) -> bool:
    """Whether a job takes a pair: by its verdict, or by its score if the policy allows that."""
    if policy.min_score is None or verdict not in ("related", "unrelated"):
        return verdict == "same"
    return score >= policy.min_score and not ruled_out


def _chance_of_same(evidence: Evidence, model: VerdictModel) -> float:
    if is_plain(evidence):
        return 1
    return model.chance("same", evidence.signals) if evidence.alignment.matches else 0


def _is_surely_in_conflict(evidence: Evidence) -> bool:
    signals = evidence.signals
    if signals["firm"] and signals["most_unexplained"] < _SAME_SUBJECT:
        return True
    otherwise_alike = signals["least_unexplained"] < _SAME_SUBJECT
    return (
        bool(signals["exact"]) and otherwise_alike and signals["most_covered"] >= _SUBJECT_COVERED
    )


def _conflicts(evidence: Evidence, model: VerdictModel, certain: bool) -> list[Finding]:
    signals = evidence.signals
    found = [finding for finding in evidence.findings if finding.kind != DETAIL]
    doubt_is_the_date = signals["ambiguous"] and not found
    if not certain and (doubt_is_the_date or model.chance("conflict", signals) < EVEN):
        return []
    if not found and not signals[DETAIL]:
        guess = evidence.guess or likeliest_conflict(evidence.alignment)
        return [guess] if guess else []
    return found[:1] + [each for each in found[1:] if each.strength >= NOTABLE]


def _only_says_more(subject: Sentences, policy: Policy) -> bool:
    """Whether one text holds all that the other does, and the policy lets it say more."""
    if DETAIL not in policy.ignore:
        return False
    evidence, model = subject.harmonised or subject.evidence, subject.verdicts
    signals = subject.evidence.signals
    contains = [
        model.chance("contains", each) * bool(evidence.alignment.matches)
        for each in (evidence.signals, exchanged(evidence.signals))
    ]
    replaced = signals["substitutions"] or any(e.a and e.b and p < EVEN for e, p in evidence.edits)
    plain = not (subject.evidence.findings or replaced)
    return max(contains) >= EVEN or (plain and signals["least_covered"] >= _MOSTLY_SHARED)
