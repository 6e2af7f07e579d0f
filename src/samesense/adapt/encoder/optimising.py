"""How our own networks are trained: seeded, resumable, and on a GPU if there is one."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from samesense.atomic import atomic_file
from samesense.progress import log, task

Rows = NDArray[np.intp]

_CHECKPOINT_SECONDS = 300.0
_REPORT_STEPS = 200
_WARM_UP = 0.06
_JUDGEMENT_WEIGHT = 1.5


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def reduced_precision() -> AbstractContextManager[Any]:
    """Sixteen-bit products where they are native, and so several times faster. Else, slower."""
    is_native = torch.cuda.is_available() or any(
        map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16"))
    )
    return torch.autocast(device().type, torch.bfloat16, enabled=is_native)


def digest(*inputs: object) -> str:
    """Names a cached result by all that it was made from."""
    hashed = hashlib.sha256()
    for each in inputs:
        hashed.update(each.tobytes() if isinstance(each, np.ndarray) else ascii(each).encode())
    return hashed.hexdigest()[:16]


def shuffled_steps(
    lengths: NDArray[np.integer], epochs: int, size: int, batches: int, seed: int
) -> list[list[Rows]]:
    """Each step's batches. Rows of like length share a batch, to waste little on padding.

    Length follows the source, so a step can sum several batches.
    """
    rng, drawn = np.random.default_rng(seed), []
    for _ in range(epochs):
        # Blurred, or each batch would come from the few sources that have its exact length.
        order = np.argsort(lengths * rng.uniform(1, 1.15, len(lengths)))
        drawn += [order[at : at + size] for at in rng.permutation(range(0, len(order), size))]
    return [drawn[at : at + batches] for at in range(0, len(drawn), batches)]


def pace(step: int, steps: int, warm_up: float) -> float:
    """The share of the peak rate at a step from 0: it rises through `warm_up`, then falls to 0."""
    share = (step + 0.5) / steps
    return min(share / warm_up, (1 - share) / (1 - warm_up))


def lesson_loss(score: Tensor, logits: Tensor, table: Tensor) -> Tensor:
    """Against rows of `Lessons.table`."""
    known, table = ~table.isnan(), table.nan_to_num()
    score, target = score.float(), table[:, 1]
    # Scores are clipped in use, so overshooting an end of the scale that was the target is free.
    free = ((score > 5) & (target >= 5)) | ((score < 0) & (target <= 0))
    errors = 2 * functional.huber_loss(score, target, reduction="none")
    judging = functional.binary_cross_entropy_with_logits(
        logits.float(), table[:, 2:], weight=known[:, 2:].float()
    )
    return (table[:, 0] * (known[:, 1] & ~free) * errors).mean() + _JUDGEMENT_WEIGHT * judging


def optimise(
    module: nn.Module,
    rate_of: Callable[[str], float],
    steps: Sequence[Sequence[Rows]],
    loss_of: Callable[[Rows], Tensor],
    checkpoint: Path | None,
) -> None:
    """Adam, with each parameter's rate rising to `rate_of(its name)` and falling to nothing."""
    trained = {name: p for name, p in module.named_parameters() if p.requires_grad}
    peaks = sorted({rate_of(name) for name in trained})
    groups = [{"params": [p for n, p in trained.items() if rate_of(n) == peak]} for peak in peaks]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
    done = _restore(checkpoint, module, optimiser) if checkpoint and checkpoint.exists() else 0
    saved_at, losses = time.monotonic(), []
    module.train()
    with task("Training", len(steps), "steps") as advance:
        advance(done)
        for number, batches in enumerate(steps[done:], done + 1):
            torch.manual_seed(number)
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * pace(number - 1, len(steps), _WARM_UP)
            optimiser.zero_grad()
            for rows in batches:
                loss = loss_of(rows)
                (loss / len(batches)).backward()
                losses.append(loss.detach())
            nn.utils.clip_grad_norm_(trained.values(), 2.0)
            optimiser.step()
            last = number == len(steps)
            if checkpoint and (last or time.monotonic() - saved_at >= _CHECKPOINT_SECONDS):
                _save(checkpoint, trained, None if last else optimiser, number)
                saved_at = time.monotonic()
            if last or number % _REPORT_STEPS == 0:
                log.info("Step %d of %d: loss %.3f", number, len(steps), torch.stack(losses).mean())
                losses.clear()
            advance(1)
    module.zero_grad()
    module.eval()


def _save(
    path: Path, trained: dict[str, nn.Parameter], optimiser: torch.optim.Optimizer | None, done: int
) -> None:
    state = {f"module/{name}": value.detach() for name, value in trained.items()}
    for index, moments in optimiser.state_dict()["state"].items() if optimiser else ():
        state |= {f"{index}/{name}": value for name, value in moments.items()}
    with atomic_file(path) as stream:
        stream.write(safetensors.torch.save({**state, "progress/done": torch.tensor(done)}))


def _restore(path: Path, module: nn.Module, optimiser: torch.optim.Optimizer) -> int:
    """Load a checkpoint, and return how many steps it had taken."""
    parts: dict[str, dict[str, Tensor]] = {}
    for key, value in safetensors.torch.load_file(path).items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = value
    module.load_state_dict(parts["module"], strict=False)
    moments = {int(part): values for part, values in parts.items() if part.isdigit()}
    optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})
    return int(parts["progress"]["done"])
