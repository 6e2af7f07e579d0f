"""`explain_pairs` and `score_pairs` beside MiniLM. Run it on an idle machine."""

from argparse import ArgumentParser
from collections.abc import Sequence

import speed
from peers import sentence_transformer

import samesense
from samesense.cli.terminal import print_table
from samesense.text.analysis import analysed


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=speed.ROUNDS)
    rounds, model = parser.parse_args().rounds, samesense.load()

    def explain(pairs: Sequence[tuple[str, str]]) -> list[str]:
        analysed.cache_clear()  # Or later rounds would find every sentence analysed.
        return [each.verdict for each in model.explain_pairs(pairs)]

    ways = {
        "MiniLM": sentence_transformer(),
        "score_pairs": model.score_pairs,
        "explain_pairs": explain,
    }
    rates = speed.pairs_per_second(list(ways.values()), speed.unrepeated_pairs(), rounds)
    rows = zip(ways, rates, strict=True)
    print(f"Threads: {model.compute.thread_count()}")
    print_table(
        ["", "Pairs per second", "Against MiniLM"],
        [[name, f"{rate:.0f}", f"{rate / rates[0]:.2f}"] for name, rate in rows],
    )


if __name__ == "__main__":
    main()
