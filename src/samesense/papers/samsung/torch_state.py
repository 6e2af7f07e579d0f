"""Repeatable PyTorch runs, and their weights as plain arrays."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from samesense.adapt.torch_threads import torch_threads
from samesense.papers.samsung.word_space import Arrays


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """On one thread, sums are made in one order, and matrices this small gain little from more."""
    with torch_threads(1), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


def weights_of(module: torch.nn.Module) -> Arrays:
    return {name: tensor.numpy().copy() for name, tensor in module.state_dict().items()}
