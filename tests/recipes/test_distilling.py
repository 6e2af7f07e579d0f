"""Making training pairs, and asking teachers about them."""

import random

from recipes.distilling import edits, graded_examples, lists, mining, teachers
from recipes.distilling.examples import Example
from recipes.distilling.look_alike_mining import spliced
from recipes.distilling.rehearsal import rehearsed
from recipes.families import Family, families

PAIRS = [("a", "b"), ("a", "bb"), ("a", "bbb")]
LEVELS = "original close free nearly partly conflict details topic lookalike".split()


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


def test_a_family_labels_only_the_pairs_that_its_order_settles():
    family = families(development=True)[0]
    name_of = {text: name for name, text in family.members.items()}
    labels = {(name_of[pair.a], name_of[pair.b]): pair.label for pair in family.pairs()}
    assert labels["close", "free"] == "same"
    assert labels["free", "conflict"] == "contradiction"
    assert labels["partly", "conflict"] == labels["free", "nearly"] == "unscored"


def test_the_teacher_moves_only_the_vague_levels(monkeypatch):
    family = Family("graded/tiny", 1, {name: name for name in LEVELS})
    monkeypatch.setattr(graded_examples, "families", lambda: [family])
    low, high = (
        {e.b: e.score for e in graded_examples.graded_examples(lambda pairs, s=s: [s] * len(pairs))}
        for s in (0.0, 5.0)
    )
    assert {level for level in low if low[level] != high[level]} == {
        "nearly",
        "partly",
        "details",
        "topic",
    }
    assert "free" not in low


def test_rehearsal_keeps_each_source_to_its_share():
    earlier = [Example(s, s, str(n % 4), 3, {}) for n in range(9) for s in ("sts15", "paws")]
    sources = [example.source for example in rehearsed(earlier, {"sts": 2, "paws": 9})]
    assert sorted(sources) == ["paws"] * 4 + ["sts15"] * 2


def test_conflicting_edits_change_what_is_claimed():
    sentences = ["It is sent from Oslo to Rome.", "Is it late?"]
    made = edits.edited(sentences, edits.CONFLICTING, 5, random.Random(0))
    assert [b for _, b in made] == [
        "It is not sent from Oslo to Rome.",
        "It is sent from Rome to Oslo.",
    ]


def test_mined_neighbours_are_alike_and_of_different_groups():
    cats = [f"The cat {verb} on the sofa." for verb in ("sleeps", "naps", "lies", "rests")]
    taxes = [f"Income tax {verb} in April." for verb in ("rises", "climbs", "grows", "jumps")]
    groups = [cats[:2], cats[2:], taxes[:2], taxes[2:]]
    pairs = mining.close_pairs(groups, 4, random.Random(0))
    assert len(pairs) == 4
    for pair in map(set, pairs):
        assert pair <= set(cats) or pair <= set(taxes)
        assert pair not in map(set, groups)


def test_the_teacher_is_not_asked_about_a_familys_conflict():
    family = Family("graded/questions", 1, {name: name for name in LEVELS})
    asked = {text for n in range(9) for p in mining._levels(family, random.Random(n)) for text in p}
    assert asked == set(LEVELS) - {"conflict"}


def test_lists_are_sampled_once_and_keep_only_whole_sentences(tmp_path, monkeypatch):
    def sampled(prompts, seed):
        asked.extend(prompts)
        return [" Is the tap old? Can I mend it?\n- Why?\n- Is the tap old?\n- Who can tell me if"]

    asked = []
    monkeypatch.setattr(lists, "_sampled", sampled)
    for _ in range(2):
        found = lists.continued("Questions", ["Why does it drip?"], tmp_path)
        assert found == [["Is the tap old?", "Can I mend it?"]]
    assert asked == ["Questions\n- Why does it drip?\n-"]


def test_a_splice_changes_over_at_a_shared_word_and_is_new():
    pair = ("Boil rice in water", "Fry eggs in butter")
    made = [spliced(pair, random.Random(seed)) for seed in range(20)]
    assert {kept for kept, _ in made} == set(pair)
    assert {mix for _, mix in made} == {"Boil rice in butter", "Fry eggs in water"}
    assert spliced(("Boil rice in water", "Fry eggs in water"), random.Random(0)) is None
