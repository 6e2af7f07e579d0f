"""`support` and `grade` beside four baselines, on sources that were left out of training whole.

The shipped judge trained on none of these. For each row the heads are fitted without its source,
and the threshold is the default. Each baseline gets the threshold that is best for a job's rows.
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
from recipes.oneway.fit import fitted, read_answers, read_sources
from recipes.oneway.readings import KeptJudge, checker_for
from recipes.sources import records, simplifications
from samesense.cli.terminal import print_table
from samesense.jobs.oneway import Case
from samesense.text.passages import passages_of

BARE = "cross-encoder/nli-deberta-v3-xsmall"
MODELS = ("default", "accurate")
JOBS = {
    "support": ("wice", "begin", "entailment-bank", "splices"),
    "short answers": ("mintaka", "blind facts"),
    "explanations": ("saf", "blind explanations"),
}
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


def figures(scores: np.ndarray, good: np.ndarray, threshold: float) -> tuple[float, float]:
    """Balanced accuracy, and the area under the ROC curve."""
    right, wrong = scores[good], scores[~good]
    accuracy = ((right >= threshold).mean() + (wrong < threshold).mean()) / 2
    return accuracy, (np.sign(right[:, None] - wrong).mean() + 1) / 2


def our_chances(model: str) -> dict[str, dict[Example, float]]:
    sources = read_sources(model)
    blind = {
        f"blind {kind}": list(read_answers(checker_for(model), test_answers(kind)))
        for kind in ("facts", "explanations")
    }
    chances = {}
    for name, reads in (sources | blind).items():
        heads = fitted({other: each for other, each in sources.items() if other != name})
        chances[name] = {each.example: each.chance(heads) for each in reads}
    return chances


def measure_accuracy() -> None:
    ours = {model: our_chances(model) for model in MODELS}
    for job, names in JOBS.items():
        examples = [list(ours["default"][name]) for name in names]
        good = [np.array([*map(is_good, each)]) for each in examples]
        columns = []
        for baseline in BASELINES.values():
            scores = [np.array([*baseline([e.case for e in each])], float) for each in examples]
            tried = (
                [figures(*each, least) for each in zip(scores, good, strict=True)]
                for least in np.quantile(np.concatenate(scores), np.linspace(0, 1, 101))
            )
            columns.append(max(tried, key=lambda rows: np.mean(rows, axis=0)[0]))
        for model in MODELS:
            scores = [np.array([*ours[model][name].values()]) for name in names]
            columns.append([figures(*each, 0.5) for each in zip(scores, good, strict=True)])
        table = np.swapaxes(columns, 0, 1)
        labels = [f"{name}, {len(each)}" for name, each in zip(names, examples, strict=True)]
        rows = [
            [label, *(f"{accuracy:.3f} ({area:.2f})" for accuracy, area in row)]
            for label, row in zip([*labels, "mean"], [*table, table.mean(0)], strict=True)
        ]
        print_table([job, *BASELINES, *MODELS], rows)


def measure_time(rounds: int = 12) -> None:
    """Five reworded sentences against 2,000 words of news. No source is met twice."""
    pairs = iter(simplifications("ADV-ELE"))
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
