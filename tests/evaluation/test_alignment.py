import pytest

from samesense.evaluation.alignment import AlignedPair, edinburgh, link_scores

PAIR = AlignedPair(
    ("The", "car", "left"), ("the", "auto", "went"), frozenset({(0, 0), (1, 1), (2, 2)})
)


def test_links_are_counted_over_all_pairs():
    scores = link_scores([PAIR, PAIR], [[(0, 0), (1, 1), (1, 2)], [(0, 0)]])
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((3 / 4, 3 / 6, 0.6))


def test_links_between_different_words_ignore_case():
    scores = link_scores([PAIR], [[(0, 0), (1, 1)]], different_words_only=True)
    assert (scores.precision, scores.recall) == (1, 0.5)


def test_no_links_score_zero():
    assert link_scores([PAIR], [[]]).f1 == 0


@pytest.mark.usefixtures("public_data")
def test_the_corpus_is_read_whole():
    train, test = edinburgh("train"), edinburgh("test")
    assert (len(train), len(test)) == (714, 306)
    assert all(i < len(p.a) and j < len(p.b) for p in train + test for i, j in p.links)
