"""The recursive autoencoder's encoder: the SDT-RNN of Socher et al. 2014 (section 2.1)."""

import numpy as np

from samesense.papers.common.syntax import NO_HEAD
from samesense.papers.samsung.trees import Subtrees, Tree
from samesense.papers.samsung.word_space import Arrays, Floats, unit

# Subtrees are compared at this length. Distances then lie within the paper's range of 0 to 10, and
# unrelated words, at right angles, fall just inside equation 8's cap of 5.
RADIUS = 3.5


class Encoder:
    """Matrices multiply row vectors from the right."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._word = arrays["word"]
        self._relation = dict(zip(arrays["labels"].tolist(), arrays["relations"], strict=True))

    def states(self, tree: Tree, vectors: Floats) -> Floats:
        """hᵢ = tanh((W_v·xᵢ + Σⱼ ℓ(j)·W_rel(i,j)·hⱼ) / ℓ(i)), over the children j of i."""
        sums = vectors @ self._word
        states = np.empty_like(sums)
        for node in reversed(tree.level_order):
            state = states[node] = np.tanh(sums[node] / tree.sizes[node])
            if tree.parents[node] != NO_HEAD:
                # A relation that training never saw keeps its initial matrix, the identity.
                matrix = self._relation.get(tree.relations[node])
                sums[tree.parents[node]] += tree.sizes[node] * (
                    state if matrix is None else state @ matrix
                )
        return states

    def points(self, tree: Tree, vectors: Floats, subtrees: Subtrees) -> Floats:
        """Where each subtree lies."""
        alone = np.tanh(vectors[subtrees.heads] @ self._word)
        phrases = self.states(tree, vectors)[subtrees.heads]
        return np.float32(RADIUS) * unit(np.where(subtrees.is_word[:, None], alone, phrases))
