"""Pairwise F1 of `dedupe` at its defaults, beside its peers at their best thresholds.

It also measures how much of what the model would accept gets through the shortlist.
"""

import random
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations

import numpy as np
from peers import encoder
from planting import Table, planted_table

import samesense
from samesense.cli.terminal import print_table
from samesense.compare.policy import Policy
from samesense.jobs.candidates import Prefilter, query_of
from samesense.jobs.grouping import shortlisted
from samesense.text.normalise import normalise

Pairs = set[frozenset[str]]

THRESHOLDS = np.arange(50, 100) / 100
POOLED_COSINE = 0.55


def pairs_of(pairs: Iterable[Sequence[str]]) -> Pairs:
    return {frozenset(pair[:2]) for pair in pairs}


def grouped_pairs(rows: Sequence[str], groups: Iterable[Hashable]) -> Pairs:
    members = defaultdict(list)
    for row, group in zip(rows, groups, strict=True):
        members[group].append(row)
    return pairs_of(pair for group in members.values() for pair in combinations(group, 2))


def quality(found: Pairs, true: Pairs) -> tuple[float, float, float]:
    right = len(found & true)
    return 2 * right / (len(found) + len(true)), right / max(1, len(found)), right / len(true)


def peers(rows: list[str], vectors: np.ndarray) -> dict[str, dict[float, Pairs]]:
    """What each finds at each threshold. Both are given the same MiniLM embeddings."""
    import torch
    from semhash import SemHash
    from sentence_transformers.util import paraphrase_mining_embeddings

    mined = paraphrase_mining_embeddings(torch.from_numpy(vectors))
    mined = [(score, rows[i], rows[j]) for score, i, j in mined if score >= THRESHOLDS[0]]
    result = SemHash.from_embeddings(vectors, rows, encoder()).self_deduplicate(THRESHOLDS[0])
    by_semhash = {}
    for threshold in THRESHOLDS:
        result.rethreshold(threshold)
        keepers = {each.record: each.duplicate_of for each in result.filtered}
        by_semhash[threshold] = grouped_pairs(rows, [keepers.get(row, row) for row in rows])
    by_mining = {t: pairs_of(pair for score, *pair in mined if score >= t) for t in THRESHOLDS}
    return {"semhash": by_semhash, "paraphrase_mining": by_mining}


def show_quality(table: Table, vectors: np.ndarray | None, models: Sequence[str]) -> None:
    true, found = pairs_of(table.paraphrases), {}
    for name in models:
        groups = [each.group for each in samesense.dedupe(table.rows, model=name)]
        found[f"samesense {name}"] = grouped_pairs(table.rows, groups)
    for name, tried in ({} if vectors is None else peers(table.rows, vectors)).items():
        _, best = max((quality(pairs, true), threshold) for threshold, pairs in tried.items())
        found[f"{name} at {best:.2f}"] = tried[best]
    kinds = defaultdict(list)
    for pair in table.paraphrases + table.near_misses:
        kinds[pair.kind].append(pair)
    planted = true | pairs_of(table.near_misses)
    print(f"{len(table.rows):,} rows. After the measures, the pairs of each kind that were merged.")
    print_table(
        ["", "F1", "Precision", "Recall", *(f"{k} ({len(p)})" for k, p in kinds.items()), "Other"],
        [
            [
                name,
                *(f"{measure:.3f}" for measure in quality(pairs, true)),
                *(str(len(pairs & pairs_of(kind))) for kind in kinds.values()),
                str(len(pairs - planted)),
            ]
            for name, pairs in found.items()
        ],
    )


def show_shortlist(title: str, rows: list[str], judged: Pairs) -> None:
    """Of the `judged` pairs that the model accepts, the share that `dedupe` would have it read."""
    model = samesense.load()
    explained = model.explain_pairs(sorted(sorted(map(normalise, pair)) for pair in judged))
    accepted = pairs_of((each.a, each.b) for each in explained if each.verdict == "same")
    records, prefilter = list(map(normalise, rows)), Prefilter(model, Policy())
    cutoffs, read = prefilter.cutoffs(len(records)), set()
    for batch in shortlisted(records, prefilter, cutoffs):
        queries = [query_of(records[row], own, records) for row, own in batch.items()]
        for query, places in zip(queries, prefilter.worth_reading(queries, cutoffs), strict=True):
            read |= pairs_of((query.record, query.candidates[place]) for place in places)
    kept = len(accepted & read)
    print(
        f"{title}: {len(rows):,} rows, {len(judged):,} pairs judged, {len(accepted)} accepted. "
        f"The shortlist of {len(read):,} pairs keeps {kept} ({kept / len(accepted):.1%})."
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000, help="at most; the pairs run out first")
    parser.add_argument("--part", choices=("held_out", "development"), default="held_out")
    parser.add_argument("--models", nargs="+", default=["default", "fast"])
    parser.add_argument("--exhaustive-rows", type=int, default=160)
    parser.add_argument("--only-ours", action="store_true", help="no peers, and no shortlist")
    arguments = parser.parse_args()
    table = planted_table(arguments.rows, arguments.part)
    if arguments.only_ours:
        show_quality(table, None, arguments.models)
        return
    vectors = encoder().encode(table.rows, normalize_embeddings=True)
    show_quality(table, vectors, arguments.models)

    # The model would take days over every pair of the whole table, so it gets every planted pair
    # and all that MiniLM, which the shortlist doesn't use, finds at all alike.
    close = zip(*np.nonzero(np.triu(vectors @ vectors.T >= POOLED_COSINE, 1)), strict=True)
    pooled = pairs_of((table.rows[i], table.rows[j]) for i, j in close)
    show_shortlist("Pooled", table.rows, pooled | pairs_of(table.paraphrases + table.near_misses))
    chosen = table.paraphrases[: arguments.exhaustive_rows // 2]
    small = [text for pair in chosen for text in pair[:2]]
    random.Random(0).shuffle(small)
    show_shortlist("Exhaustive", small, pairs_of(combinations(small, 2)))


if __name__ == "__main__":
    main()
