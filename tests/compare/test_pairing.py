from samesense.compare.pairing import SentencePairer
from samesense.text.passages import whole


def overlap(pairs):
    words = [(set(a.split()), set(b.split())) for a, b in pairs]
    return [5 * len(a & b) / len(a | b) for a, b in words]


def paired(a, b, score=overlap):
    pairer = SentencePairer([*map(whole, a)], [*map(whole, b)], score)
    pairer.link()
    return pairer


def test_a_split_sentence_is_paired_with_both_halves():
    a = ["rain fell all night", "the river rose and the bridge closed"]
    b = ["the river rose", "the bridge closed", "rain fell all night"]
    assert {*paired(a, b).links} == {(range(1), range(2, 3)), (range(1, 2), range(2))}


def test_a_repeated_sentence_costs_the_score_nothing():
    assert (
        paired(["it rained", "we left", "it rained"], ["we left", "it rained"]).overall_score() == 5
    )


def test_the_pairs_scored_grow_with_the_text_not_its_square():
    asked = []
    a = [f"item {n} was checked" for n in range(400)]
    b = [f"we checked item {n}" for n in reversed(range(400))]
    pairer = paired(a, b, lambda pairs: asked.extend(pairs) or overlap(pairs))
    assert all(runs.a.start + runs.b.start == 399 for runs in pairer.counterparts())
    assert len(asked) < 10 * len(a)
