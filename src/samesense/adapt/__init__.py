"""`samesense.train`. The work is imported on use, to keep importing samesense light."""

import os
from collections.abc import Iterable

from samesense.models.adapted.result import Adaptation
from samesense.models.base import Model
from samesense.models.inputs import Pair
from samesense.models.registry import as_model


def train(
    pairs: Iterable[Pair],
    labels: Iterable[float | bool | str | None],
    *,
    model: Model | str | os.PathLike[str] | None = None,
    scale: tuple[float, float] | None = None,
    same_from: float | None = None,
    ordered: bool = False,
    hold_out: float | None = None,
    full: bool = False,
) -> Adaptation:
    """A model adapted to your labels, and how it did before and after on held-out pairs.

    Labels are yes and no, or graded on a `scale` from its worst label to its best. Graded labels
    train the verdict too if `same_from` gives the least that counts as the same. `ordered` says
    that the first text is a reference for the second. `hold_out` is a share never to train on.
    `full` fine-tunes the network as well as the last stage, and needs samesense[train].
    """
    from samesense.adapt.trial import train_and_measure

    return train_and_measure(
        pairs,
        labels,
        as_model(model),
        scale=scale,
        same_from=same_from,
        ordered=ordered,
        hold_out=hold_out,
        full=full,
    )
