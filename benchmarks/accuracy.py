"""Measures of accuracy. As a command, it prints only those that may guide a choice of model."""

import warnings
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from peers import Scorer, sentence_transformer

import samesense
from recipes import splits
from recipes.families import contrast_pairs, contrasts
from recipes.sources import SourcePair
from recipes.splits import NEVER_TRAINED
from samesense.cli.terminal import print_table
from samesense.evaluation import metrics
from samesense.evaluation.sts import sts_year
from samesense.model import build
from samesense.models.neural.gpu import dequantised
from samesense.models.neural.model import GRAPH_FILE
from samesense.text.normalise import normalise

STS16 = "STS 2016, weighted Pearson"


def scored(score: Scorer, pairs: Sequence[SourcePair]) -> np.ndarray:
    return score([(pair.a, pair.b) for pair in pairs])


def sts16(score: Scorer) -> dict[str, float]:
    sets = sts_year(2016)
    predicted, gold = [score(each.pairs) for each in sets], [each.gold for each in sets]
    unseen = [index for index, each in enumerate(sets) if each.name != "headlines"]
    return {
        STS16: metrics.weighted_pearson(predicted, gold),
        "  without headlines": metrics.weighted_pearson(
            [predicted[i] for i in unseen], [gold[i] for i in unseen]
        ),
        "  mean absolute error": metrics.mean_absolute_error(
            np.concatenate(predicted), np.concatenate(gold)
        ),
    }


def by_set(score: Scorer, pairs: Sequence[SourcePair]) -> float:
    sets = [list(rows) for _, rows in groupby(pairs, lambda pair: pair.source)]
    gold = [np.array([pair.gold for pair in rows]) for rows in sets]
    return metrics.weighted_pearson([scored(score, rows) for rows in sets], gold)


def frozen_part(score: Scorer, part: splits.Part) -> dict[str, float]:
    paws, negations = splits.pairs(part, "paws"), splits.pairs(part, "cannot")
    name = part.replace("_", "-").capitalize()
    return {
        f"{name} PAWS, AUC": metrics.area_under_roc(
            scored(score, paws), [pair.label == "same" for pair in paws]
        ),
        f"{name} CANNOT, share scored 4 or more": float((scored(score, negations) >= 4).mean()),
        f"{name} STS 2015, weighted Pearson": by_set(score, splits.pairs(part, "sts15")),
    }


def without_int8(model: samesense.Model, part: splits.Part) -> dict[str, float]:
    """The same weights in 32-bit arithmetic, as on a GPU."""
    graph = dequantised(model.saved.files[GRAPH_FILE])
    exact = build(replace(model.saved, files={**model.saved.files, GRAPH_FILE: graph}), "fp32")
    return {"  in fp32": by_set(exact.score_pairs, splits.pairs(part, "sts15"))}


def new_domains(score: Scorer) -> dict[str, float]:
    """Sets that no shipped model trains on."""
    pairs = [p for p in splits.pairs("train", "sts12") if not p.source.endswith("-train")]
    return {
        f"{prefix}, never trained on": by_set(
            score, [p for p in pairs if p.source.startswith(prefix)]
        )
        for prefix in NEVER_TRAINED
    }


def equivalence(model: samesense.Model) -> dict[str, float]:
    """The `equivalent` judgement alone, on families that no model trains on."""
    if not isinstance(model.scorer, samesense.Entailer):
        return {}
    pairs = [
        pair
        for family in contrasts(development=True)
        for pair in contrast_pairs(family)
        if pair.a == family.members["text"]
    ]
    judged = model.scorer.entail([(normalise(pair.a), normalise(pair.b)) for pair in pairs])
    chances = np.array([each["equivalent"] for each in judged])
    is_same = np.array([pair.label == "same" for pair in pairs])
    accepted = chances[is_same] > np.quantile(chances[~is_same], 0.98)
    return {"Rewordings accepted at 2% of changes": float(accepted.mean())}


def calibration(score: Scorer) -> dict[str, float]:
    pairs = splits.pairs("development", "sts15")
    marks, gold = scored(score, pairs).round(), np.array([pair.gold for pair in pairs])
    return {f"Mean gold where the score rounds to {n}": gold[marks == n].mean() for n in range(6)}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    name = parser.parse_args().model
    warnings.simplefilter("ignore", samesense.SamesenseWarning)
    model = samesense.load(name)
    ours, peer = (
        frozen_part(score, "development") | new_domains(score) | calibration(score)
        for score in (model.score_pairs, sentence_transformer())
    )
    rows = [
        (row, f"{value:.3f}", f"{peer[row]:.3f}" if row in peer else "")
        for row, value in (ours | equivalence(model)).items()
    ]
    print_table(("", name, "all-MiniLM-L6-v2"), rows)


if __name__ == "__main__":
    main()
