"""The bidirectional GRU, with the output network of Tai et al. 2015 (section 2.3)."""

import numpy as np
from scipy.special import expit, softmax

from samesense.papers.samsung.word_space import Arrays, Floats, unit

# Tai's classes run from 1 to 5; STS also has 0.
CLASSES = np.arange(6, dtype=np.float32)


class BiGru:
    """The arrays are those of training's PyTorch module, under their names there."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays

    def encode(self, vectors: Floats) -> Floats:
        """The final forward state, then the final backward one, scaled together to length 1."""
        return unit(np.concatenate([self._run(vectors, ""), self._run(vectors[::-1], "_reverse")]))

    def probabilities(self, a: Floats, b: Floats) -> Floats:
        """q = softmax(V·sigmoid(W·[a ⊙ b; |a − b|] + c) + d), over the scores 0 to 5."""
        x, y, w = self.encode(a), self.encode(b), self.arrays
        hidden = expit(w["hidden.weight"] @ np.concatenate([x * y, abs(x - y)]) + w["hidden.bias"])
        return np.asarray(softmax(w["output.weight"] @ hidden + w["output.bias"]))

    def score(self, a: Floats, b: Floats) -> float:
        return float(self.probabilities(a, b) @ CLASSES)

    def _run(self, vectors: Floats, direction: str) -> Floats:
        from_input, from_state, input_bias, state_bias = (
            self.arrays[f"gru.{name}_l0{direction}"]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        state = np.zeros(from_state.shape[1], dtype=np.float32)
        for x in (vectors @ from_input.T + input_bias).reshape(len(vectors), 3, -1):
            h = (from_state @ state + state_bias).reshape(3, -1)
            reset, update = expit(x[:2] + h[:2])
            state = update * state + (1 - update) * np.tanh(x[2] + reset * h[2])
        return state
