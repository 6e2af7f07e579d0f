"""A sentence, and a pair of them, analysed once for all the modules that read it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samesense.lexicon.lazy import lazy
from samesense.models.inputs import Pair
from samesense.papers.common import aligner
from samesense.papers.common.parsing import parse_many
from samesense.papers.common.syntax import Parse, Token
from samesense.papers.samsung.trees import Tree
from samesense.papers.samsung.word_space import Floats, WordSpace, word_weight
from samesense.text.values import unify

_NEGATIONS = frozenset(
    ["not", "n't", "nt", "no", "never", "none", "nobody", "nothing", "nowhere", "neither", "nor"]
)


class Sentence:
    def __init__(self, parse: Parse, space: WordSpace | None) -> None:
        self.parse = parse
        self._space = space
        # Its tokens without punctuation, unless it has nothing else.
        self.words = [t for t in parse.tokens if not aligner.is_punctuation(t)] or [*parse.tokens]
        self.lowered = [word.text.lower() for word in self.words]

    @lazy
    def content(self) -> list[int]:
        """Which of `words` aren't stop words; all of them if they all are."""
        places = [place for place, word in enumerate(self.words) if aligner.is_content(word)]
        return places or list(range(len(self.words)))

    @lazy
    def content_words(self) -> list[Token]:
        return [self.words[place] for place in self.content]

    @lazy
    def tree(self) -> Tree:
        return Tree.of(self.parse, self.words)

    @lazy
    def weights(self) -> Floats:
        return np.array([word_weight(word) for word in self.lowered], dtype=np.float32)

    @property
    def directions(self) -> Floats:
        assert self._space is not None, "only trained models have word vectors"
        return self._space.directions(self.lowered)

    @property
    def vectors(self) -> Floats:
        """What the networks read: one row for each of `words`."""
        return self.directions * self.weights[:, None]

    @lazy
    def is_negated(self) -> bool:
        # "No. 1" negates nothing.
        return any(
            (word.text.lower() in _NEGATIONS and not word.tag.startswith("NN"))
            or word.lemma in ("none", "nobody", "nothing")
            for word in self.words
        )


@dataclass(frozen=True)
class Comparison:
    a: Sentence
    b: Sentence
    paraphrases: aligner.Paraphrases

    @lazy
    def links(self) -> aligner.Links:
        return aligner.align(self.a.parse, self.b.parse, self.paraphrases)

    @lazy
    def aligned_share(self) -> float:
        """The basic aligner's score (section 2.2), from 0 to 1."""
        return aligner.aligned_share(self.a.parse, self.b.parse, self.links)


@dataclass(frozen=True)
class Reader:
    paraphrases: aligner.Paraphrases
    space: WordSpace | None
    # Section 4's future work: numbers, dates and units are first brought to one form.
    unify_values: bool

    def sentences(self, texts: Sequence[str]) -> list[Sentence]:
        distinct = list(dict.fromkeys(texts))
        parses = parse_many(map(unify, distinct) if self.unify_values else distinct)
        read = {t: Sentence(parse, self.space) for t, parse in zip(distinct, parses, strict=True)}
        return [read[text] for text in texts]

    def compare(self, pairs: Sequence[Pair]) -> list[Comparison]:
        read = self.sentences([text for pair in pairs for text in pair])
        both = zip(read[::2], read[1::2], strict=True)
        return [Comparison(a, b, self.paraphrases) for a, b in both]
