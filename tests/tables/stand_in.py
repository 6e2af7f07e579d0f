"""A model that needs no weights, for tests of what surrounds the scoring."""

from samesense.models.base import Model


def overlap(a, b):
    words_a, words_b = set(a.lower().split()), set(b.lower().split())
    return 5 * len(words_a & words_b) / len(words_a | words_b)


class WordOverlap(Model):
    def __init__(self):
        self.name = "word-overlap"

    def _score_sentences(self, pairs):
        return [overlap(a, b) for a, b in pairs]

    def _features(self, a, b):
        return {"overlap": overlap(a, b)}

    def _read(self, pairs):
        raise AssertionError("scoring a file needs no alignment")


if __name__ == "__main__":
    import sys

    from samesense.cli import main, score

    score.chosen_model = lambda arguments: WordOverlap()
    sys.exit(main.main())
