"""Tables whose rows are nearly alike: templates, vague keepers and mixed languages."""

import itertools
from pathlib import Path

import pandas as pd
import pytest

import samesense
from samesense.jobs import screen
from samesense.jobs.verifier import Check, Verifier
from samesense.jobs.vetoes import slots_clash, values_clash, words_clash
from samesense.models.options import VerdictOptions


def groups(texts, **options):
    return [each.group for each in samesense.dedupe(texts, **options)]


def test_a_template_of_several_small_numbers_keeps_its_rows_apart():
    places = itertools.product(range(1, 5), repeat=3)
    rows = [f"Sensor {a} in room {b} on floor {c} is offline" for a, b, c in places]
    again = [f"{row}." for row in rows[::9]]
    assert groups(rows + again, model="fast") == [*range(64), *range(0, 64, 9)]
    assert [each.row for each in samesense.match(again, rows, model="fast")] == [*range(0, 64, 9)]


def test_values_clash_by_their_slots_but_a_list_may_be_reordered():
    assert slots_clash("Bay 1 in aisle 2 is empty", "Bay 2 in aisle 1 is empty")
    assert not slots_clash("Bay 1 in aisle 2 is empty", "In aisle 2, bay 1 is empty")
    assert not slots_clash("Open ports 80 and 443", "Open ports 443 and 80")
    assert not slots_clash("Open ports 80, 22, 443", "Open ports 22, 443, 80")


def test_a_veto_does_not_compare_all_the_values_of_two_long_texts():
    def readings(first, count):
        return " ".join(f"We read {n} kg." for n in range(first, first + count))

    assert values_clash(readings(1, 50), readings(101, 50))
    assert not values_clash(readings(1, 60), readings(101, 60))


def test_a_crowd_that_is_no_template_costs_few_vetoes(monkeypatch):
    ways = itertools.product(("sits", "rests", "waits", "naps"), ("near", "by", "beside"), "ab")
    rows = [f"A man {verb} {where} a bench{'.' * (end == 'a')}" for verb, where, end in ways]
    vetoed = []
    monkeypatch.setattr(screen, "values_clash", lambda *pair: vetoed.append(pair))
    query = screen.Query("A man dozes on a bench", rows, crowded=True, leading=[], close=[])
    own = screen.Screen(samesense.load("fast"), VerdictOptions(), None)
    assert own.worth_reading([query], own.cutoffs(1_000)) == [[]]
    assert len(vetoed) == 3


def test_a_contraction_is_no_other_word_in_a_slot():
    for a, b in [("cannot", "can't"), ("won't", "can't"), ("doesn't", "cannot")]:
        assert not words_clash(f"User 12 {a} log in", f"User 12 {b} log in", in_crowd=True)


def test_a_vague_keeper_does_not_join_two_rows_that_conflict(monkeypatch):
    def judged(a, b):
        days = {day for day in ("Monday", "Tuesday") if day in a + b}
        if len(days) == 2:
            return Check(4, "conflict", "time")
        return Check(4, "related", f"related; detail: {days}")

    monkeypatch.setattr(Verifier, "check", lambda _, pairs: [judged(*pair) for pair in pairs])
    vague, monday, tuesday = (
        f"The meeting is set{x}." for x in ("", " for Monday", " for Tuesday")
    )
    texts = [vague, monday, tuesday, tuesday.replace("set", "scheduled")]
    assert groups(texts, min_score=3) == [0, 0, 2, 2]


def test_a_column_that_is_not_english_agrees_by_being_a_copy():
    rows = [("北京", "The printer is broken."), ("北京", "The printer is broken")]
    assert groups([*rows, ("上海", "The printer is broken.")]) == [0, 0, 2]


def test_within_takes_values_of_any_type():
    months = pd.PeriodIndex(["2024-01", "2024-02", "2024-01"], freq="M")
    assert groups(["The printer is broken."] * 3, within=months) == [0, 1, 0]


def test_an_index_does_not_take_a_folder_for_the_model_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samesense.load("fast").save("default")
    samesense.Index(model=Path("default")).save("faq.index")
    with pytest.raises(samesense.InputError, match="model="):
        samesense.Index.load("faq.index")


def test_what_a_trained_model_overlooks_is_not_vetoed():
    goods = "mug lamp chair kettle rug vase clock towel shelf pan bowl desk".split()
    late = "Order {} of the {} is late".format
    same = [(late(n, each), late(n + 50, each)) for n, each in enumerate(goods, 2)]
    other = [(late(7, each), f"The {each} was not ordered at all") for each in goods]
    model = samesense.train(same + other, [True] * 12 + [False] * 12, model="fast").model
    pair = [late(5, "sofa"), late(9, "sofa")]
    assert model.same(*pair)
    assert groups(pair, model=model) == [0, 0]
    index = samesense.Index(model=model)
    index.add(pair[:1])
    assert index.lookup(pair[1]).id == 0


def test_rows_that_differ_in_an_ignored_value_are_read_once_each(monkeypatch):
    asked = []

    def check(_, pairs):
        asked.extend(pairs)
        return [Check(5, "same", "same meaning")] * len(pairs)

    monkeypatch.setattr(Verifier, "check", check)
    assert groups([f"We sold {n} chairs" for n in range(2, 22)], ignore=["quantity"]) == [0] * 20
    assert len(asked) == 19
