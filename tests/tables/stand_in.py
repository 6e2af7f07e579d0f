"""A model that needs no weights, for tests of what surrounds the scoring."""

import samesense


def overlap(a, b):
    words_a, words_b = set(a.lower().split()), set(b.lower().split())
    return 5 * len(words_a & words_b) / len(words_a | words_b)


class WordOverlap:
    info = samesense.ModelInfo(source="no weights", symmetric=False)

    def score(self, pairs):
        return [overlap(a, b) for a, b in pairs]


if __name__ == "__main__":
    import sys

    from samesense.cli import main, score

    score.chosen_model = lambda arguments: samesense.load(WordOverlap())
    sys.exit(main.main())
