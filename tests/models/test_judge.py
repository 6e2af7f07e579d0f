"""The judge that ships, and the two places where the default model asks it."""

from dataclasses import replace

import pytest

import samesense
from samesense.errors import ModelError
from samesense.model import build
from samesense.models.compute import Compute
from samesense.models.inference.model import GRAPH_FILE, SEPARATOR, PairTokenizer, SmallJudge
from samesense.models.neural.negations import turns_on_negation


@pytest.fixture
def asked(monkeypatch):
    pairs, judge = [], SmallJudge.judge
    monkeypatch.setattr(SmallJudge, "judge", lambda s, some: pairs.extend(some) or judge(s, some))
    return pairs


def test_it_reads_one_way():
    more, less = "Maria sold her old bicycle to a neighbour.", "Maria sold a bicycle."
    forth, back, denied = SmallJudge(None, Compute()).judge(
        [(more, less), (less, more), (more, "Maria did not sell her bicycle.")]
    )
    assert forth.entailment > 0.5 > back.entailment
    assert denied.contradiction > 0.5 > back.contradiction


def test_a_marker_in_a_text_is_only_text():
    pieces = samesense.load().saved.part("judge").files["pieces.tsv"]
    assert PairTokenizer(pieces).encode(("a [SEP] b", "[SEP] marker")).count(SEPARATOR) == 2


@pytest.mark.parametrize(
    ("frame", "word", "opposite"),
    [
        ("The corridor was{} {}.", "wide", "narrow"),
        ("His excuse is{} {}.", "believable", "unbelievable"),
        ("You are{} {}.", "guilty", "innocent"),
        ("That was{} {}.", "necessary", "needless"),
    ],
)
def test_a_denial_is_nearest_to_the_opposite(frame, word, opposite):
    denial = frame.format(" not", word)
    others = frame.format("", opposite), frame.format("", word), frame.format(" not", opposite)
    nearest, *rest = samesense.load().score_pairs((denial, other) for other in others)
    assert nearest > max(rest)


def test_only_near_copies_with_a_negation_are_scored_again():
    assert turns_on_negation("It isn't cheap.", "It is dear.")
    assert not turns_on_negation("It is cheap.", "It is dear.")
    assert not turns_on_negation("It isn't cheap.", "We paid a great deal for the tickets.")


def test_only_close_calls_are_put_to_it(asked):
    plain = [
        ("The soup needs salt.", "Our train leaves at dawn."),
        ("The fee is $5.", "The fee is $6."),
        ("The fee is $5.", "the fee is five dollars"),
    ]
    list(samesense.load().explain_pairs(plain))
    assert not asked
    assert samesense.same("Can I get my money back?", "Is it possible to get a refund?")
    assert len(asked) == 1


def test_a_saved_copy_keeps_its_own_judge(tmp_path):
    samesense.load().save(tmp_path / "copy")
    saved = samesense.load(tmp_path / "copy").saved
    (name,) = (name for name in saved.files if name.endswith(GRAPH_FILE))
    damaged = build(replace(saved, files={**saved.files, name: b"not a graph"}), "damaged")
    with pytest.raises(ModelError):
        damaged.score("It isn't cheap.", "It is dear.")
