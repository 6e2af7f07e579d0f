"""A user's labelled pairs, checked: graded on some scale, or yes and no."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from samesense.errors import InputError, InputTypeError, SamesenseWarning
from samesense.evaluation.gold import gold_value, marks_no_gold
from samesense.evaluation.metrics import Floats
from samesense.models.inputs import Pair, checked_pairs
from samesense.models.protocols import TOP_SCORE
from samesense.progress import log
from samesense.text.normalise import is_blank

Label = float | bool | str | None
Scale = tuple[float, float]

_USUAL_TOPS = (1, 5, 10, 100)
# Marks that stop short of this share of a usual top are likely out of something else.
_NEAR_THE_TOP = 0.81


@dataclass(frozen=True)
class Labels:
    pairs: Sequence[Pair]
    values: Floats
    #: The labels for nothing shared and for the same meaning. None for yes and no.
    scale: Scale | None
    #: Which pairs are the same, where the labels say.
    same: NDArray[np.bool_] | None

    def __len__(self) -> int:
        return len(self.pairs)

    def part(self, rows: NDArray[np.intp]) -> "Labels":
        same = None if self.same is None else self.same[rows]
        return replace(
            self, pairs=[self.pairs[i] for i in rows], values=self.values[rows], same=same
        )

    @property
    def as_scores(self) -> Floats:
        """From 0 to 5."""
        worst, best = self.scale or (0, 1)
        return (self.values - worst) / (best - worst) * TOP_SCORE


def checked_labels(
    pairs: Iterable[Pair],
    labels: Iterable[Label],
    *,
    scale: Scale | None,
    same_from: float | None,
    needs_scale: bool = True,
) -> Labels:
    kept, values = _labelled_rows(pairs, labels)
    if len(distinct := set(values.tolist())) < 2:
        found = f"Every label is {values[0]:g}" if kept else "No pair has a label"
        raise InputError(f"{found}. Label some pairs that are the same, and some that aren't.")
    if scale is None and same_from is None and distinct in ({0, 1}, {-1, 1}):
        return Labels(kept, (values > 0).astype(float), None, values > 0)
    if scale is not None:
        scale = _checked_scale(scale, values)
    else:
        scale = _usual_scale(values) if needs_scale else (values.min(), values.max())
    if same_from is None:
        return Labels(kept, values, scale, None)
    if not _is_number(same_from):
        raise InputTypeError(f"same_from must be a number, not {same_from!r}.")
    same = values >= same_from if scale[1] > scale[0] else values <= same_from
    if same.all() or not same.any():
        raise InputError(
            f"The labels run from {values.min():g} to {values.max():g}, so {same_from:g} makes "
            f"{'every' if same.any() else 'no'} pair the same. Give --same-from a label between."
        )
    return Labels(kept, values, scale, same)


def _labelled_rows(pairs: Iterable[Pair], labels: Iterable[Label]) -> tuple[list[Pair], Floats]:
    texts = list(checked_pairs(pairs))
    values = label_values(labels, len(texts))
    usable = ~np.isnan(values) & np.array([not any(map(is_blank, p)) for p in texts], dtype=bool)
    if not usable.all():
        message = (
            f"Left out, for want of a label or a text: {(~usable).sum():,} of {len(texts):,} "
            f"pairs, starting with pairs[{usable.argmin()}]."
        )
        warnings.warn(SamesenseWarning(message, "blank"), stacklevel=5)
    return [pair for pair, keep in zip(texts, usable, strict=True) if keep], values[usable]


def label_values(labels: Iterable[Label], count: int) -> Floats:
    """One for each of `count` pairs, and NaN where there is none."""
    if isinstance(labels, str | bytes | Mapping | Set) or not isinstance(labels, Iterable):
        raise InputTypeError(
            f"labels must be a list, one for each pair, not {type(labels).__name__}."
        )
    values = np.array([_value(label, index) for index, label in enumerate(labels)])
    if len(values) != count:
        raise InputError(f"There are {count:,} pairs but {len(values):,} labels. Give one each.")
    return values


def _value(label: object, index: int) -> float:
    """NaN where there is no label."""
    if label is None or (isinstance(label, str) and (not label.strip() or marks_no_gold(label))):
        return math.nan
    value = gold_value(label) if isinstance(label, str) else label
    if not isinstance(value, Real | np.bool_) or math.isinf(value):
        raise InputError(f"labels[{index}] is {repr(label)[:40]}. Give a number, yes, no or None.")
    return float(value)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _checked_scale(scale: Scale, values: Floats) -> Scale:
    ends = tuple(scale) if isinstance(scale, Iterable) else ()
    if len(ends) != 2 or not all(map(_is_number, ends)) or ends[0] == ends[1]:
        raise InputError(f"A scale is its worst label and its best, such as 0 and 10, not {scale}.")
    if len(outside := values[(values < min(ends)) | (values > max(ends))]):
        raise InputError(
            f"{len(outside):,} of the labels, such as {outside[0]:g}, lie outside the scale from "
            f"{ends[0]:g} to {ends[1]:g}. Mend them, or --scale."
        )
    return float(ends[0]), float(ends[1])


def _usual_scale(values: Floats) -> Scale:
    low, high = values.min(), values.max()
    for top in _USUAL_TOPS:
        if low >= 0 and _NEAR_THE_TOP * top <= high <= top:
            log.info(
                f"The labels run from {low:g} to {high:g}, so the scale is taken to be 0 to {top}. "
                "If it isn't, give --scale."
            )
            return 0.0, float(top)
    raise InputError(
        f"The labels run from {low:g} to {high:g}, and their scale isn't clear. Give its worst "
        f"label and its best, as in --scale {math.floor(low)} {math.ceil(high)}."
    )
