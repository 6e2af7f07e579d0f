"""The training loop: seeded, and resumable from its last checkpoint."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from samesense.atomic import atomic_file
from samesense.models.neural.layout import JUDGEMENTS, PADDING, lay_out
from samesense.progress import log, task
from samesense.training.neural.examples import Example
from samesense.training.neural.network import JointNetwork

_CHECKPOINT_STEPS = 50
# Pairs of like length share a batch, to waste little on padding. Length follows the source, so a
# step sums several batches.
_BATCH_PAIRS = 12
_BATCHES_PER_STEP = 3


@dataclass(frozen=True)
class Schedule:
    epochs: int = 2
    encoder_rate: float = 1.2e-4
    head_rate: float = 1e-3
    bias_rate: float = 1e-2
    warm_up: float = 0.06
    judgement_weight: float = 1.5
    seed: int = 0


def tensors(tokenizer: Tokenizer, pairs: Sequence[tuple[str, str]]) -> dict[str, Tensor]:
    """The network's inputs for several pairs, padded to one length."""
    unknown = tokenizer.token_to_id("[UNK]")
    laid_out = [
        lay_out(tokenizer.encode(a).ids, tokenizer.encode(b).ids, unknown) for a, b in pairs
    ]
    longest = max(len(inputs["ids"]) for inputs in laid_out)
    batch = {}
    for name in laid_out[0]:
        filler = PADDING if name == "relations" else 0
        rows = [inputs[name] for inputs in laid_out]
        padded = [np.pad(row, (0, longest - len(row)), constant_values=filler) for row in rows]
        batch[name] = torch.from_numpy(np.stack(padded))
    return batch


def fit(
    network: JointNetwork,
    tokenizer: Tokenizer,
    examples: Sequence[Example],
    schedule: Schedule,
    work: Path,
) -> None:
    steps = _steps(tokenizer, examples, schedule)
    optimiser = _optimiser(network, schedule)
    peak_rates = [group["lr"] for group in optimiser.param_groups]
    run = hashlib.sha256(ascii((schedule, examples)).encode()).hexdigest()[:12]
    checkpoint = work / f"checkpoint-{run}.safetensors"
    done = restore(checkpoint, network, optimiser) if checkpoint.exists() else 0
    network.train()
    network.separate.eval()
    losses = []
    with task("Training", len(steps), "steps") as advance:
        advance(done)
        for number, batches in enumerate(steps[done:], done + 1):
            torch.manual_seed(schedule.seed * len(steps) + number)
            share = (number - 0.5) / len(steps)
            pace = min(share / schedule.warm_up, (1 - share) / (1 - schedule.warm_up))
            for group, peak in zip(optimiser.param_groups, peak_rates, strict=True):
                group["lr"] = peak * pace
            optimiser.zero_grad()
            for batch in batches:
                loss = _loss(network, tokenizer, batch, schedule)
                (loss / len(batches)).backward()
                losses.append(loss.item())
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            if number % _CHECKPOINT_STEPS == 0 or number == len(steps):
                _save(checkpoint, network, optimiser, number)
                log.info("Step %d of %d: loss %.3f", number, len(steps), np.mean(losses))
                losses.clear()
            advance(1)
    network.eval()


def _steps(
    tokenizer: Tokenizer, examples: Sequence[Example], schedule: Schedule
) -> list[list[list[Example]]]:
    rng = random.Random(schedule.seed)
    lengths = [len(tokenizer.encode(e.a)) + len(tokenizer.encode(e.b)) for e in examples]
    batches: list[list[Example]] = []
    for _ in range(schedule.epochs):
        order = sorted(range(len(examples)), key=lambda index: (lengths[index], rng.random()))
        epoch = [
            [examples[index] for index in order[start : start + _BATCH_PAIRS]]
            for start in range(0, len(order), _BATCH_PAIRS)
        ]
        batches += rng.sample(epoch, len(epoch))
    return [
        batches[at : at + _BATCHES_PER_STEP] for at in range(0, len(batches), _BATCHES_PER_STEP)
    ]


def _optimiser(network: JointNetwork, schedule: Schedule) -> torch.optim.Optimizer:
    def rate(name: str) -> float:
        if name.endswith("relation_bias"):
            return schedule.bias_rate
        return schedule.encoder_rate if name.startswith("joint.") else schedule.head_rate

    groups = [
        {"params": [parameter], "lr": rate(name)}
        for name, parameter in network.named_parameters()
        if parameter.requires_grad
    ]
    return torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)


def _loss(
    network: JointNetwork, tokenizer: Tokenizer, batch: Sequence[Example], schedule: Schedule
) -> Tensor:
    score, logits, *_ = network(**tensors(tokenizer, [(e.a, e.b) for e in batch]))
    target = torch.tensor([example.score for example in batch])
    # Scores are clipped in use, so overshooting an end of the scale that was the target is free.
    free = ((score > 5) & (target == 5)) | ((score < 0) & (target == 0))
    weights = torch.tensor([example.weight for example in batch]) * ~free
    regression = weights * 2 * functional.huber_loss(score, target, reduction="none")

    labels = torch.tensor([[e.judgements.get(name, -1.0) for name in JUDGEMENTS] for e in batch])
    judging = functional.binary_cross_entropy_with_logits(
        logits, labels.clamp(min=0), weight=(labels >= 0).float()
    )
    loss: Tensor = regression.mean() + schedule.judgement_weight * judging
    return loss


def _save(path: Path, network: JointNetwork, optimiser: torch.optim.Optimizer, done: int) -> None:
    state = {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        state |= {f"{index}/{name}": value for name, value in moments.items()}
    with atomic_file(path) as stream:
        stream.write(safetensors.torch.save({**state, "progress/done": torch.tensor(done)}))


def restore(path: Path, network: JointNetwork, optimiser: torch.optim.Optimizer) -> int:
    """Load a checkpoint, and return how many steps it had taken."""
    parts: dict[str, dict[str, Tensor]] = {}
    for key, value in safetensors.torch.load(path.read_bytes()).items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = value
    network.load_state_dict(parts["network"])
    moments = {int(part): values for part, values in parts.items() if part.isdigit()}
    optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})
    return int(parts["progress"]["done"])
