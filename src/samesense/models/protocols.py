"""What a model offers: numbers, never a verdict. Any object with the right members will do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from samesense.text.sentences import MAX_SENTENCE_CHARACTERS

TOP_SCORE = 5.0
#: Scores are repeatable to this many places.
DECIMALS = 4


@dataclass(frozen=True)
class ModelInfo:
    """What a scorer declares about itself.

    Attributes:
        source: Where its weights come from.
        languages: The ISO 639-1 codes of the languages that it reads.
        max_characters: Its longest input. Longer texts reach it sentence by sentence.
        symmetric: Whether the order of the two texts makes no difference.
        identical_is_five: Whether a text scores exactly 5 against itself.
        revision: Part of the fingerprint. Change it whenever scores may change.
        batch_pairs: How many pairs it likes to be given at once.
    """

    source: str
    languages: tuple[str, ...] = ("en",)
    max_characters: int = MAX_SENTENCE_CHARACTERS
    symmetric: bool = True
    identical_is_five: bool = True
    revision: str = ""
    batch_pairs: int = 256


@dataclass(frozen=True)
class Reading:
    """What an `Aligner` saw in one pair.

    Attributes:
        score: As `Scorer.score` gives it.
        a_tokens: The (start, end) in the first text of each of the model's own tokens.
        b_tokens: The same for the second text.
        similarity: A row for each of `a_tokens`, a column for each of `b_tokens`; 1 at best.
        linked: Whether the links are already chosen: they are the non-zero cells.
        judgements: As `Entailer.entail` gives them, if the same pass made them.
    """

    score: float
    a_tokens: Sequence[tuple[int, int]]
    b_tokens: Sequence[tuple[int, int]]
    similarity: NDArray[np.float32]
    linked: bool = False
    judgements: Mapping[str, float] = field(default_factory=dict)


@runtime_checkable
class Scorer(Protocol):
    """All that a model must be. Its texts are normalised, not blank, and within its limit."""

    info: ModelInfo

    def score(self, pairs: Sequence[tuple[str, str]]) -> Iterable[float]:
        """For each pair, from 0 (unrelated) to 5 (the same meaning). Clipping is done for you."""


@runtime_checkable
class Aligner(Protocol):
    """A scorer that can say which tokens are counterparts. Otherwise the lexicon alone does."""

    def align(self, pairs: Sequence[tuple[str, str]]) -> Iterable[Reading]:
        """For each pair, the score and the token similarities behind it."""


@runtime_checkable
class DeferringAligner(Protocol):
    """An aligner that reads one pair at a time, outside the interpreter's lock."""

    def align_later(self, pairs: Sequence[tuple[str, str]]) -> Iterable[Callable[[], Reading]]:
        """For each pair, a function that gives its whole reading. Any thread may call it."""


@runtime_checkable
class Entailer(Protocol):
    """A scorer that judges what follows from what."""

    def entail(self, pairs: Sequence[tuple[str, str]]) -> Iterable[Mapping[str, float]]:
        """For each pair, the chances of `a_entails_b`, `b_entails_a`, `equivalent` (both at once)
        and `contradiction`."""


@runtime_checkable
class Embedder(Protocol):
    """A scorer with a vector for each text, by which the jobs then find their candidates."""

    def embed(self, texts: Iterable[str]) -> NDArray[np.float32]:
        """One row of unit length for each text of any length; zeros for a blank."""


@runtime_checkable
class Featurizer(Protocol):
    """A scorer that shows what its score is made of."""

    def features(self, a: str, b: str) -> dict[str, float]:
        """The named signals behind the score."""


@dataclass(frozen=True)
class Inference:
    """What a `Judge` makes of a premise and a claim. Each is a chance, or None if it can't tell.

    Attributes:
        entailment: That the claim follows from the premise.
        contradiction: That the premise shows it false.
        equivalent: That either can stand in for the other.
        correct: For a pair made by `answer_pair`, that a teacher would accept the answer.
    """

    entailment: float
    contradiction: float
    equivalent: float | None = None
    correct: float | None = None


@runtime_checkable
class Judge(Protocol):
    """A scorer that can also read a pair slowly and one way, for `support` and `grade`."""

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Iterable[Inference]:
        """For each (premise, claim). A premise may have several sentences."""


def answer_pair(question: str | None, reference: str, answer: str) -> tuple[str, str]:
    """The premise and claim by which a judge reads an answer, in training and in use alike."""
    asked = f"Question: {question} " if question else ""
    return f"{asked}Answer: {answer}", f"Answer: {reference}"


@dataclass(frozen=True)
class Gloss:
    """What a word of any language means, in English."""

    #: The word of grammar that it works as where it stands, such as "not" or "before", or "".
    small_word: str = ""
    is_name: bool = False
    #: For any other word, if it means something alone: its vector, the nearest word and its cosine.
    vector: NDArray[np.float32] | None = None
    nearest: str = ""
    nearness: float = 0


@runtime_checkable
class Glosser(Aligner, Embedder, Judge, Protocol):
    """A scorer whose pairs are compared with no English rules, and so in any of its languages."""

    def gloss(self, words: Sequence[tuple[str, int, int]]) -> Iterable[Gloss]:
        """For each word, given as a text with its start and end there."""
