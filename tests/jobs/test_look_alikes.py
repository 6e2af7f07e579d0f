"""Tables whose rows are nearly alike: templates, vague keepers and mixed languages."""

import itertools
from pathlib import Path

import pandas as pd
import pytest

import samesense
from samesense.jobs.verifier import Check, Verifier


def groups(texts, **options):
    return [each.group for each in samesense.dedupe(texts, **options)]


def test_a_template_of_several_small_numbers_keeps_its_rows_apart():
    places = itertools.product(range(1, 5), repeat=3)
    rows = [f"Sensor {a} in room {b} on floor {c} is offline" for a, b, c in places]
    again = [f"{row}." for row in rows[::9]]
    assert groups(rows + again, model="fast") == [*range(64), *range(0, 64, 9)]
    assert [each.row for each in samesense.match(again, rows, model="fast")] == [*range(0, 64, 9)]


def test_a_vague_keeper_does_not_join_two_rows_that_conflict(monkeypatch):
    def judged(a, b):
        days = {day for day in ("Monday", "Tuesday") if day in a + b}
        if len(days) == 2:
            return Check(4, "conflict", "time", accepted=False, plain=False)
        return Check(4, "related", f"related; detail: {days}", accepted=True, plain=False)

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


def test_what_a_trained_model_overlooks_is_not_skipped():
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
        return [Check(5, "same", "same meaning", accepted=True, plain=True)] * len(pairs)

    monkeypatch.setattr(Verifier, "check", check)
    assert groups([f"We sold {n} chairs" for n in range(2, 22)], ignore=["quantity"]) == [0] * 20
    assert len(asked) == 19
