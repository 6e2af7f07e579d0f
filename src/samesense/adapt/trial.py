"""Training on a user's labels: hold out, fit, compare, and make the model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from samesense.adapt.comparison import compare
from samesense.adapt.groups import SEED, Rows, folds_of, groups_of, split
from samesense.adapt.quick import Predictions, Study
from samesense.adapt.result import Adaptation
from samesense.compare.scoring import fits_one_pass
from samesense.errors import InputError, ModelError
from samesense.evaluation.labels import Label, Labels, Scale, checked_labels
from samesense.evaluation.metrics import pearson
from samesense.extras import require_extra
from samesense.model import Model, build
from samesense.models import neural
from samesense.models.inputs import Pair
from samesense.models.learned import CALIBRATION, uncalibrated
from samesense.models.saved import SavedModel
from samesense.models.trained_pairs import trained_pairs_file, was_trained_on
from samesense.progress import log
from samesense.text.normalise import normalise
from samesense.text.sentences import MAX_SENTENCE_CHARACTERS

FEWEST_PAIRS, FEWEST_FOR_FULL = 20, 300
#: The last stage has some dozens of weights, so more pairs than this would only cost time.
MOST_READ_PAIRS = 5_000
_MOST_READ_CHARACTERS = 2_000_000
_FEWEST_OF_EACH = 5
_FOLDS = 5
_HELD_OUT_OF_FULL = 0.2
# The fine-tuned network is too sure of its own pairs, so the last stage is fitted on others.
_LAST_STAGE_SHARE = 0.15


@dataclass(frozen=True)
class _Trial:
    saved: SavedModel
    trained: Rows
    held_out: Rows
    before: Predictions
    after: Predictions
    #: In full training, how the last stage did without fine-tuning.
    quick: Predictions | None = None


def train_and_measure(
    pairs: Iterable[Pair],
    labels: Iterable[Label],
    model: Model,
    *,
    scale: Scale | None,
    same_from: float | None,
    ordered: bool,
    hold_out: float | None,
    full: bool,
) -> Adaptation:
    _check_hold_out(hold_out)
    if full:
        _check_can_fine_tune(model)
    given = checked_labels(pairs, labels, scale=scale, same_from=same_from)
    _check_enough(given, FEWEST_FOR_FULL if full else FEWEST_PAIRS)
    groups, apart = groups_of(given.pairs)
    if groups.max() + 1 < _FOLDS:
        raise InputError("The pairs are too alike for any to be held out. Label more varied texts.")
    if hold_out is None and not full:
        trial = _cross_validated(model, given, groups, ordered)
    else:
        parts = _held_and_trained(given, groups, hold_out or _HELD_OUT_OF_FULL)
        trial = (_full if full else _held_out)(model, given, groups, ordered, *parts)
    held_out = given.part(trial.held_out)
    _warn_of_doubts(model, held_out, trial)

    record = trained_pairs_file((given.pairs[row] for row in trial.trained), model.saved)
    saved = replace(trial.saved, files={**trial.saved.files, **record})
    trained = build(saved, f"{model.name}-trained", model.compute)
    if trained.learned.signals:
        log.info(
            "The new score reads the conflict finders' signals, so it costs as much as explain."
        )
    report = {
        "model": model.name,
        "mode": "full" if full else "quick",
        "scale": given.scale and [float(end) for end in given.scale],
        "pairs": len(given),
        "trained_pairs": len(trial.trained),
        "held_out_pairs": len(held_out),
        "cross_validated": hold_out is None and not full,
        "texts_apart": apart,
        **compare(held_out, groups[trial.held_out], trial.before, trial.after, trial.quick),
        "ignore": list(trained.learned.ignore),
        "fingerprint": trained.fingerprint,
    }
    return Adaptation(trained, report)


def _check_hold_out(share: object) -> None:
    if share is not None and not (isinstance(share, Real) and 0 < float(share) < 1):
        raise InputError(f"The share to hold out is {share!r}. Give one between 0 and 1, as 0.2.")


def _check_can_fine_tune(model: Model) -> None:
    if model.learned.base_kind != neural.KIND:
        raise ModelError(
            f"Only the default model and those made from it can be fine-tuned, not {model.name}. "
            "Leave out --full, or --model."
        )
    require_extra("train", "Full training")


def _check_enough(labels: Labels, fewest: int) -> None:
    clean = (sorted(map(normalise, pair)) for pair in labels.pairs)
    if (count := len({(a, b) for a, b in clean if a != b})) < fewest:
        quick = " Or leave out --full." if fewest > FEWEST_PAIRS else ""
        raise InputError(
            f"The labels are too few: training needs {fewest} different pairs of differing texts, "
            f"and has {count}. Label {fewest - count} more.{quick}"
        )
    if labels.same is not None:
        yes, no = int(labels.same.sum()), int((~labels.same).sum())
        if min(yes, no) < _FEWEST_OF_EACH:
            raise InputError(
                f"The labels are too few: {yes:,} say same and {no:,} don't. "
                f"Training needs at least {_FEWEST_OF_EACH} of each."
            )


def _cross_validated(model: Model, labels: Labels, groups: Rows, ordered: bool) -> _Trial:
    """Every pair is held out in turn, which a few dozen need, and the saved model learns all."""
    read = _readable(labels, np.arange(len(labels)), "trained on")
    study = Study(model, labels.part(read), groups[read], ordered=ordered)
    after = Predictions(np.zeros(len(read)), np.zeros(len(read), dtype=bool))
    folds = folds_of(groups[read], _FOLDS)
    for fold in np.unique(folds):
        held = np.flatnonzero(folds == fold)
        predicted = study.predict(study.fit(np.flatnonzero(folds != fold)), held)
        after.scores[held], after.same[held] = predicted.scores, predicted.same
    return _Trial(study.saved(study.fit(np.arange(len(read)))), read, read, study.before, after)


def _held_out(
    model: Model, labels: Labels, groups: Rows, ordered: bool, held: Rows, trained: Rows
) -> _Trial:
    trained = _readable(labels, trained, "trained on")
    read = np.concatenate([held, trained])
    study = Study(model, labels.part(read), groups[read], ordered=ordered)
    stage = study.fit(np.arange(len(held), len(read)))
    before = Predictions(study.before.scores[: len(held)], study.before.same[: len(held)])
    return _Trial(
        study.saved(stage), trained, held, before, study.predict(stage, np.arange(len(held)))
    )


def _full(
    model: Model, labels: Labels, groups: Rows, ordered: bool, held: Rows, trained: Rows
) -> _Trial:
    """Fit a last stage, fine-tune the network beneath it, then mend the stage on fresh pairs."""
    from samesense.adapt.full import fine_tuned

    last, first = _for_each_stage(labels, groups, trained)
    network = fine_tuned(model, labels.part(first))
    quick = _held_out(model, labels, groups, ordered, held, first)
    saved = replace(uncalibrated(quick.saved), files={**quick.saved.files, **network})
    tuned = _held_out(build(saved, model.name, model.compute), labels, groups, ordered, held, last)
    trained = np.concatenate([first, tuned.trained])
    return replace(tuned, trained=trained, before=quick.before, quick=quick.after)


def _held_and_trained(labels: Labels, groups: Rows, share: float) -> tuple[Rows, Rows]:
    held, trained = split(groups, share)
    if min(len(held), len(trained)) < FEWEST_PAIRS // 2:
        raise InputError(
            f"Holding out {share:g} leaves {len(trained):,} pairs to train on and {len(held):,} to "
            f"measure on, and each needs {FEWEST_PAIRS // 2}. Change or leave out --hold-out."
        )
    return _readable(labels, held, "measured on"), trained


def _for_each_stage(labels: Labels, groups: Rows, rows: Rows) -> tuple[Rows, Rows]:
    """The rows for the last stage, and those for the network, which takes only one-pass pairs."""
    share = min(_LAST_STAGE_SHARE, MOST_READ_PAIRS / len(rows))
    last, first = (rows[part] for part in split(groups[rows], share))
    pairs = (labels.pairs[row] for row in first)
    is_short = np.array([fits_one_pass(normalise(a), normalise(b)) for a, b in pairs])
    if is_short.sum() < FEWEST_FOR_FULL // 3:
        raise InputError(
            f"Only {is_short.sum():,} pairs are left to fine-tune on, once some are held out and "
            f"those with a text past {MAX_SENTENCE_CHARACTERS} characters are set aside. "
            "Leave out --full."
        )
    return np.concatenate([last, first[~is_short]]), first[is_short]


def _readable(labels: Labels, rows: Rows, use: str) -> Rows:
    """The rows, or a random sample of them that is quick to read and fits in memory."""
    shuffled = np.random.default_rng(SEED).permutation(rows)[:MOST_READ_PAIRS]
    characters = np.cumsum([sum(map(len, labels.pairs[row])) for row in shuffled])
    count = max(int((characters <= _MOST_READ_CHARACTERS).sum()), FEWEST_PAIRS)
    if count < len(rows):
        log.info(f"The last stage is {use} a random {count:,} of {len(rows):,} pairs.")
    return np.sort(shuffled[:count])


def _warn_of_doubts(model: Model, held_out: Labels, trial: _Trial) -> None:
    if seen := int(was_trained_on(model.saved, held_out.pairs).sum()):
        log.warning(
            f"warning: {model.name} was already trained on {seen:,} of the {len(held_out):,} "
            "held-out pairs, so the figures before and after both flatter it."
        )
    # Two standard errors below no correlation at all.
    if pearson(trial.before.scores, held_out.as_scores) < -2 / np.sqrt(len(held_out)):
        log.warning(
            f"warning: {model.name} scores the pairs with lower labels higher. If your labels run "
            "backwards, give --scale the worst first, as in --scale 1 0 --same-from 0."
        )
    if CALIBRATION in model.saved.settings and CALIBRATION not in trial.saved.settings:
        log.warning(f"warning: {model.name}'s calibration no longer holds. Calibrate again.")
