"""`samesense.train` and `calibrate`. The work is imported on use, so samesense imports quickly."""

from collections.abc import Iterable
from typing import Any, Literal

from samesense.adapt.result import Adaptation
from samesense.compare.policy import AliasTable, Ignore, checked_policy
from samesense.errors import InputError
from samesense.model import ModelChoice, as_model
from samesense.models.inputs import Pair

DEFAULT_PRECISION = 0.95


def train(
    pairs: Iterable[Pair],
    labels: Iterable[float | bool | str | None],
    *,
    model: ModelChoice = None,
    scale: tuple[float, float] | None = None,
    same_from: float | None = None,
    ordered: bool = False,
    hold_out: float | None = None,
    full: bool = False,
) -> Adaptation:
    """A model adapted to your labels, and how it did before and after on held-out pairs.

    Args:
        pairs: The (a, b) pairs.
        labels: For each pair, yes or no, or a grade.
        model: The model to start from: a model, a name or a folder.
        scale: The worst and the best grade.
        same_from: The least grade that counts as the same. With it, grades train the verdict too.
        ordered: Whether the first text is a reference for the second.
        hold_out: A share of the pairs never to train on.
        full: Fine-tune the network as well as the last stage. It needs samesense[train].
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


def calibrate(
    pairs: Iterable[tuple[str, Any]],
    labels: Iterable[float | bool | str | None],
    *,
    precision: float = DEFAULT_PRECISION,
    model: ModelChoice = None,
    scale: tuple[float, float] | None = None,
    same_from: float | None = None,
    ignore: Ignore = (),
    aliases: AliasTable = None,
    job: Literal["same", "grade"] = "same",
    questions: Iterable[str | None] | None = None,
) -> Adaptation:
    """A model whose "same" is right at least this share of the time, with 95% confidence.

    With `job="grade"`, a model with which `grade` keeps to a teacher's standard. Each pair is then
    an answer and its reference, or a list of them, and its label is the teacher's mark.

    Args:
        pairs, labels, model, scale, same_from: As for `train`.
        precision: The share, between 0 and 1.
        ignore, aliases: As you will give them to `explain`.
        job: What the labels are for. `precision` is only for "same".
        questions: For "grade", what was asked of each pair.

    Raises:
        InputError: If the labels are too few, or no threshold will do.
    """
    from samesense.adapt.threshold import calibrated

    policy = checked_policy(ignore, aliases)
    if job == "grade":
        from samesense.adapt.marks import calibrated_on_marks, checked_answers

        cases, chosen = checked_answers(pairs, questions), as_model(model)
        return calibrated_on_marks(cases, labels, chosen, policy, scale=scale, same_from=same_from)
    if job != "same" or questions is not None:
        raise InputError('job is "same" or "grade", and questions are for job="grade".')
    return calibrated(
        pairs,
        labels,
        as_model(model),
        policy,
        precision=precision,
        scale=scale,
        same_from=same_from,
    )
