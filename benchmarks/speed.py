"""Throughput and cold start, as ratios to sentence-transformers. Run it on an idle machine."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from peers import MINILM, sentence_transformer

import samesense
from samesense.cli.terminal import print_table
from samesense.evaluation.sts import sts_year
from samesense.text.normalise import sentence_key

PAIRS = 1000
ROUNDS = 7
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


def median_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The jobs take turns, so that a slow spell of the machine falls on both."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(ROUNDS):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def fresh_process(*words: str) -> None:
    # The peer's model is on disk by now, and it isn't charged for asking the hub about updates.
    environment = {**os.environ, "HF_HUB_OFFLINE": "1"}
    subprocess.run([sys.executable, *words], check=True, capture_output=True, env=environment)


def main() -> None:
    pairs = unrepeated_pairs()
    scorers = (samesense.load().score_pairs, sentence_transformer())
    for score in scorers:
        score(pairs[:64])
    ours, theirs = (len(pairs) / s for s in median_seconds(*(partial(s, pairs) for s in scorers)))
    our_start, their_start = median_seconds(
        partial(fresh_process, "-m", "samesense", "compare", *ONE_PAIR),
        partial(fresh_process, "-c", PEER_COMPARE),
    )
    print(f"{len(pairs):,} pairs, {os.cpu_count()} cores, median of {ROUNDS} rounds")
    print_table(
        ("", "samesense", "sentence-transformers", "ratio"),
        [
            ("pairs per second", f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.2f}"),
            (
                "cold compare, seconds",
                f"{our_start:.2f}",
                f"{their_start:.2f}",
                f"{our_start / their_start:.2f}",
            ),
        ],
    )


if __name__ == "__main__":
    main()
