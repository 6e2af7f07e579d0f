"""`samesense.calibrate`. The work is imported on use, to keep importing samesense light."""

import os
from collections.abc import Iterable

from samesense.models.adapted.result import Adaptation
from samesense.models.base import Model
from samesense.models.inputs import Pair
from samesense.models.options import AliasTable, Ignore, checked_options
from samesense.models.registry import as_model

DEFAULT_PRECISION = 0.95


def calibrate(
    pairs: Iterable[Pair],
    labels: Iterable[float | bool | str | None],
    *,
    precision: float = DEFAULT_PRECISION,
    model: Model | str | os.PathLike[str] | None = None,
    scale: tuple[float, float] | None = None,
    same_from: float | None = None,
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> Adaptation:
    """A model whose "same" is right at least this share of the time, with 95% confidence.

    Labels are yes and no, or graded with `same_from` the least that counts as the same. If they
    are too few, or no threshold will do, an InputError says so.
    """
    from samesense.jobs.calibrate_threshold import calibrated

    options = checked_options(ignore, aliases)
    return calibrated(
        pairs,
        labels,
        as_model(model),
        options,
        precision=precision,
        scale=scale,
        same_from=same_from,
    )
