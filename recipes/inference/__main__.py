"""Train the judge and save it in a folder. Run it again to resume."""

import json
import logging
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from recipes.inference.examples import Lesson, stages
from recipes.inference.network import Chances, JudgeNetwork
from samesense.adapt.encoder import optimising
from samesense.adapt.encoder.onnx_export import quantised, traced
from samesense.models.inference import KIND
from samesense.models.inference.model import GRAPH_FILE, PIECES_FILE, UNKNOWN, PairTokenizer
from samesense.models.saved import SavedModel
from samesense.resources.locations import home

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
BASE_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"

# Pieces are listed from the commonest, after the markers and 256 bytes that are never used.
_KEPT_PIECES = [*range(UNKNOWN + 1), *range(260, 56_000)]
# The lowest layers stay as they are, which saves a sixth of the time.
_FROZEN_LAYERS = 3
_RATE, _HEAD_RATE = 7e-5, 5e-4
# Each stage's share of those rates.
_PACES = 1, 0.7, 0.5
_BATCH_PAIRS, _BATCHES_A_STEP = 16, 2


def main() -> None:
    parser = ArgumentParser(prog="python -m recipes.inference", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to save the judge")
    folder = parser.parse_args().folder
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("samesense").setLevel(logging.INFO)
    # Tiny gradients would otherwise be slow to multiply.
    torch.set_flush_denormal(True)
    network, pieces = pretrained()
    taught = stages()
    for given, pace in zip(taught, _PACES, strict=True):
        train(network, PairTokenizer(pieces), given, pace)
    sources = Counter(lesson.source for given in taught for lesson in given)
    saved(network, pieces, sources).write(folder)


def pretrained() -> tuple[JudgeNetwork, bytes]:
    tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL, revision=BASE_REVISION).backend_tokenizer
    vocabulary = json.loads(tokenizer.to_str())["model"]["vocab"]
    # A name with a space is never found in a text, so "[SEP]" there stays five characters.
    vocabulary[: UNKNOWN + 1] = [(f"{name} marker", 0) for name, _ in vocabulary[: UNKNOWN + 1]]
    pieces = "".join("{}\t{:.3f}\n".format(*vocabulary[index]) for index in _KEPT_PIECES)
    base = AutoModelForSequenceClassification.from_pretrained(BASE_MODEL, revision=BASE_REVISION)
    return JudgeNetwork(base, _KEPT_PIECES), pieces.encode()


def train(
    network: JudgeNetwork, tokenizer: PairTokenizer, given: Sequence[Lesson], pace: float
) -> None:
    device = optimising.device()
    ids = [torch.tensor(tokenizer.encode(lesson.pair)) for lesson in given]
    targets = torch.tensor([lesson.targets for lesson in given], dtype=torch.float32, device=device)
    lengths = np.array([len(each) for each in ids])
    steps = optimising.shuffled_steps(lengths, 1, _BATCH_PAIRS, _BATCHES_A_STEP, seed=0)
    network.to(device).layers[:_FROZEN_LAYERS].requires_grad_(False)

    def loss_of(rows: optimising.Rows) -> Tensor:
        batch = pad_sequence([ids[row] for row in rows], batch_first=True).to(device)
        with optimising.reduced_precision():
            logits: Tensor = network(batch).float()
        known, table = ~targets[rows].isnan(), targets[rows].nan_to_num()
        inference = -(table[:, :3] * logits[:, :3].log_softmax(1)).sum()
        others = functional.binary_cross_entropy_with_logits(
            logits[:, 3:], table[:, 3:], weight=known[:, 3:].float(), reduction="sum"
        )
        return (inference + others) / len(rows)

    name = optimising.digest(given, BASE_REVISION, _FROZEN_LAYERS, _RATE, pace, _BATCH_PAIRS)
    (work := home() / "work" / "judge").mkdir(parents=True, exist_ok=True)
    optimising.optimise(
        network,
        lambda parameter: pace * (_HEAD_RATE if parameter.startswith("head") else _RATE),
        steps,
        loss_of,
        work / f"{name}.safetensors",
    )


def saved(network: JudgeNetwork, pieces: bytes, sources: Counter[str]) -> SavedModel:
    example = {"ids": torch.tensor([[1, 5, 6, 2, 7, 2]])}
    graph = traced(Chances(network.cpu()), example, ["chances"], {"ids": ["one", "tokens"]})
    files = {GRAPH_FILE: quantised(graph), PIECES_FILE: pieces}
    settings = {"training_pairs": dict(sorted(sources.items()))}
    return SavedModel(KIND, files, settings, BASE_MODEL, tuple(sorted(sources)))


if __name__ == "__main__":
    main()
