"""Accuracy beside sentence-transformers. `--development` shows only what may guide a choice."""

import warnings
from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from peers import Scorer, sentence_transformer

import samesense
from samesense.cli.terminal import print_table
from samesense.evaluation import metrics
from samesense.evaluation.sts import sts_year
from samesense.training import splits
from samesense.training.sources import SourcePair


def scored(score: Scorer, pairs: Sequence[SourcePair]) -> np.ndarray:
    return score([(pair.a, pair.b) for pair in pairs])


def sts16(score: Scorer) -> dict[str, float]:
    sets = sts_year(2016)
    predicted, gold = [score(each.pairs) for each in sets], [each.gold for each in sets]
    unseen = [index for index, each in enumerate(sets) if each.name != "headlines"]
    return {
        "STS 2016, weighted Pearson": metrics.weighted_pearson(predicted, gold),
        "  without headlines": metrics.weighted_pearson(
            [predicted[i] for i in unseen], [gold[i] for i in unseen]
        ),
        "  mean absolute error": metrics.mean_absolute_error(
            np.concatenate(predicted), np.concatenate(gold)
        ),
    }


def frozen_part(score: Scorer, part: splits.Part) -> dict[str, float]:
    sets = [list(rows) for _, rows in groupby(splits.pairs(part, "sts15"), lambda p: p.source)]
    paws, negations = splits.pairs(part, "paws"), splits.pairs(part, "cannot")
    return {
        f"STS 2015 {part}, weighted Pearson": metrics.weighted_pearson(
            [scored(score, rows) for rows in sets],
            [np.array([pair.gold for pair in rows]) for rows in sets],
        ),
        f"PAWS {part}, AUC": metrics.area_under_roc(
            scored(score, paws), [pair.label == "same" for pair in paws]
        ),
        f"CANNOT {part}, share scored 4 or more": float((scored(score, negations) >= 4).mean()),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", samesense.SamesenseWarning)
    columns = [
        frozen_part(score, "development")
        if arguments.development
        else sts16(score) | frozen_part(score, "held_out")
        for score in (samesense.load(arguments.model).score_pairs, sentence_transformer())
    ]
    rows = [(name, *(f"{column[name]:.3f}" for column in columns)) for name in columns[0]]
    print_table(("", arguments.model, "all-MiniLM-L6-v2"), rows)


if __name__ == "__main__":
    main()
