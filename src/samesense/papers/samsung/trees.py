"""A sentence's dependency tree, and the subtrees that index its distance matrix (2.1.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from samesense.lexicon.lazy import lazy
from samesense.papers.common.syntax import NO_HEAD, Parse, Token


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
