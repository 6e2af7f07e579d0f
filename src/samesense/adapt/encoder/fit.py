"""Training a joint network on lessons."""

from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from samesense.adapt.encoder.batches import Batches
from samesense.adapt.encoder.lessons import Lessons
from samesense.adapt.encoder.network import JointNetwork
from samesense.adapt.encoder.optimising import (
    Rows,
    device,
    digest,
    lesson_loss,
    optimise,
    reduced_precision,
    shuffled_steps,
)


@dataclass(frozen=True)
class Schedule:
    epochs: int = 1
    batch_pairs: int = 12
    batches_per_step: int = 3
    encoder_rate: float = 3e-5
    head_rate: float = 2e-4
    bias_rate: float = 1e-3
    #: The weight of the loss that keeps token vectors near those of `fit`'s anchor.
    keeping: float = 1.0
    dropout: float = 0.1
    seed: int = 0


def fit(
    network: JointNetwork,
    tokenizer: Tokenizer,
    lessons: Lessons,
    schedule: Schedule,
    *,
    anchor: JointNetwork | None = None,
    work: Path | None = None,
) -> None:
    """Train in place. Checkpoints go in `work`, where a second call finds them and resumes.

    With an `anchor`, the network must stay able to give that one's token vectors, so that it
    keeps what the anchor knows of words and subjects that the lessons lack.
    """
    for layer in network.joint.modules():
        if isinstance(layer, nn.Dropout):
            layer.p = schedule.dropout
    batches = Batches(tokenizer, lessons.pairs, device())
    table = lessons.table()
    width = network.words.shape[1]
    recall = nn.Linear(width, width)
    recall.load_state_dict({"weight": torch.eye(width), "bias": torch.zeros(width)})
    trained = nn.ModuleDict({"network": network, "recall": recall}).to(device())
    if anchor is not None:
        anchor.to(device()).eval()

    def loss_of(rows: Rows) -> Tensor:
        inputs = batches[rows]
        sides = inputs.pop("sides")
        with reduced_precision():
            lower, upper = network.states(**inputs)
        score, logits, *_ = network.head(lower, upper, sides)
        targets = torch.from_numpy(table[rows]).to(sides.device, non_blocking=True)
        loss = lesson_loss(score, logits, targets)
        if anchor is None:
            return loss
        with torch.no_grad(), reduced_precision():
            _, kept = anchor.states(**inputs)
        return loss + schedule.keeping * _drift(recall(upper), kept, sides)

    def rate_of(name: str) -> float:
        if name.endswith("relation_bias"):
            return schedule.bias_rate
        return schedule.encoder_rate if name.startswith("network.joint.") else schedule.head_rate

    sizes = schedule.batch_pairs, schedule.batches_per_step
    steps = shuffled_steps(batches.lengths, schedule.epochs, *sizes, schedule.seed)
    checkpoint = None
    if work is not None:
        start = network.joint.state_dict()["0.expand.weight"].cpu().numpy()
        checkpoint = work / f"network-{digest(schedule, batches.lengths, table, start)}.safetensors"
    optimise(trained, rate_of, steps, loss_of, checkpoint)
    network.cpu()


def _drift(states: Tensor, kept: Tensor, sides: Tensor) -> Tensor:
    words = (sides > 0).float()
    distance = 1 - functional.cosine_similarity(states, kept, dim=-1)
    return (distance * words).sum() / words.sum().clamp(min=1)
