"""`support` and `grade` beside four baselines, on sources that were left out of training whole.

The shipped judge trained on none of these. For each row the heads are fitted without its source,
and the threshold is the default. Each baseline gets the threshold that is best for that very row.
"""

import random
import re
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from peers import encoder

import samesense
from recipes.oneway.examples import Example, is_good
from recipes.oneway.fit import Read, fitted, read_answers, read_sources
from recipes.oneway.readings import KeptJudge, checker_for
from recipes.sources import records
from samesense.cli.terminal import print_table
from samesense.jobs.oneway import Case
from samesense.resources.datasets import data_file
from samesense.text.passages import passages_of

BARE = "cross-encoder/nli-deberta-v3-xsmall"
MODELS = ("default", "accurate")
LEFT_OUT = ("wice", "begin", "splices", "saf")
NEAREST = 3


def test_answers(kind: str) -> list[Example]:
    """Model-labelled, and written apart from the training data. Nothing was chosen on them."""
    return [
        Example(
            Case(row["answer"], (row["reference"],), row["question"]),
            "correct" if row["correct"] else "incorrect",
        )
        for row in records(Path(__file__).with_name("answers-test.jsonl"))
        if row["kind"] == kind
    ]


def sides(case: Case) -> tuple[str, str]:
    """The text that may say more, and the one to be found in it. Only answers have a question."""
    return (case.text, case.against[0]) if case.question else (case.against[0], case.text)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def substring(cases: Sequence[Case]) -> Iterable[float]:
    spelled = ([f" {' '.join(words(text))} " for text in sides(case)] for case in cases)
    return (wanted in whole for whole, wanted in spelled)


def rouge(size: int) -> Callable[[Sequence[Case]], Iterable[float]]:
    def recall(case: Case) -> float:
        whole, wanted = (
            set(zip(*(each[at:] for at in range(size)), strict=False))
            for each in map(words, sides(case))
        )
        return len(whole & wanted) / max(1, len(wanted))

    return lambda cases: map(recall, cases)


@cache
def vectors(texts: tuple[str, ...]) -> np.ndarray:
    return encoder().encode(list(texts), normalize_embeddings=True)


def nearest(case: Case) -> list[tuple[float, int, str]]:
    """The source's sentences that are nearest the claim; or the whole answer."""
    whole, wanted = sides(case)
    pieces = (whole,) if case.question else tuple(each.text for each in passages_of(whole))
    cosines = vectors(pieces) @ vectors((wanted,))[0]
    return sorted(zip(cosines, range(len(pieces)), pieces, strict=True), reverse=True)[:NEAREST]


def cosine(cases: Sequence[Case]) -> Iterable[float]:
    return (nearest(case)[0][0] for case in cases)


class BareJudge:
    def __init__(self) -> None:
        from sentence_transformers import CrossEncoder

        self._model = CrossEncoder(BARE, device="cpu")

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[samesense.Inference]:
        chances = self._model.predict(list(pairs), batch_size=8, apply_softmax=True).tolist()
        return [samesense.Inference(follows, clashes) for clashes, follows, _ in chances]


def bare_inference(cases: Sequence[Case]) -> Iterable[float]:
    pairs = []
    for case in cases:
        premise = " ".join(text for _, _, text in sorted(nearest(case), key=lambda each: each[1]))
        pairs.append(tuple(f"{case.question} {t}".strip() for t in (premise, sides(case)[1])))
    return (each.entailment for each in KeptJudge(BARE, BareJudge).judge(pairs))


BASELINES = {
    "substring": substring,
    "ROUGE-1": rouge(1),
    "ROUGE-2": rouge(2),
    "MiniLM": cosine,
    "bare xsmall": bare_inference,
}


def figures(scores: Iterable[float], examples: Sequence[Example], threshold: float | None) -> str:
    """Balanced accuracy, and the area under the ROC curve."""
    given, good = np.array([*scores], float), np.array([*map(is_good, examples)])
    accuracy = max(
        ((given[good] >= least).mean() + (given[~good] < least).mean()) / 2
        for least in (set(given) if threshold is None else [threshold])
    )
    area = (np.sign(given[good, None] - given[~good]).mean() + 1) / 2
    return f"{accuracy:.2f} ({area:.2f})"


def measure_accuracy() -> None:
    sources = {model: read_sources(model) for model in MODELS}
    for name in (*LEFT_OUT, "facts", "explanations"):
        ours: dict[str, list[Read]] = {
            model: read[name]
            if name in LEFT_OUT
            else list(read_answers(checker_for(model), test_answers(name)))
            for model, read in sources.items()
        }
        examples = [each.example for each in ours["accurate"]]
        row = {"": name, "examples": str(len(examples))}
        for baseline, score in BASELINES.items():
            row[baseline] = figures(score([each.case for each in examples]), examples, None)
        for model, read in sources.items():
            heads = fitted(read[n] for n in read if n != name or name not in LEFT_OUT)
            chances = {each.example: each.chance(heads) for each in ours[model]}
            row[model] = figures(map(chances.get, examples), examples, 0.5)
        print_table(list(row), [list(row.values())])


def measure_time(rounds: int = 12) -> None:
    """Five reworded sentences against 2,000 words of news. No source is met twice."""
    blocks = data_file("onestop/ADV-ELE.txt").read_text("utf-8").split("*******")
    pairs = (block.strip().splitlines() for block in blocks)
    chooser, times = random.Random(0), []
    for _ in range(rounds + 1):
        article: list[list[str]] = []
        while sum(len(pair[0].split()) for pair in article) < 2000:
            article.append(next(pairs))
        claim = " ".join(pair[1] for pair in chooser.sample(article, 5))
        start = time.perf_counter(), time.process_time(), time.thread_time()
        samesense.support(claim, " ".join(pair[0] for pair in article))
        times.append(
            np.subtract((time.perf_counter(), time.process_time(), time.thread_time()), start)
        )
    # The first round loads the models.
    clock, processor, own = np.median(times[1:], axis=0)
    print(f"Median: {clock:.2f} s; {processor:.2f} s of processor time, {own:.2f} s in one thread")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--time", action="store_true", help="measure the time of a call instead")
    (measure_time if parser.parse_args().time else measure_accuracy)()
