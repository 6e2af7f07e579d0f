"""A sentence, its dependency tree and a pair of sentences, each analysed once for all modules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from samesense.lexicon.lazy import lazy
from samesense.models.inputs import Pair
from samesense.papers.common import aligner
from samesense.papers.common.parsing import parse_many
from samesense.papers.common.syntax import NO_HEAD, Parse, Token
from samesense.papers.common.words import frequency
from samesense.papers.samsung.word_space import Floats, WordSpace
from samesense.text.values import unify

_NEGATIONS = frozenset(
    ["not", "n't", "nt", "no", "never", "none", "nobody", "nothing", "nowhere", "neither", "nor"]
)


@dataclass(frozen=True)
class Subtrees:
    """One entry for each subtree, shallowest first. Words are its leaves, of depth 0."""

    heads: NDArray[np.intp]
    is_word: NDArray[np.bool_]
    # [subtree, content word]: 1 / the word's depth in it, or 0 if it lies outside.
    shares: NDArray[np.float32]


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered in sentence order. Exactly one has the parent NO_HEAD."""

    parents: tuple[int, ...]
    relations: tuple[str, ...]

    @classmethod
    def of(cls, parse: Parse, words: Sequence[Token]) -> Self:
        """The tree over some of the tokens. Later sentences hang from the first one's root."""
        node_of = {word.index: node for node, word in enumerate(words)}

        def parent(word: Token) -> int:
            head = word.head
            while head != NO_HEAD and head not in node_of:
                head = parse.tokens[head].head
            return node_of.get(head, NO_HEAD)

        parents = [parent(word) for word in words]
        root = parents.index(NO_HEAD)
        joined = (root if p == NO_HEAD and node != root else p for node, p in enumerate(parents))
        return cls(tuple(joined), tuple(word.label for word in words))

    @lazy
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents):
            if parent != NO_HEAD:
                children[parent].append(node)
        return children

    @lazy
    def level_order(self) -> list[int]:
        order = [self.parents.index(NO_HEAD)]
        for node in order:
            order.extend(self.children[node])
        return order

    @lazy
    def heights(self) -> list[int]:
        heights = [0] * len(self.parents)
        for node in reversed(self.level_order):
            heights[node] = max((heights[child] + 1 for child in self.children[node]), default=0)
        return heights

    @lazy
    def sizes(self) -> list[int]:
        """ℓ: the words in each node's subtree."""
        sizes = [1] * len(self.parents)
        for node in reversed(self.level_order):
            sizes[node] += sum(sizes[child] for child in self.children[node])
        return sizes

    def subtrees(self, content: Sequence[int]) -> Subtrees:
        """In level order, then sorted by depth, without leaves that aren't `content`.

        A head word is also a leaf of its own phrase, or verbs would never be compared alone.
        The last subtree is the whole tree.
        """
        words = [node for node in self.level_order if node in content]
        phrases = [node for node in self.level_order if self.children[node]]
        phrases.sort(key=self.heights.__getitem__)
        row_of = {node: row for row, node in enumerate(phrases, len(words))}
        shares = np.zeros((len(words) + len(phrases), len(content)), dtype=np.float32)
        for column, word in enumerate(content):
            shares[words.index(word), column] = 1
            node, depth = word, 0
            while node != NO_HEAD:
                if node in row_of:
                    # A head and its direct children both have depth 1.
                    shares[row_of[node], column] = 1 / max(depth, 1)
                node, depth = self.parents[node], depth + 1
        return Subtrees(np.array(words + phrases), np.arange(len(shares)) < len(words), shares)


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
    def frequencies(self) -> Floats:
        return np.array([frequency(word) for word in self.lowered], dtype=np.float32)

    @property
    def weights(self) -> Floats:
        assert self._space is not None, "only trained models weight words"
        return self._space.weights(self.frequencies)

    @property
    def directions(self) -> Floats:
        assert self._space is not None, "only trained models have word vectors"
        return self._space.directions(self.words)

    @property
    def vectors(self) -> Floats:
        """What the networks read: one row for each of `words`."""
        return self.directions * self.weights[:, None]

    @lazy
    def negations(self) -> list[Token]:
        # "No. 1" negates nothing.
        return [
            word
            for word in self.words
            if (word.text.lower() in _NEGATIONS and not word.tag.startswith("NN"))
            or word.lemma in ("none", "nobody", "nothing")
        ]

    @property
    def is_negated(self) -> bool:
        return bool(self.negations)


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
