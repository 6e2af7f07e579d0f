"""Measure the multilingual model, beside the encoder that it is built on."""

import time
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from peers import sentence_transformer
from sklearn.metrics import roc_auc_score

import samesense
from recipes.multilingual.examples import LEFT_OUT, held_out
from recipes.sources import records
from samesense.cli.terminal import print_table
from samesense.models.published import MINILM

_EVERYDAY = Path(__file__).with_name("verdicts") / "multilingual-test.tsv"
_TIMED_PAIRS = 300


def scores(model: samesense.Model) -> None:
    sets = defaultdict(list)
    for example in held_out():
        sets[example.source, example.languages].append(example)
    rows, gains = [], []
    for (source, languages), examples in sets.items():
        pairs, gold = [(each.a, each.b) for each in examples], [each.gold for each in examples]
        # The model's vectors are the peer's own.
        vectors = model.embed(text for pair in pairs for text in pair)
        cosines = (vectors[0::2] * vectors[1::2]).sum(1)
        ours, theirs = (
            roc_auc_score(gold, found) if source == "paws-x" else np.corrcoef(gold, found)[0, 1]
            for found in (model.score_pairs(pairs), cosines)
        )
        rows.append([source, languages, str(len(pairs)), f"{ours:.3f}", f"{theirs:.3f}"])
        if source == "stsb-mt" and languages not in LEFT_OUT:
            gains.append(ours - theirs)
    print_table(["Set (Pearson; paws-x AUC)", "Languages", "Pairs", model.name, "Peer"], rows)
    print(f"Mean gain on stsb-mt, without {' and '.join(LEFT_OUT)}: {fmean(gains):.3f}")


def verdicts(model: samesense.Model, path: Path) -> None:
    cases = [*records(path, quoted=False)]
    counts: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: {True: [], False: []})
    explained = model.explain_pairs((case["a"], case["b"]) for case in cases)
    for case, explanation in zip(cases, explained, strict=True):
        is_across = case["language_a"] != case["language_b"]
        for group in ("all", "across two" if is_across else case["language_a"]):
            counts[group][case["expected"] == "same"].append(explanation.verdict == "same")
    rows = [
        [group, *(f"{sum(each)}/{len(each)}" for each in found.values())]
        for group, found in counts.items()
    ]
    print_table(["Languages", "Rewordings called same", "Different pairs called same"], rows)


def speed(model: samesense.Model) -> None:
    """Each text is new to the model, which keeps the states of those that it has seen."""
    examples = [each for each in held_out() if each.source == "stsb-mt"]
    pairs = [(each.a, each.b) for each in examples[:: len(examples) // _TIMED_PAIRS]]
    peer = sentence_transformer(MINILM)
    rows = []
    for name, score in ((model.name, model.score_pairs), ("Peer", peer)):
        score([("Das ist ein Anfang.", "Es beginnt.")])
        clock, processor = time.perf_counter(), time.process_time()
        score(pairs)
        seconds = time.perf_counter() - clock, time.process_time() - processor
        rows.append([name, *(f"{len(pairs) / each:.0f}" for each in seconds)])
    print_table(["Scorer", "Pairs a second", "Pairs a CPU-second"], rows)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["scores", "verdicts", "speed"])
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--pairs", type=Path, default=_EVERYDAY, help="for verdicts")
    arguments = parser.parse_args()
    chosen = samesense.load(arguments.model)
    if arguments.measure == "verdicts":
        verdicts(chosen, arguments.pairs)
    else:
        {"scores": scores, "speed": speed}[arguments.measure](chosen)
