"""Running the static-vector model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.errors import InputTypeError
from samesense.models.compute import Compute
from samesense.models.inputs import Pair, checked_str
from samesense.models.protocols import TOP_SCORE, ModelInfo, Reading
from samesense.models.saved import SavedModel
from samesense.models.static import KIND as KIND
from samesense.models.static.alignment import SHORTFALLS, Aligned, align
from samesense.models.static.table import WordTable
from samesense.models.static.words import WORD
from samesense.text.normalise import normalise

PIECES_FILE = "pieces.txt"
VECTORS_FILE = "vectors.npz"

# Texts are padded to a multiple of this, so that pairs of like length run together.
_LENGTH_STEP = 4
# The words on each side of one run: few enough to stay in the processor's cache.
_RUN_WORDS = 2048
# Enough that pairs of each length fill a run.
_BATCH_PAIRS = 4096
# The rules that draw links expect an encoder's similarities, which context raises.
_LINK_FLOOR, _LINK_CONTEXT = 0.2, 0.25


class _Run(NamedTuple):
    """Pairs that are aligned together."""

    indices: list[int]
    #: The words of each first text, then of each second text.
    texts: Sequence[list[str]]
    length: int


class StaticVectors:
    """Looks each word up in a table, and aligns the two texts' words."""

    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        self.info = ModelInfo(str(saved.base_model), batch_pairs=_BATCH_PAIRS)
        self._compute = compute
        pieces = saved.files[PIECES_FILE].decode().split("\n")
        self._table = WordTable(pieces, saved.arrays(VECTORS_FILE))
        self._weights = [float(saved.settings["weights"][name]) for name in SHORTFALLS]

    def embed(self, texts: Iterable[str]) -> NDArray[np.float32]:
        """One row of unit length for each text, in order; zeros for a blank. All of it is read.

        The rows ignore word order, so they suit finding candidates rather than judging them.
        """
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            raise InputTypeError("Give an iterable of texts: [text] for a single one.")
        rows: NDArray[Any] = np.fromiter(
            (self._total(text, index) for index, text in enumerate(texts)),
            np.dtype((np.float32, self._table.dimensions)),
        )
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1e-12)[:, None]
        return rows

    def _total(self, text: object, index: int) -> NDArray[np.float32]:
        text = checked_str(text, f"texts[{index}]", 'Convert it, or give "" for a missing text.')
        return self._table.total(WORD.findall(normalise(text)))

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        scores = np.empty(len(pairs))

        def score(run: _Run) -> None:
            scores[run.indices] = self._align(run).score(self._weights)

        self._compute.map(score, list(_runs(pairs)))
        return list(map(_final_score, pairs, scores.tolist()))

    def align(self, pairs: Sequence[Pair]) -> list[Reading]:
        readings: dict[int, Reading] = {}
        for run in _runs(pairs):
            aligned = self._align(run)
            scores, near = aligned.score(self._weights).tolist(), aligned.cosines.clip(0, 1)
            near += (1 - near) * (_LINK_FLOOR + _LINK_CONTEXT * aligned.context.clip(0, 1))
            for index, score, grid in zip(run.indices, scores, near, strict=True):
                a, b = pairs[index]
                spans_a, spans_b = ([w.span() for w in WORD.finditer(text)] for text in (a, b))
                similarity = (grid.T if a > b else grid)[: len(spans_a), : len(spans_b)]
                readings[index] = Reading(_final_score((a, b), score), spans_a, spans_b, similarity)
        return [readings[index] for index in range(len(pairs))]

    def features(self, a: str, b: str) -> dict[str, float]:
        aligned = self._align(next(_runs([(a, b)])))
        of_a, of_b = aligned.coverage[:: -1 if a > b else 1, 0].tolist()
        named = zip(SHORTFALLS, aligned.shortfalls, strict=True)
        shortfalls = {name: max(float(values[0]), 0.0) for name, values in named}
        return {**shortfalls, "a_coverage": of_a, "b_coverage": of_b}

    def _align(self, run: _Run) -> Aligned:
        return align(np, self._table.padded(run.texts, run.length))


def _runs(pairs: Sequence[Pair]) -> Iterator[_Run]:
    """Groups of pairs of like length, each pair with its lesser text first.

    Rounding depends on the order and on the padding, so the pair alone decides both.
    """
    by_length: dict[int, list[tuple[int, list[str], list[str]]]] = {}
    for index, (a, b) in enumerate(pairs):
        first, second = map(WORD.findall, (b, a) if a > b else (a, b))
        steps = max(len(first), len(second)) // _LENGTH_STEP + 1
        by_length.setdefault(steps * _LENGTH_STEP, []).append((index, first, second))
    for length, group in by_length.items():
        size = max(1, _RUN_WORDS // length)
        for start in range(0, len(group), size):
            indices, firsts, seconds = zip(*group[start : start + size], strict=True)
            yield _Run(list(indices), firsts + seconds, length)


def _final_score(pair: Pair, score: float) -> float:
    return TOP_SCORE if pair[0].lower() == pair[1].lower() else min(max(score, 0.0), TOP_SCORE)
