"""What the jobs' cut-offs keep and cost at each size of table, on development pairs.

Run it after new weights. It tries each value of CUTOFFS, in retrieve/cutoffs.py, a step lower
and a step higher. The search by rare words is left out.
"""

import random
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

import numpy as np
from planting import paraphrases, planted_table

import samesense
from recipes import splits
from samesense.cli.terminal import print_table
from samesense.compare.forms import ruled_out
from samesense.compare.policy import Policy
from samesense.retrieve.cutoffs import Cutoffs, cutoffs_for
from samesense.retrieve.shortlist import NEAREST

STEPS = Cutoffs(0.05, 0.2, 0.04, 0.3)
SAMPLED_ROWS = 1_500
FAST = samesense.load("fast")


def accepted_pairs() -> dict[str, list[tuple[str, str]]]:
    rewordings = [p for p in splits.pairs("development", "rewordings") if p.label == "same"]
    sts, paws = ([pair[:2] for pair in source] for source in paraphrases("development"))
    sources = {"STS": sts, "PAWS": paws[:100], "rewordings": [(p.a, p.b) for p in rewordings[::2]]}
    explain = samesense.load().explain_pairs
    return {
        name: [(each.a, each.b) for each in explain(pairs) if each.verdict == "same"]
        for name, pairs in sources.items()
    }


def measured(pairs: Sequence[tuple[str, str]], backgrounds: Sequence[float]) -> np.ndarray:
    """The cosines, scores and leads. A pair that is ruled out scores -1."""
    a, b = (FAST.embed(side) for side in zip(*pairs, strict=True))
    cosines = (a * b).sum(1)
    scores = np.where([ruled_out(*pair, Policy()) for pair in pairs], -1, FAST.score_pairs(pairs))
    return np.stack([cosines, scores, cosines - backgrounds])


def among_rows(pairs: list[tuple[str, str]], vectors: np.ndarray) -> np.ndarray:
    """As if each pair were planted in the table, the later text at a random row."""
    ends = random.Random(0).choices(range(NEAREST, len(vectors)), k=len(pairs))
    queries = FAST.embed(b for _, b in pairs)
    near = (np.sort(vectors[:end] @ query) for query, end in zip(queries, ends, strict=True))
    return measured(pairs, [cosines[1 - NEAREST] for cosines in near])


def own_neighbours(rows: list[str], vectors: np.ndarray) -> np.ndarray:
    pairs, backgrounds = [], []
    for row in random.Random(0).choices(range(NEAREST, len(rows)), k=SAMPLED_ROWS):
        cosines = vectors[:row] @ vectors[row]
        near = np.argpartition(cosines, -NEAREST)[-NEAREST:]
        pairs += [(rows[row], rows[other]) for other in near]
        backgrounds += [cosines[near].min()] * NEAREST
    return measured(pairs, backgrounds)


def passing(measures: np.ndarray, cutoffs: Cutoffs) -> np.ndarray:
    cosines, scores, leads = measures
    outright = (cosines >= cutoffs.cosine) & (scores >= cutoffs.score)
    return outright | ((leads >= cutoffs.lead) & (scores >= cutoffs.score_with_lead))


def trials(now: Cutoffs) -> Iterator[tuple[str, Cutoffs]]:
    yield "as they are", now
    for name, step in STEPS._asdict().items():
        for value in (getattr(now, name) - step, getattr(now, name) + step):
            yield f"{name} {value:.2f}", now._replace(**{name: value})


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    sizes, accepted = parser.parse_args().rows, accepted_pairs()
    for size in sizes:
        rows = planted_table(size, "train").rows
        vectors = FAST.embed(rows)
        planted = [among_rows(pairs, vectors) for pairs in accepted.values()]
        own = own_neighbours(rows, vectors)
        print(f"\n{size:,} rows: {cutoffs_for(size)}")
        print_table(
            ["Cut-offs", *(f"Kept of {len(p)} {n}" for n, p in accepted.items()), "Read per row"],
            [
                [
                    name,
                    *(f"{passing(each, cutoffs).mean():.1%}" for each in planted),
                    f"{passing(own, cutoffs).sum() / SAMPLED_ROWS:.3f}",
                ]
                for name, cutoffs in trials(cutoffs_for(size))
            ],
        )


if __name__ == "__main__":
    main()
