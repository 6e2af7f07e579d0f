"""The alignment network: word vectors in, a score and four judgements out.

It is written once for NumPy, which runs it, and PyTorch, which trains it; `xp` is either module.
Every product is one matrix per text, so no pair's result depends on the others in its batch.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

#: Besides its vector, a word has this many learned numbers, which can mark a negation or a name.
TRAITS = 16
WORD_WIDTH = 32
HEAD_WIDTH = 64

JUDGEMENTS = ("equivalent", "contradiction", "a_entails_b", "b_entails_a")
#: For each text, against the other.
SIGNALS = ("cosine", "leftover_cosine", "coverage", "copied", "weight_share", "length")
_WORD_SIGNALS = 14

#: Each layer's inputs and outputs. A layer has a "<name>_weight" and a "<name>_bias".
LAYERS = {
    "word": (_WORD_SIGNALS + 3 * TRAITS, WORD_WIDTH),
    "phrase": (3 * WORD_WIDTH, WORD_WIDTH),
    "pair": (2 * (3 * WORD_WIDTH + len(SIGNALS)), HEAD_WIDTH),
    "head": (HEAD_WIDTH, HEAD_WIDTH),
    "out": (HEAD_WIDTH, 4),
}

_TINY = 1e-6
# How sharply a word attends to its likeliest counterpart, and how much like neighbours count.
_SHARPNESS, _CONTEXT = 14.0, 0.2


class Outputs(NamedTuple):
    score: Any  # (pairs,), not clipped
    logits: Any  # (pairs, JUDGEMENTS)
    signals: Any  # (2, pairs, SIGNALS)
    similarity: Any  # (pairs, words of a, words of b)
    context: Any  # The same, for the words' neighbours.
    sums: Any  # (2, pairs, dimensions): each text's embedding, before scaling.


def compare(xp: Any, weights: Mapping[str, Any], vectors: Any, sizes: Any, traits: Any) -> Outputs:
    """The inputs are (2, pairs, words, ...), and each text ends in at least one word of zeros.

    `sizes` are the lengths of the vectors, which say how much each word matters.
    """

    def layer(name: str, *inputs: Any) -> Any:
        joined = xp.concatenate(inputs, -1) if len(inputs) > 1 else inputs[0]
        return joined @ weights[f"{name}_weight"] + weights[f"{name}_bias"]

    def other(each: Any) -> Any:
        return each[::-1] if xp is np else each.flip(0)

    present, sizes = xp.sign(sizes), sizes + _TINY
    first, second = vectors
    cosines = (first @ second.swapaxes(1, 2)) / (sizes[0, :, :, None] * sizes[1, :, None])
    # With the padding as a word, two first words share a neighbour, and so do two last words.
    padded = cosines + (1 - present[0, :, :, None]) * (1 - present[1, :, None])
    before, after = xp.roll(padded, (1, 1), (1, 2)), xp.roll(padded, (-1, -1), (1, 2))
    context = (before + after) / 2
    affinity = xp.exp(_SHARPNESS * (cosines + 2 * _CONTEXT * context - 1))
    affinity = affinity * (present[0, :, :, None] * present[1, :, None])

    # From here on, the first axis is the text whose words look at the other's.
    grids = [xp.stack([g, g.swapaxes(1, 2)]) for g in (cosines, before, after, affinity)]
    attention = grids[3] / (other(grids[3]).sum(2)[..., None] + 1e-15)
    linked = [_dot(xp, attention, grid) for grid in grids[:3]]
    best = xp.amax(other(grids[0]), 2)
    copied = ((best - 0.95) * 20).clip(0)

    counts = present.sum(-1)[..., None]
    places = xp.cumsum(present, -1)
    traits = xp.tanh(traits)
    # What a word can learn of its counterpart.
    offered = xp.concatenate([xp.stack([places, best], -1), traits], -1)
    found = attention @ other(offered)
    place, rival, their_traits = found[..., 0], found[..., 1], found[..., 2:]
    jump = place - xp.roll(place, 1, 2) - 1

    # The sum of each text's vectors, and of those that the other text doesn't match.
    sums = xp.stack([present, present * (1 - best)], 2) @ vectors
    lengths = xp.sqrt(_dot(xp, sums, sums) + 1e-2)
    agreement = _dot(xp, sums, other(sums)) / (lengths * other(lengths))
    towards = _dot(xp, grids[0], other(sizes)[:, :, None]) / other(lengths)[..., :1]
    mass = sizes.sum(-1)[..., None]
    shares = sizes / mass

    word_signals = [
        *(best, copied, *linked, towards, rival - linked[0]),
        xp.tanh(jump / 2),
        xp.tanh(xp.abs(jump)),
        xp.abs(places / counts - place / other(counts)),
        places / counts,
        xp.tanh(sizes),
        xp.sqrt(shares),
        present * agreement[..., :1],
    ]
    words = layer("word", xp.stack(word_signals, -1), traits, their_traits, traits * their_traits)
    words = words.clip(0) * present[..., None]
    phrases = layer("phrase", xp.roll(words, 1, 2), words, xp.roll(words, -1, 2))
    words = (words + phrases.clip(0)) * present[..., None]

    pooled = xp.stack([shares, present / 8], 2) @ words
    text_signals = [
        (shares * best).sum(-1),
        (shares * copied).sum(-1),
        (mass / (mass + other(mass)))[..., 0],
        xp.log(counts[..., 0]) / 3,
    ]
    signals = xp.concatenate([agreement, xp.stack(text_signals, -1)], -1)
    texts = xp.concatenate([pooled[:, :, 0], xp.tanh(pooled[:, :, 1]), xp.amax(words, 2)], -1)
    texts = xp.concatenate([texts, signals], -1)[:, :, None]
    hidden = layer("pair", texts, other(texts)).clip(0)
    out = layer("out", hidden + layer("head", hidden).clip(0))[:, :, 0]

    both = out[0] + out[1]
    # The network corrects a plain measure, which is what holds up on unfamiliar text.
    plain = 2.5 * signals[0, :, 0] + 1.25 * (signals[0, :, 2] + signals[1, :, 2])
    logits = xp.stack([both[:, 1], both[:, 2], out[0, :, 3], out[1, :, 3]], -1)
    return Outputs(plain + both[:, 0], logits, signals, cosines, context, sums[:, :, 0])


def _dot(xp: Any, x: Any, y: Any) -> Any:
    # Each library is several times slower with the other's way.
    return np.einsum("...i,...i", x, y) if xp is np else (x * y).sum(-1)
