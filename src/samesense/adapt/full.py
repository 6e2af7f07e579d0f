"""Full training: fine-tuning the default model's network, from the graph that ships."""

import copy

import numpy as np

from samesense.adapt.encoder.fit import Schedule, fit
from samesense.adapt.encoder.lessons import Lessons
from samesense.adapt.encoder.saving import exported, network_of
from samesense.adapt.score_fit import score_targets
from samesense.compare.comparer import readings_of
from samesense.errors import ModelError
from samesense.evaluation.labels import Labels
from samesense.model import Model
from samesense.models.neural.layout import JUDGEMENTS
from samesense.models.protocols import TOP_SCORE
from samesense.models.torch_threads import torch_threads
from samesense.progress import in_batches
from samesense.text.normalise import normalise

_BATCH_PAIRS = 128
# A small set is gone through several times, to show the network about this many pairs.
_SHOWN_PAIRS, _MOST_EPOCHS = 10_000, 3
_WHEN_SAME = {"equivalent": 1, "contradiction": 0, "a_entails_b": 1, "b_entails_a": 1}


def fine_tuned(model: Model, labels: Labels) -> dict[str, bytes]:
    """The files of the new network. The pairs must fit one pass."""
    try:
        network, tokenizer = network_of(model.saved)
    except (LookupError, RuntimeError, ValueError) as error:
        raise ModelError(
            f"The network of {model.name} can't be restored for training ({error!r}). "
            "Leave out --full, or start from the default model."
        ) from error
    lessons = _lessons(model, labels)
    epochs = min(max(round(_SHOWN_PAIRS / len(labels)), 1), _MOST_EPOCHS)
    with torch_threads(model.compute.thread_count()):
        fit(network, tokenizer, lessons, Schedule(epochs=epochs), anchor=copy.deepcopy(network))
        return dict(exported(network, tokenizer).files)


def _lessons(model: Model, labels: Labels) -> Lessons:
    """What the labels don't speak of is taught as the network has it, so that it stays."""
    pairs = [(normalise(a), normalise(b)) for a, b in labels.pairs]
    rows = [
        [reading.score, *(reading.judgements[name] for name in JUDGEMENTS)]
        for batch in in_batches("Reading pairs", pairs, _BATCH_PAIRS, "pairs")
        for reading in readings_of(model.scorer, batch)
    ]
    table = np.array(rows)
    scores, judgements = table[:, 0], table[:, 1:]
    targets, importance = score_targets(labels, scores)
    if labels.scale is not None and np.ptp(targets):
        # The verdict reads this score, so it keeps its own scale. The last stage has the user's.
        standard = (targets - targets.mean()) / targets.std()
        targets = np.clip(scores.mean() + standard * max(scores.std(), 1), 0, TOP_SCORE)
    if labels.same is not None:
        judgements[labels.same] = [_WHEN_SAME[name] for name in JUDGEMENTS]
        judgements[~labels.same, JUDGEMENTS.index("equivalent")] = 0
    return Lessons(pairs, *(each.astype(np.float32) for each in (targets, judgements, importance)))
