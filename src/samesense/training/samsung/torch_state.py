"""Repeatable PyTorch runs, and their weights as plain arrays."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from samesense.models.samsung.word_space import Arrays


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """On one thread, sums are made in one order, and matrices this small gain little from more."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def weights_of(module: torch.nn.Module) -> Arrays:
    return {name: tensor.numpy().copy() for name, tensor in module.state_dict().items()}
