"""Finding the few sentences of a source that bear on a claim."""

import copy
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from samesense.compare.one_way import Embed, Floats, found_shares
from samesense.compare.policy import Policy
from samesense.compare.rewriting import as_policy_sees
from samesense.lexicon.lazy import lazy
from samesense.retrieve.rare_words import RareWords, keys_of
from samesense.text.analysis import Sentence
from samesense.text.passages import Passage

# The judge was trained on premises of this size, and its time grows with them.
PREMISE_SENTENCES, PREMISE_CHARACTERS = 4, 520

# So many sentences are read word by word for their vectors, and half as many for rare words.
_SHORTLIST = 8
# In full words' worth: what a further sentence must add.
_LEAST_GAIN = 0.3
# A sentence is worth this much for the words that an earlier one had too: they tie it to the claim.
_REPEATED = 0.15
# And this much, at most, for a meaning that is near the claim's.
_NEARNESS = 1.5
# A word in these first few that points back makes the sentence before part of the evidence.
_OPENING = 3
_POINTING_BACK = frozenset("he she it they his her its their this that".split())
# A line of up to so many words' worth, such as "$20 a month", means little without the one above.
_FRAGMENT = 3
# In full words' worth.
_A_WORD_OR_SO = 1.5


class Line(NamedTuple):
    """A sentence of a source."""

    #: Which of the source's passages it is in.
    passage: int
    place: Passage
    #: Normalised, with one spelling for each alias, and nothing that is to be ignored.
    text: str
    analysed: Callable[[str], Sentence]

    @property
    def sentence(self) -> Sentence:
        return self.analysed(self.text)


class Found(NamedTuple):
    #: The evidence, the closest first, by its places in `Source.lines`.
    chosen: list[int]
    #: Those that have all of the claim but for a word or so.
    alike: list[int]
    #: How much of each of the claim's weighted terms is in the evidence, and in all that was read.
    in_evidence: Floats
    anywhere: Floats


class Source:
    def __init__(
        self,
        passages: Sequence[Sequence[Passage]],
        embed: Embed,
        embed_words: Embed,
        policy: Policy,
        analysed: Callable[[str], Sentence],
    ) -> None:
        """`passages` has the sentences of each passage."""
        self._embed, self._embed_words, self._analysed = embed, embed_words, analysed
        self.lines = [
            Line(number, place, as_policy_sees(place.text, policy), analysed)
            for number, places in enumerate(passages)
            for place in places
            if place.text
        ]

    def find(self, claim: Sentence, context: str = "") -> Found:
        """Add the sentence with most of what is still missing, for as long as there is room.

        `context` is what the claim speaks of without saying so.
        """
        wanted = self._analysed(f"{claim.text} {context}") if context else claim
        nearness = self._vectors @ self._embed([wanted.text])[0]
        by_words = self._rare_words.sharing(keys_of(wanted.text))[: _SHORTLIST // 2].tolist()
        read = [
            *dict.fromkeys([*np.argsort(-nearness, kind="stable")[:_SHORTLIST].tolist(), *by_words])
        ]
        before = {at: [at - 1] if self._leans_on_previous(at) else [] for at in read}
        read = [*dict.fromkeys([*read, *(each for at in read for each in before[at])])]
        shares = found_shares(wanted, [self.lines[at].sentence for at in read], self._embed_words)
        # A word that many of these sentences have doesn't tell them apart.
        weights = np.array([w for _, w in wanted.weighted]) / np.maximum(shares.sum(0), 1) ** 0.25
        worth = _REPEATED * shares @ weights + _NEARNESS * nearness[read]

        chosen: list[int] = []
        room = PREMISE_CHARACTERS
        covered = np.zeros(len(weights))
        while len(chosen) < PREMISE_SENTENCES:
            gains = np.maximum(shares - covered, 0) @ weights
            rows = [
                row
                for row, at in enumerate(read)
                if not chosen or (gains[row] >= _LEAST_GAIN and len(self.lines[at].text) <= room)
            ]
            if not rows:
                break
            best = read[max(rows, key=lambda row: gains[row] + worth[row])]
            for at in [best, *before.get(best, [])][: PREMISE_SENTENCES - len(chosen)]:
                if at not in chosen and (not chosen or len(self.lines[at].text) <= room):
                    chosen.append(at)
                    room -= len(self.lines[at].text)
                    covered = np.maximum(covered, shares[read.index(at)])
        if context:
            shares = found_shares(
                claim, [self.lines[at].sentence for at in read], self._embed_words
            )
        in_evidence = shares[[read.index(at) for at in chosen]].max(0)
        lacking = (1 - shares) @ [weight for _, weight in claim.weighted]
        alike = [at for at, amount in zip(read, lacking, strict=True) if amount <= _A_WORD_OR_SO]
        return Found(chosen, alike, in_evidence, shares.max(0))

    def with_line(self, at: int, text: str) -> "Source":
        """A copy in which one line is reworded. It is still found by its old words."""
        other = copy.copy(self)
        other.lines = [*self.lines]
        other.lines[at] = self.lines[at]._replace(text=text or self.lines[at].text)
        return other

    def read_with(
        self,
        chosen: Sequence[int],
    ) -> str:
        """A short source whole, and of a longer one these sentences."""
        room = PREMISE_CHARACTERS
        is_short = sum(len(line.text) for line in self.lines[:room]) <= room
        return self.premise(range(len(self.lines)) if is_short else chosen)

    def premise(self, chosen: Sequence[int]) -> str:
        """In the source's order, each with a stop, so that no heading runs into a sentence."""
        texts = (self.lines[at].text for at in sorted(chosen))
        return " ".join(text + "." * text[-1].isalnum() for text in texts)

    def follows(self, at: int) -> bool:
        """Whether there is such a line, and the one before it is of the same passage."""
        return 0 < at < len(self.lines) and self.lines[at - 1].passage == self.lines[at].passage

    def _leans_on_previous(self, at: int) -> bool:
        sentence = self.lines[at].sentence
        is_fragment = sum(weight for _, weight in sentence.weighted) <= _FRAGMENT
        return self.follows(at) and (is_fragment or opens_with_pronoun(sentence))

    @lazy
    def _vectors(self) -> Floats:
        return self._embed(line.text for line in self.lines).astype(float)

    @lazy
    def _rare_words(self) -> RareWords:
        index = RareWords()
        # All of a short source is read anyway.
        index.add(keys_of(line.text) for line in self.lines if len(self.lines) > _SHORTLIST)
        return index


def opens_with_pronoun(sentence: Sentence) -> bool:
    return any(term.key in _POINTING_BACK for term in sentence.terms[:_OPENING])
