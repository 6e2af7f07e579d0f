"""Measure verdicts, links and the speed of `explain`.

By default it reads the held-out pairs, and prints totals only. Tune with --development.
"""

import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import samesense
from recipes import splits
from recipes.verdict.examples import NOT_SAME, read_cases
from samesense.cli.terminal import print_table
from samesense.evaluation.alignment import AlignedPair, edinburgh, link_scores
from samesense.results import CONFLICT_KINDS, Explanation, Span

Row = tuple[str, str, str]


def share(label: str, outcomes: Sequence[bool]) -> Row:
    return label, f"{sum(outcomes) / len(outcomes):.1%}", f"{sum(outcomes)}/{len(outcomes)}"


def is_right(expect: str, explanation: Explanation) -> bool:
    """A conflict is right only if its leading difference is of an expected kind."""
    if expect == NOT_SAME:
        return explanation.verdict != "same"
    if expect.partition("/")[0] not in CONFLICT_KINDS:
        return explanation.verdict == expect
    return explanation.verdict == "conflict" and explanation.differences[0].kind in expect.split(
        "/"
    )


def case_rows(model: samesense.Model, path: Path) -> Iterator[Row]:
    cases = read_cases(path)
    explained = model.explain_pairs((a, b) for _, a, b in cases)
    results = [(expect, each) for (expect, _, _), each in zip(cases, explained, strict=True)]
    conflicts = [(expect, e) for expect, e in results if expect.partition("/")[0] in CONFLICT_KINDS]
    paraphrases = [e for expect, e in results if expect == "same"]
    for label, outcomes in (
        ("same or not", [(expect == "same") == (e.verdict == "same") for expect, e in results]),
        ("conflicts called same", [e.verdict == "same" for _, e in conflicts]),
        ("conflicts with the right kind", [is_right(*each) for each in conflicts]),
        ("paraphrases called conflict", [e.verdict == "conflict" for e in paraphrases]),
        ("verdict and kind both right", [is_right(*each) for each in results]),
    ):
        yield share(f"{path.name}: {label}", outcomes)


def everyday_rows(model: samesense.Model, path: Path) -> Iterator[Row]:
    for label in (NOT_SAME, "same"):
        pairs = [(a, b) for expect, a, b in read_cases(path) if expect == label]
        same = [each.verdict == "same" for each in model.explain_pairs(pairs)]
        yield share(f"{path.name}: {label}, called same", same)


def public_rows(model: samesense.Model, part: splits.Part) -> Iterator[Row]:
    def verdicts(pairs: Sequence[splits.SourcePair]) -> list[str]:
        return [e.verdict for e in model.explain_pairs((pair.a, pair.b) for pair in pairs)]

    graded = [pair for pair in splits.pairs(part, "sts15") if pair.gold is not None]
    high = verdicts([pair for pair in graded if pair.gold >= 4.6])
    low = verdicts([pair for pair in graded if pair.gold <= 3])
    yield share("STS 2015, gold 4.6 or more: same", [verdict == "same" for verdict in high])
    yield share("STS 2015, gold 4.6 or more: conflict", [verdict == "conflict" for verdict in high])
    yield share("STS 2015, gold 3 or less: same", [verdict == "same" for verdict in low])
    paws = splits.pairs(part, "paws")
    right = [
        (v == "same") == (p.label == "same") for p, v in zip(paws, verdicts(paws), strict=True)
    ]
    yield share("PAWS: same or not", right)


def token_links(explanation: Explanation) -> set[tuple[int, int]]:
    """Spans of equal length are linked word for word, and others all to all."""

    def tokens(text: str, span: Span) -> range:
        return range(text.count(" ", 0, span.start), text.count(" ", 0, span.end) + 1)

    links: set[tuple[int, int]] = set()
    for link in explanation.links:
        a, b = tokens(explanation.a, link.a), tokens(explanation.b, link.b)
        links.update(zip(a, b, strict=True) if len(a) == len(b) else ((i, j) for i in a for j in b))
    return links


def link_row(model: samesense.Model, pairs: Sequence[AlignedPair]) -> Row:
    explained = model.explain_pairs((" ".join(pair.a), " ".join(pair.b)) for pair in pairs)
    scores = link_scores(pairs, map(token_links, explained))
    return (
        "Edinburgh links: F1",
        f"{scores.f1:.3f}",
        f"P {scores.precision:.3f} R {scores.recall:.3f}",
    )


def milliseconds(work: Callable[[], object], pairs: int) -> list[float]:
    """For each pair, in processor time and by the clock."""
    clocks = (time.process_time, time.perf_counter)
    started = [clock() for clock in clocks]
    work()
    return [1000 * (clock() - start) / pairs for clock, start in zip(clocks, started, strict=True)]


def speed_rows(model: samesense.Model, part: splits.Part) -> list[Row]:
    """On pairs that this process hasn't seen, after a tenth of them has warmed it up."""
    pairs = [(pair.a, pair.b) for pair in splits.pairs(part, "sts15")]
    list(model.explain_pairs(pairs[::10]))
    del pairs[::10]
    scoring = milliseconds(lambda: model.score_pairs(pairs), len(pairs))
    explaining = milliseconds(lambda: list(model.explain_pairs(pairs)), len(pairs))
    return [
        (f"Speed of explain against score, {how}", f"{s / e:.2f}", f"{e:.1f} ms, {s:.1f} ms")
        for how, s, e in zip(("processor time", "by the clock"), scoring, explaining, strict=True)
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--development", action="store_true", help="use the pairs open to tuning")
    parser.add_argument("--cases", nargs="*", type=Path, default=[], help="more labelled files")
    arguments = parser.parse_args()
    model = samesense.load(arguments.model)
    part = "development" if arguments.development else "held_out"
    half = Path(__file__).with_name("open.tsv" if arguments.development else "held-out.tsv")
    part_name = "development" if arguments.development else "test"
    everyday = half.with_name(f"everyday-{part_name}.tsv")

    speed = speed_rows(model, part)
    rows = [row for path in (half, *arguments.cases) for row in case_rows(model, path)]
    rows += everyday_rows(model, everyday)
    if not arguments.development:
        rows += everyday_rows(model, half.with_name("everyday-blind.tsv"))
    rows += public_rows(model, part)
    rows += [link_row(model, edinburgh("train" if arguments.development else "test")), *speed]
    print(f"{model.name} {model.fingerprint}, {part.replace('_', '-')} pairs")
    print_table(["Measure", "Result", "From"], rows)


if __name__ == "__main__":
    main()
