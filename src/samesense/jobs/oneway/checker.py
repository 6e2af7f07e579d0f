"""Setting one claim against its evidence: the step that `support` and `grade` share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from samesense.compare.alignment import Finding
from samesense.compare.comparer import readings_of
from samesense.compare.copying import copying_signals
from samesense.compare.evidence import Evidence, evidence_of
from samesense.compare.likeliest import likeliest_conflict
from samesense.compare.objections import (
    conflicts_in,
    is_about,
    may_take_back,
    rules_out,
    takes_back,
)
from samesense.compare.one_way import (
    found_shares,
    lacking_signals,
    misplaced,
    shipped_heads,
)
from samesense.compare.policy import Policy
from samesense.compare.rewriting import as_policy_sees, harmonised
from samesense.jobs.oneway import MAX_SOURCE_SENTENCES
from samesense.jobs.oneway.source import Found, Source
from samesense.lexicon.confidence import EVEN, FIRM
from samesense.model import Model, load
from samesense.models.inputs import too_long
from samesense.models.protocols import Glosser
from samesense.results import DETAIL, Span
from samesense.text.analysis import OPERATOR_WEIGHT, Sentence, analysed
from samesense.text.language import looks_english
from samesense.text.normalise import normalise
from samesense.text.passages import Passage, passages_of
from samesense.text.sentences import MAX_SENTENCE_CHARACTERS, sentence_spans
from samesense.text.terms import MARK, Term

# From this margin, a name or a value is named as the one that is out of place.
_CLEARLY_MISPLACED = 0.15
# So many sentences like the claim are searched for one that takes it back.
_RIVAL_SENTENCES = 3


class Conflict(NamedTuple):
    kind: str
    in_claim: list[Span]
    in_source: list[Span]
    guessed: bool


@dataclass(frozen=True)
class Examined:
    """A claim, its evidence, and all that is known of them before the judge is asked."""

    place: Passage
    #: The claim as the policy sees it.
    sentence: Sentence
    source: Source
    found: Found
    context: Sequence[Term]
    signals: dict[str, float]
    #: The line of the source that is plainly against the claim, if there is one.
    objection: int | None

    @property
    def cited(self) -> list[int]:
        first = [] if self.objection is None else [self.objection]
        return [*dict.fromkeys(first + self.found.chosen)]


class Checker:
    """Serves one batch of cases, whose sources it keeps."""

    def __init__(
        self, model: Model, policy: Policy, max_sentences: int = MAX_SOURCE_SENTENCES
    ) -> None:
        self.model, self.policy, self._max_sentences = model, model.policy(policy), max_sentences
        self.heads = shipped_heads(model.learned.base_kind)
        self.judge, self.small_judge = model.judge, model.small_judge
        #: Every model's heads were fitted on this one's scores and word vectors.
        self.usual = model if model.name == "default" else _default(model.compute.threads)
        self._aligner, self.embed = self.usual.retriever.scorer, self.usual.retriever.embed
        self.analysed: Callable[[str], Sentence] = analysed
        if isinstance(scorer := model.scorer, Glosser):
            # Imported here, since it needs the multilingual extra.
            from samesense.compare.neutral.evidence import glossed

            self._aligner, self.embed = scorer, scorer.embed
            self.analysed = cache(partial(glossed, scorer, self.policy.languages))
        self._sources: dict[tuple[str, ...], Source] = {}
        self._evidence: dict[tuple[str, str], Evidence] = {}

    def source(self, passages: tuple[str, ...]) -> Source:
        if passages not in self._sources:
            sentences = [passages_of(text) for text in passages]
            if (count := sum(map(len, sentences))) > self._max_sentences:
                raise too_long("The source", self._max_sentences, "sentences", count)
            embed = self.model.retriever.embed
            self._sources[passages] = Source(
                sentences, embed, self.embed, self.policy, self.analysed
            )
        return self._sources[passages]

    def seen(self, text: str) -> str:
        return as_policy_sees(normalise(text), self.policy)

    def asked(self, question: str) -> str:
        """As much of a question's end as a judge can read beside the answer."""
        starts = (start for start, _ in sentence_spans(question))
        start = next((s for s in starts if len(question) - s <= MAX_SENTENCE_CHARACTERS), None)
        return "" if start is None else self.seen(question[start:])

    def can_read(self, text: str) -> bool:
        reads_others = self.model.any_language or self.model.scorer.info.languages != ("en",)
        return reads_others or looks_english(text)

    def is_english(self, *texts: str) -> bool:
        """Whether the heads, which weigh English words, can be trusted with these."""
        stated = self.policy.languages
        if stated and not any(code.startswith("en") for code in stated):
            return False
        return (bool(stated) and not self.policy.neutral) or all(map(looks_english, texts))

    def examine(self, place: Passage, text: str, source: Source, context: str = "") -> Examined:
        """`text` is the claim as the policy sees it, and `context` what it leaves unsaid."""
        found = source.find(self.analysed(text), context)
        closest = self._aligned(source.lines[found.chosen[0]].text, text)
        waived = [f for f in closest.findings if f.kind in self.policy.ignore - {DETAIL}]
        if waived:
            # The judge would count these against the claim, so it is reworded to agree in them.
            line, text = harmonised(closest.alignment, waived)
            source, text = source.with_line(found.chosen[0], line), text or closest.alignment.b.text
            found = source.find(self.analysed(text), context)
            closest = self._aligned(source.lines[found.chosen[0]].text, text)
        claim, evidence = self.analysed(text), [source.lines[at].sentence for at in found.chosen]
        around = [term for term in self.analysed(context).terms if term.is_content]
        wrong = misplaced(claim, evidence, around)
        finding = max((each.strength for each in conflicts_in(closest, self.policy)), default=0)
        signals = lacking_signals(claim, found.in_evidence) | copying_signals(claim, evidence)
        signals |= {
            "misplaced": wrong.margin if wrong else 0,
            "finding": finding,
            "firm": float(finding >= FIRM and is_about(closest)),
        }
        unfound = {
            t.index for (t, _), n in zip(claim.weighted, found.in_evidence, strict=True) if not n
        }
        if rules_out(closest, self.policy, unfound, is_copied=signals["in_order"] == 1):
            objection: int | None = found.chosen[0]
        else:
            objection = None if unfound else self._taking_back(source, found, text)
        return Examined(place, claim, source, found, around, signals, objection)

    def lacking(self, examined: Examined) -> list[Term]:
        """The terms of the claim as it was written that its evidence doesn't have."""
        claim, lines = self.analysed(examined.place.text), examined.source.lines
        shares = found_shares(claim, [lines[at].sentence for at in examined.cited], self.embed)
        kept = examined.sentence.keys
        return [
            term
            for (term, weight), share in zip(claim.weighted, shares.max(0), strict=True)
            if weight >= OPERATOR_WEIGHT and share <= EVEN and term.key in kept
        ]

    def conflicts(self, examined: Examined) -> tuple[int, list[Conflict]]:
        """The line of the source that disagrees, and the words that do."""
        place, cited = examined.place, examined.cited
        lines = [examined.source.lines[at].place for at in cited]
        claim, sentences = self.analysed(place.text), [self.analysed(line.text) for line in lines]
        rank, evidence = 0, self._aligned(lines[0].text, place.text)
        found, guess = conflicts_in(evidence, self.policy), None
        wrong = (
            None
            if examined.objection is not None
            else misplaced(claim, sentences, examined.context)
        )
        if wrong and (wrong.margin >= _CLEARLY_MISPLACED or not found):
            kind = wrong.term.value.kind if wrong.term.value else "name"
            rank = sentences.index(wrong.sentence)
            found = [Finding(kind, (wrong.rival,), (wrong.term,), wrong.margin)]
        elif not found and (guess := evidence.guess or likeliest_conflict(evidence.alignment)):
            found = [guess]
        return cited[rank], [
            Conflict(f.kind, spans_of(place, f.b), spans_of(lines[rank], f.a), f is guess)
            for f in found
            if f.kind not in self.policy.ignore
        ]

    def _aligned(self, sentence: str, claim: str) -> Evidence:
        """By the quickest aligner, since a long source has many sentences to try."""
        if (pair := (sentence, claim)) not in self._evidence:
            (reading,) = readings_of(self._aligner, [pair])
            if isinstance(self._aligner, Glosser):
                from samesense.compare.neutral.evidence import neutral_evidence

                (found,) = neutral_evidence(self._aligner, {pair: reading}, self.policy)
            else:
                found = evidence_of(*pair, reading, self.policy.aliases)
            self._evidence[pair] = found
        return self._evidence[pair]

    def _taking_back(self, source: Source, found: Found, claim: str) -> int | None:
        closest = found.chosen[0]
        after = [at for at in [closest + 1] if source.follows(at)]
        after = [at for at in after if may_take_back(source.lines[at].sentence)]
        others = [at for at in after + found.alike[:_RIVAL_SENTENCES] if at != closest]
        aligned = ((at, self._aligned(source.lines[at].text, claim)) for at in others)
        return next((at for at, each in aligned if takes_back(each, self.policy)), None)


@cache
def _default(threads: int | None) -> Model:
    return load(threads=threads)


def stance(sentence: Sentence) -> bool | None:
    """True if it opens with a yes, and False if with a no."""
    first, after = sentence.at(0), sentence.at(1)
    if first is None or (after and after.kind not in (MARK, "pronoun")):
        return None
    if first.word == "true" or first.lexeme.is_in("assenting"):
        return True
    return False if first.word == "false" or first.lexeme.is_in("dissenting") else None


def says_no_more(sentence: Sentence) -> bool:
    """Whether it is a yes or a no alone, or with small words: "Yes, it does."."""
    return stance(sentence) is not None and not any(t.is_content for t in sentence.terms[1:])


def lacking_spans(place: Passage, sentence: Sentence, terms: Iterable[Term]) -> list[Span]:
    """The stretches of these terms of its sentence, with the small words between them."""
    lacking = {term.index for term in terms}
    runs = groupby(
        sentence.terms, lambda t: t.index in lacking or not (t.kind == MARK or sentence.weight(t))
    )
    ends = ([t for t in run if t.index in lacking] for joined, run in runs if joined)
    return [place.span(run[0].start, run[-1].end) for run in ends if run]


def spans_of(place: Passage, terms: Iterable[Term]) -> list[Span]:
    return [place.span(*stretch) for stretch in analysed(place.text).stretches(terms)]
