"""From the base encoder and the public data to a saved model."""

import random
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from samesense.models.neural.model import GRAPH_FILE, KIND, OUTPUTS, TOKENIZER_FILE
from samesense.models.saved import SavedModel
from samesense.training.neural.contrasts import contrast_examples
from samesense.training.neural.examples import Example, training_examples
from samesense.training.neural.fit import Schedule, fit, tensors
from samesense.training.neural.network import JointNetwork
from samesense.training.neural.onnx_export import export_int8
from samesense.training.neural.pruning import prune
from samesense.training.neural.teacher import TEACHER, teacher_scores

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

_BROAD = Schedule()
# Each round draws fresh values, substitutions and pairs to rehearse.
_CONTRAST_ROUNDS = (Schedule(epochs=1, seed=1), Schedule(epochs=1, seed=2))
# Of the base model's 1,536.
_FEED_FORWARD_WIDTH = 1152
_PRUNING_PAIRS = 2000


def train_default(work: Path) -> SavedModel:
    """Teacher scores and checkpoints are kept in `work`, so a second call resumes the first."""
    work.mkdir(parents=True, exist_ok=True)
    teacher = partial(teacher_scores, cache=work / "teacher-scores.txt")
    examples = training_examples(teacher, _BROAD.seed)
    torch.manual_seed(_BROAD.seed)
    network, tokenizer = load_base()
    fit(network, tokenizer, examples, _BROAD, work)
    seen, stages = list(examples), [deepcopy(network)]
    for schedule in _CONTRAST_ROUNDS:
        contrasts = contrast_examples(examples, teacher, schedule.seed)
        fit(network, tokenizer, contrasts, schedule, work)
        seen += contrasts
        stages.append(deepcopy(network))
    network = averaged(stages)
    prune(network, _pruning_samples(tokenizer, seen), _FEED_FORWARD_WIDTH)
    return exported(network, tokenizer, seen)


def averaged(stages: Sequence[JointNetwork]) -> JointNetwork:
    """The mean of the stages' weights keeps what the drills taught, and regains what they cost."""
    network = deepcopy(stages[0])
    with torch.no_grad():
        for mean, *each in zip(*(n.parameters() for n in (network, *stages)), strict=True):
            if mean.requires_grad:
                mean.copy_(torch.stack(each).mean(0))
    return network


def _pruning_samples(
    tokenizer: Tokenizer, examples: Sequence[Example]
) -> Iterator[dict[str, torch.Tensor]]:
    # One pair at a time, so that no padding is taken for text.
    for example in random.Random(0).sample(examples, _PRUNING_PAIRS):
        yield tensors(tokenizer, [(example.a, example.b)])


def load_base() -> tuple[JointNetwork, Tokenizer]:
    tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL).backend_tokenizer
    # The base model's tokenizer is set to cut and pad every text to 128 tokens.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return JointNetwork(AutoModel.from_pretrained(BASE_MODEL)), tokenizer


def exported(
    network: JointNetwork, tokenizer: Tokenizer, examples: Sequence[Example]
) -> SavedModel:
    inputs = tensors(tokenizer, [("One text.", "Another one.")])
    axes = {name: dict.fromkeys(range(1, value.ndim), "tokens") for name, value in inputs.items()}
    axes["similarity"] = axes["relations"]
    return SavedModel(
        kind=KIND,
        files={
            GRAPH_FILE: export_int8(network, inputs, OUTPUTS, axes),
            TOKENIZER_FILE: tokenizer.to_str().encode(),
        },
        settings={"teachers": [TEACHER], "training_pairs": len({(e.a, e.b) for e in examples})},
        base_model=BASE_MODEL,
        training_sets=tuple(sorted({example.source for example in examples})),
    )
