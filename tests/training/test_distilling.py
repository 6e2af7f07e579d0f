"""Making training pairs, and asking teachers about them."""

import random

import pytest

from samesense.training.distilling import edits, ladder_examples, teachers
from samesense.training.distilling.examples import Example
from samesense.training.distilling.families import Family, families

PAIRS = [("a", "b"), ("a", "bb"), ("a", "bbb")]
RUNGS = "original close free nearly partly conflict details topic lookalike".split()


def test_a_teacher_is_asked_once_per_pair_even_after_a_torn_write(tmp_path, monkeypatch):
    def lengths(pairs):
        asked.extend(pairs)
        return [len(b) for _, b in pairs]

    asked, cache = [], tmp_path / "scores.txt"
    monkeypatch.setitem(teachers._LOADERS, teachers.CROSS_ENCODER, lambda _: lengths)
    ask = teachers.Teachers(cache).cross_encoder
    ask(PAIRS[:2])
    cache.write_text(cache.read_text()[:-3])
    assert ask(PAIRS) == ask(PAIRS) == [1, 2, 3]
    assert asked == [PAIRS[0], PAIRS[1], PAIRS[1], PAIRS[2]]


def test_a_ladder_labels_only_the_pairs_that_its_order_settles():
    ladder = families(development=True)[0]
    name_of = {text: name for name, text in ladder.members.items()}
    labels = {(name_of[pair.a], name_of[pair.b]): pair.label for pair in ladder.pairs()}
    assert labels["close", "free"] == "same"
    assert labels["free", "conflict"] == "contradiction"
    assert labels["partly", "conflict"] == labels["free", "nearly"] == "unscored"


def test_the_teacher_moves_only_the_vague_rungs(monkeypatch):
    ladder = Family("ladders/tiny", 1, {name: name for name in RUNGS})
    monkeypatch.setattr(ladder_examples, "families", lambda: [ladder])
    stated = {e.b: e.score for e in ladder_examples.ladder_examples(None, 0)}
    taught = ladder_examples.ladder_examples(lambda pairs: [5.0] * len(pairs), 1)
    moved = {e.b for e in taught if e.score != stated[e.b]}
    assert moved == {"nearly", "partly", "details", "topic"}


@pytest.mark.parametrize(("answer", "kept"), [(1, {1}), (0, set()), (-1, {0})])
def test_an_edit_is_kept_only_if_it_does_what_was_meant(monkeypatch, answer, kept):
    ladder = Family("ladders/tiny", 1, dict.fromkeys(RUNGS, "The big dog is happy with the car."))
    monkeypatch.setattr(ladder_examples, "families", lambda: [ladder])
    examples = ladder_examples.checked_edits(lambda pairs: [answer] * len(pairs))
    assert {example.judgements["equivalent"] for example in examples} == kept


def test_rehearsal_takes_annotators_scores_first(monkeypatch):
    monkeypatch.setattr(ladder_examples, "_REHEARSED", {"sts": 2})
    earlier = [Example("sts", "a", str(n), 3, {}, 1.5 if n in (4, 7) else 1) for n in range(9)]
    assert {example.b for example in ladder_examples.rehearsed(earlier, 0)} == {"4", "7"}


def test_conflicting_edits_change_what_is_claimed():
    sentences = ["It is sent from Oslo to Rome.", "Is it late?"]
    made = edits.edited(sentences, edits.CONFLICTING, 5, random.Random(0))
    assert [b for _, b in made] == [
        "It is not sent from Oslo to Rome.",
        "It is sent from Rome to Oslo.",
    ]
