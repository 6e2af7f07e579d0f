"""Throughput, latency, cold start and peak memory. They mean something only on an idle machine."""

import csv
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from peers import MINILM, Scorer
from process_cost import cost_of

from samesense.evaluation.sts import sts_year
from samesense.text.normalise import sentence_key

PAIRS = 1000
ROUNDS = 5
ONE_PAIR = ("How do I reset my password?", "I forgot my password.")
PEER_COMPARE = f"""
from sentence_transformers import SentenceTransformer
model = SentenceTransformer({MINILM!r}, device="cpu")
a, b = model.encode(list({ONE_PAIR!r}))
print(model.similarity(a, b))
"""


def unrepeated_pairs() -> list[tuple[str, str]]:
    """A sample of STS 2012-2015 in which no sentence stands twice, so no cache can help."""
    pairs = [pair for year in range(2012, 2016) for each in sts_year(year) for pair in each.pairs]
    random.Random(0).shuffle(pairs)
    seen, chosen = set(), []
    for pair in pairs:
        keys = set(map(sentence_key, pair))
        if len(keys) == 2 and seen.isdisjoint(keys):
            seen |= keys
            chosen.append(pair)
    return chosen[:PAIRS]


def median_seconds(jobs: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The jobs take turns, so that a slow spell of the machine falls on all."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def fresh_process(*words: str) -> bytes:
    # The peer's model is on disk by now, and it isn't charged for asking the hub about updates.
    environment = {**os.environ, "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, *words]
    return subprocess.run(command, check=True, capture_output=True, env=environment).stdout


def pairs_per_second(
    scorers: Sequence[Scorer], pairs: Sequence[tuple[str, str]], rounds: int = ROUNDS
) -> list[float]:
    for score in scorers:
        score([ONE_PAIR] * 8)
    jobs = [partial(score, pairs) for score in scorers]
    return [len(pairs) / seconds for seconds in median_seconds(jobs, rounds)]


def latency(score: Scorer, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """The median and 99th percentile for one pair at a time, in milliseconds."""
    seconds = median_seconds([partial(score, [pair]) for pair in pairs], rounds=1)
    return list(1000 * np.percentile(seconds, [50, 99]))


def cold_starts(models: Sequence[str]) -> list[float]:
    """Seconds for one pair in a fresh process, with each of our models and then with the peer."""
    compare = partial(fresh_process, "-m", "samesense", "compare", *ONE_PAIR, "--model")
    jobs = [partial(compare, model) for model in models]
    return median_seconds([*jobs, partial(fresh_process, "-c", PEER_COMPARE)], rounds=3)


def peak_megabytes(model: str, count: int) -> float:
    """Of `samesense score` on a file of `count` pairs, numbered so that no text repeats."""
    pairs = unrepeated_pairs()
    with tempfile.TemporaryDirectory() as folder:
        given, scored = Path(folder, "pairs.csv"), Path(folder, "scored.csv")
        with given.open("w", encoding="utf-8", newline="") as file:
            rows = ([f"{text} {n}" for text in pairs[n % len(pairs)]] for n in range(count))
            csv.writer(file).writerow(["a", "b"])
            csv.writer(file).writerows(rows)
        return cost_of("-m", "samesense", "score", given, "--model", model, "-o", scored).megabytes
