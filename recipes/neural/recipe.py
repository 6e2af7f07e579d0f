"""From the base encoder and the public data to a saved model."""

import random
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from recipes.distilling.contrasts import contrast_examples
from recipes.distilling.examples import Example, lessons_of, training_examples
from recipes.distilling.graded_examples import graded_examples, retaught
from recipes.distilling.look_alike_mining import look_alike_examples
from recipes.distilling.mining import mined_examples
from recipes.distilling.rehearsal import AMONG_GRADED, AMONG_MINED, rehearsed
from recipes.distilling.swaps import swap_examples
from recipes.distilling.teachers import NAMES, Teachers
from recipes.distilling.varied import varied_examples
from recipes.neural.base_model import BASE_MODEL, load_base, network_from
from recipes.neural.pruning import prune
from samesense.adapt.encoder.batches import Batches
from samesense.adapt.encoder.fit import Schedule, fit
from samesense.adapt.encoder.network import JointNetwork
from samesense.adapt.encoder.saving import exported, network_of
from samesense.model import build
from samesense.models.inputs import Pair
from samesense.models.neural.second_opinion import CURVE, SHARE
from samesense.models.saved import SavedModel
from samesense.models.trained_pairs import trained_pairs_file

_SEPARATE, _JOINT = (0, 1), (2, 3, 4, 5)
_EARLY = Schedule(encoder_rate=1.2e-4, head_rate=1e-3, bias_rate=1e-2)
_LATE = Schedule(
    batch_pairs=24, batches_per_step=2, encoder_rate=8e-5, head_rate=4e-4, bias_rate=5e-3
)
# Few of this stage's pairs were seen before, so dropout has no overfitting to prevent.
_DISTILLING = replace(_LATE, encoder_rate=1.2e-4, dropout=0)
# Of the base model's 1,536.
_NEURONS = 896
_WORD_VECTOR_SHARE = 0.3
# Each whole score, less the median error of the development pairs near it, to the nearest 0.1.
_CURVE = [0, 0.9, 2.1, 3.0, 4.3, 5]
_PRUNING_PAIRS, _PRUNING_BATCHES = 1500, 75


def train_default(work: Path, start: SavedModel | None = None) -> SavedModel:
    """Teachers' answers and checkpoints are kept in `work`, so a second call resumes the first.

    With a `start`, only the last stage is run, from that model.
    """
    work.mkdir(parents=True, exist_ok=True)
    teachers = Teachers(work / "teacher-scores.txt")
    return _last_stage(start or _first_stages(teachers, work), teachers, work)


def _first_stages(teachers: Teachers, work: Path) -> SavedModel:
    torch.manual_seed(0)
    bert, tokenizer = load_base()
    network = network_from(bert, _SEPARATE, _JOINT)

    def stages(*each: tuple[Sequence[Example], Schedule]) -> list[JointNetwork]:
        """Train on each in turn, and keep a copy of the network after it."""
        copies = []
        for seed, (examples, schedule) in enumerate(each):
            fit(network, tokenizer, lessons_of(examples), replace(schedule, seed=seed), work=work)
            copies.append(deepcopy(network))
        return copies

    broad = training_examples(teachers.cross_encoder, seed=0)
    drills = [contrast_examples(broad, teachers.cross_encoder, seed) for seed in (1, 2)]
    network = averaged(stages((broad, replace(_EARLY, epochs=2)), *((d, _EARLY) for d in drills)))

    earlier = retaught([*broad, *drills[0], *drills[1]], teachers.ensemble)
    written = graded_examples(teachers.ensemble)
    graded = written + rehearsed(earlier, AMONG_GRADED)
    _narrow(network, tokenizer, graded)
    network = averaged([deepcopy(network), *stages((graded, _LATE))])

    mined = look_alike_examples(teachers.cross_encoder, work)
    mined += mined_examples(teachers.cross_encoder) + rehearsed(earlier + written, AMONG_MINED)
    mined += swap_examples(seed=0) + swap_examples(seed=1)[::2]
    stages((mined, _DISTILLING))
    return with_its_record(exported(network, tokenizer), [*earlier, *written, *mined])


def _last_stage(start: SavedModel, teachers: Teachers, work: Path) -> SavedModel:
    model = build(start, "earlier")

    def earlier(pairs: Sequence[Pair]) -> list[float]:
        return [float(score) for score in model.score_pairs(pairs)]

    examples = varied_examples(partial(teachers.accurate, default=earlier), earlier)
    network, tokenizer = network_of(start)
    fit(network, tokenizer, lessons_of(examples), _DISTILLING, work=work)
    return with_its_record(exported(network, tokenizer), examples, start)


def averaged(stages: Sequence[JointNetwork]) -> JointNetwork:
    """The mean of the stages' weights keeps what each taught, and regains what it cost."""
    network = deepcopy(stages[0])
    with torch.no_grad():
        for mean, *each in zip(*(n.parameters() for n in (network, *stages)), strict=True):
            if mean.requires_grad:
                mean.copy_(torch.stack(each).mean(0))
    return network


def _narrow(network: JointNetwork, tokenizer: Tokenizer, examples: Sequence[Example]) -> None:
    drawn = random.Random(0).sample(examples, _PRUNING_PAIRS)
    samples = Batches(tokenizer, [(e.a, e.b) for e in drawn], torch.device("cpu"))
    batches = np.array_split(np.argsort(samples.lengths), _PRUNING_BATCHES)
    prune(network, (samples[rows] for rows in batches), _NEURONS)


def with_its_record(
    saved: SavedModel, examples: Sequence[Example], start: SavedModel | None = None
) -> SavedModel:
    sources = {example.source for example in examples}.union(start.training_sets if start else ())
    return replace(
        saved,
        files={**saved.files, **trained_pairs_file(((e.a, e.b) for e in examples), start)},
        settings={
            "teachers": list(NAMES),
            SHARE: _WORD_VECTOR_SHARE,
            CURVE: _CURVE,
            "parts": {"fast": None, "judge": None},
        },
        base_model=BASE_MODEL,
        training_sets=tuple(sorted(sources)),
    )
