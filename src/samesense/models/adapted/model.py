"""Running an adapted model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from samesense.models.adapted.layout import Floats, Learned, base_of
from samesense.models.adapted.measuring import base_scores, remembering, signal_columns
from samesense.models.base import Model
from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.judging import Judge
from samesense.models.long_texts import TOP_SCORE
from samesense.models.options import VerdictOptions
from samesense.models.reading import Reading
from samesense.models.registry import build
from samesense.models.saved import SavedModel
from samesense.results import Explanation
from samesense.text.normalise import normalise


class Adapted(Model):
    """Changes its base's score of whole texts, since those are what users label.

    The verdict still reads the base's score, so marks on a strict or lenient scale don't move it.
    """

    def __init__(self, saved: SavedModel, name: str) -> None:
        super().__init__(saved, name)
        self._learned = Learned.of(saved)
        self._base = build(base_of(saved), name)
        self._overlooked = frozenset(self._learned.ignore)
        self._signals = sorted({signal for step in self._learned.steps for signal in step.terms})
        self.symmetric = self._base.symmetric and not self._learned.ordered
        self.identical_is_five = self._base.identical_is_five
        if not self._signals:
            self._batch_pairs = self._base._batch_pairs

    def __getattr__(self, name: str) -> Any:
        # Only some bases can embed, and callers ask with hasattr.
        if name == "embed":
            return getattr(self._base, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def _run_on(self, compute: Compute) -> None:
        self._base._run_on(compute)
        self._compute = compute

    def _new_judge(self, options: VerdictOptions) -> Judge:
        ignore = options.ignore | self._overlooked
        return self._base._new_judge(replace(options, ignore=ignore))

    def _score_batch(self, pairs: Sequence[Pair]) -> Floats:
        judge = self._new_judge(VerdictOptions())
        if not self._signals:
            return self._adapted(pairs, self._base._score_batch(pairs), judge)
        return self._adapted(pairs, base_scores(judge, pairs, self._base.symmetric), judge)

    def _explain_batch(self, pairs: Sequence[Pair], options: VerdictOptions) -> list[Explanation]:
        judge = remembering(self._new_judge(options))
        explained = self._explain_with(judge, pairs)
        # Aliases change the signals, and mustn't change the score.
        plain = self._new_judge(VerdictOptions()) if options.aliases else judge
        scores = self._adapted(pairs, np.array([each.score for each in explained]), plain)
        return [
            replace(e, score=score) for e, score in zip(explained, scores.tolist(), strict=True)
        ]

    def _score_sentences(self, pairs: Sequence[Pair]) -> Floats:
        return self._score_batch(pairs)

    def _read(self, pairs: Sequence[Pair]) -> list[Reading]:
        both = zip(self._base._read(pairs), self._score_batch(pairs).tolist(), strict=True)
        return [replace(reading, score=score) for reading, score in both]

    def _features(self, a: str, b: str) -> dict[str, float]:
        features = {
            **self._base._features(a, b),
            "base_score": self._base._score_short([(a, b)])[0],
        }
        columns = signal_columns(self._new_judge(VerdictOptions()), [(a, b)], self._base.symmetric)
        used = (name for name in self._signals if name in columns)
        return features | {f"signal_{name}": float(columns[name][0]) for name in used}

    def _adapted(self, pairs: Sequence[Pair], before: Floats, judge: Judge) -> Floats:
        clean = [(normalise(a), normalise(b)) for a, b in pairs]
        scores = np.array([TOP_SCORE * bool(a and b) for a, b in clean])
        rows = [
            index
            for index, (a, b) in enumerate(clean)
            if a and b and (a != b or not self.identical_is_five)
        ]
        wanted = [pairs[row] for row in rows] if self._signals else []
        signals = signal_columns(judge, wanted, self._base.symmetric)
        changed = before[rows]
        for step in self._learned.steps:
            changed = step.apply(changed, signals)
        scores[rows] = changed
        return scores


def base_model(model: Model) -> Model:
    """The model beneath an adapted one; any other is its own base."""
    return model._base if isinstance(model, Adapted) else model
