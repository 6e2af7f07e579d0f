"""What other measures would add to a model's score, in domains that their weights are new to.

Each domain in turn is left out, a ridge regression on the rest corrects the score, and the table
gives the mean of the left-out domains' Pearson correlations.
"""

import random
import time
import warnings
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from rapidfuzz import fuzz

import samesense
from recipes import splits
from samesense.cli.terminal import print_table
from samesense.evaluation.metrics import pearson

Pairs = Sequence[tuple[str, str]]

PAIRS_PER_DOMAIN = 200
RIDGE = 100.0


def graded_pairs() -> list[splits.SourcePair]:
    """The development part of STS 2015, and samples of the sets that no model trains on."""
    chosen, rng = splits.pairs("development", "sts15"), random.Random(0)
    for source in ("sts12/MSRpar", "sts12/SMTnews", "sts12/SMTeuroparl"):
        whole = [pair for pair in splits.pairs("train", "sts12") if pair.source == source]
        chosen += rng.sample(whole, PAIRS_PER_DOMAIN)
    return chosen


def cheap_measures(pairs: Pairs) -> np.ndarray:
    """As in both papers: shared words and character n-grams, edit distance, and length."""

    def dice(a: set[str], b: set[str]) -> float:
        return 2 * len(a & b) / max(len(a) + len(b), 1)

    def measures(a: str, b: str) -> list[float]:
        grams = [[{t[i : i + n] for i in range(len(t) - n + 1)} for t in (a, b)] for n in (3, 5)]
        shared = [dice(*each) for each in ([set(a.split()), set(b.split())], *grams)]
        return [*shared, fuzz.ratio(a, b), min(len(a), len(b)) / max(len(a), len(b))]

    return np.array([measures(a.lower(), b.lower()) for a, b in pairs])


def finder_signals(model: samesense.Model, pairs: Pairs) -> np.ndarray:
    columns = model.comparer().signals(pairs)
    return np.column_stack(list(columns.values()))


def left_out_pearson(
    score: np.ndarray, extra: np.ndarray, gold: np.ndarray, domains: np.ndarray
) -> float:
    inputs = np.column_stack([score, extra])
    inputs, errors = inputs / (inputs.std(0) + 1e-9), gold - score
    # A domain's own mean says nothing of how its pairs rank.
    for domain in set(domains):
        inputs[domains == domain] -= inputs[domains == domain].mean(0)
        errors[domains == domain] -= errors[domains == domain].mean()
    results = []
    for domain in sorted(set(domains)):
        out = domains == domain
        products = inputs[~out].T @ inputs[~out] + RIDGE * np.eye(inputs.shape[1])
        weights = np.linalg.solve(products, inputs[~out].T @ errors[~out])
        results.append(pearson(score[out] + inputs[out] @ weights, gold[out]))
    return float(np.mean(results))


def timed(measure: Callable[[Pairs], np.ndarray], pairs: Pairs) -> tuple[np.ndarray, float]:
    start = time.process_time()
    return measure(pairs), 1000 * (time.process_time() - start) / len(pairs)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    model = samesense.load(parser.parse_args().model)
    warnings.simplefilter("ignore", samesense.SamesenseWarning)
    graded = graded_pairs()
    pairs = [(pair.a, pair.b) for pair in graded]
    gold, domains = np.array([p.gold for p in graded]), np.array([p.source for p in graded])
    score, cost = timed(model.score_pairs, pairs)
    signals, cost_with_signals = timed(partial(finder_signals, model), pairs)
    added = {
        "The papers' cheap measures": timed(cheap_measures, pairs),
        "The score of fast": timed(samesense.load("fast").score_pairs, pairs),
        "The conflict finders' signals": (signals, cost_with_signals - cost),
    }
    columns, costs = zip(*added.values(), strict=True)
    rows = {"Nothing": (np.empty((len(pairs), 0)), 0.0), **added}
    rows["All three"] = np.column_stack(columns), sum(costs)
    print_table(
        ("Added to the score", "Pearson", "CPU ms per pair"),
        [
            (name, f"{left_out_pearson(score, extra, gold, domains):.3f}", f"{cost + more:.1f}")
            for name, (extra, more) in rows.items()
        ],
    )


if __name__ == "__main__":
    main()
