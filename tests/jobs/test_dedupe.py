import itertools
import random
from contextlib import nullcontext

import numpy as np
import pandas as pd
import polars as pl
import pytest

import samesense
from samesense import InputError, Membership, SamesenseWarning, dedupe, progress
from samesense.jobs.verifier import Check, Verifier

RESET, RESET_AGAIN = "How do I reset my password?", "How can I reset my password?"
PARCEL = "Where is my parcel?"


def groups(texts, **options):
    return [each.group for each in dedupe(texts, **options)]


@pytest.fixture
def judge_by(monkeypatch):
    """Put a rule in the model's place. Gives the list of the pairs that it is asked about."""

    def install(rule):
        asked = []

        def check(self, pairs):
            asked.extend(pairs)
            return [rule(*pair) for pair in pairs]

        monkeypatch.setattr(Verifier, "check", check)
        return asked

    return install


def checked(verdict):
    return Check(4, verdict, "", accepted=verdict == "same", plain=False)


def always_same(a, b):
    return checked("same")


def test_every_row_comes_back_with_its_keeper():
    first, other, again, copy = dedupe([RESET, PARCEL, RESET_AGAIN, f"  {RESET}\n"])
    assert first == Membership(0, True, None, None, None)
    assert other == Membership(1, True, None, None, None)
    assert (again.group, again.keep, again.duplicate_of) == (0, False, 0)
    assert again.score == pytest.approx(samesense.score(RESET, RESET_AGAIN), abs=1e-4)
    assert copy.to_dict() == {
        **{"group": 0, "keep": False, "duplicate_of": 0},
        **{"score": 5.0, "reason": "exact copy"},
        **{"probability": None, "candidate": None, "doubt": None},
    }


@pytest.mark.parametrize("model", ["default", "fast"])
def test_a_conflict_stands_however_low_the_score_asked_for(model):
    texts = ["The claim was approved.", "The claim was not approved."]
    texts += ["Refund 20 dollars.", "Refund 200 dollars."]
    assert groups(texts, model=model, min_score=1.5) == [0, 1, 2, 3]


def test_min_score_loosens():
    pair = ["The flight was delayed.", "The flight to Rome was delayed by a strike."]
    score = samesense.score(*pair)
    assert groups(pair) == groups(pair, min_score=score + 0.1) == [0, 1]
    assert groups(pair, min_score=score - 0.1) == [0, 0]


def test_a_chain_does_not_join_its_ends(judge_by):
    a, b, c = (f"The shop is open{ending}" for ending in (".", " now.", " right now."))
    asked = judge_by(lambda *pair: checked("conflict" if {*pair} == {a, c} else "same"))
    assert groups([a, b, c]) == [0, 0, 2]
    assert (c, b) not in asked


def test_the_longest_may_be_kept():
    assert groups([RESET, RESET_AGAIN, RESET], keep="longest") == [1, 1, 1]


def test_within_keeps_parts_apart():
    assert groups([RESET, RESET, RESET_AGAIN, RESET], within=[1, None, None, 1]) == [0, 1, 1, 0]


def test_each_column_must_agree():
    rows = [(RESET, "open"), (RESET_AGAIN, "open"), (RESET, "closed"), (RESET, None), (RESET, "")]
    assert groups(rows) == [0, 0, 2, 3, 3]
    assert groups(pd.DataFrame(rows)) == groups(pl.DataFrame(rows, orient="row")) == groups(rows)


@pytest.mark.parametrize(
    "column",
    [
        *(list, iter, np.array, pl.Series),
        lambda texts: pd.Series(texts, index=[9, 7, 5, 3, 1]),
        lambda texts: pd.Series(texts, dtype="string"),
    ],
)
def test_blanks_never_group_in_any_kind_of_column(column):
    with pytest.warns(SamesenseWarning, match=r"texts\[0\] and 2 more") as caught:
        assert groups(column([None, "NA", None, " ", "NA"])) == [0, 1, 2, 3, 1]
    assert (caught[0].message.code, caught[0].filename) == ("blank", __file__)


def test_other_languages_group_only_as_copies():
    with pytest.warns(SamesenseWarning, match="English"):
        assert groups(["明天会下雨", "我的自行车坏了", "明天会下雨"], min_score=2) == [0, 1, 0]


def test_ignored_kinds_and_aliases_get_past_the_vetoes():
    orders = ["Order 12 was shipped on 3 June.", "Order 12 was shipped on 9 May."]
    orders.append("Order 13 was shipped on 3 June.")
    assert groups(orders) == [0, 1, 2]
    assert groups(orders, ignore="time") == [0, 0, 2]
    assert groups(["Restart db7 now.", "Restart pg2 now."], aliases={"db7": "pg2"}) == [0, 0]


NAMES = itertools.product(
    "Alice Priya Omar Yuki Mark Rose Kofi Ingrid Carlos Wei".split(),
    "Smith Okafor Tanaka Brown Novak Garcia Lindqvist Patel Dubois Rossi Cohen Park".split(),
)
TEMPLATES = {
    "number": [(f"Order {n} has shipped.", f"We have sent order {n}.") for n in range(500, 1700)],
    "code": [(f"Unit ZX-{n} is faulty.", f"Unit ZX{n} has a fault.") for n in range(100, 250)],
    "unit": [(f"It weighs {n} kg.", f"Its weight is {n * 1000} g.") for n in range(100, 250)],
    "name": [
        (f"{a} {b} asked for a refund.", f"A refund was asked for by {a} {b}.") for a, b in NAMES
    ],
}


@pytest.mark.parametrize("kind", TEMPLATES)
def test_templates_cost_the_model_only_their_true_duplicates(kind, judge_by):
    pairs = TEMPLATES[kind]
    planted = random.Random(0).sample(range(len(pairs)), 20)
    asked = judge_by(lambda a, b: checked("same" if (b, a) in pairs else "conflict"))
    found = groups([a for a, _ in pairs] + [pairs[row][1] for row in planted])
    assert found[len(pairs) :] == planted
    assert found[: len(pairs)] == list(range(len(pairs)))
    # "Mark" and "Rose" may be verbs, so the model must read those.
    assert len(asked) < (3 if kind == "name" else 2) * len(planted)


def test_a_group_has_no_largest_size(judge_by):
    asked = judge_by(always_same)
    endings = ("".join(marks) for marks in itertools.product("?!.", repeat=5))
    texts = [f"How do I reset my account password{ending}" for ending in endings]
    assert groups(texts * 3) == [0] * 3 * len(texts)
    assert len(asked) == len(texts) - 1


def test_threads_make_no_difference_and_progress_adds_up():
    texts = [RESET, PARCEL, RESET_AGAIN, "Where's my parcel?", RESET]
    done = []

    def display(label, total, unit):
        done.append(-total)
        return nullcontext(done.append)

    with progress.shown_by(display):
        found = dedupe(texts, model=samesense.load(threads=1))
    assert len(done) > 1
    assert sum(done) == 0
    assert found == dedupe(texts, model=samesense.load(threads=3))


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (RESET, {}, "list or a column"),
        ([RESET, b"x"], {}, r"texts\[1\] must be a str"),
        ([("a", "b"), ("a",)], {}, r"texts\[1\] has 1 cells"),
        (["x" * 200_001], {}, "limit"),
        ([RESET], {"keep": "last"}, "first"),
        ([RESET], {"within": [1, 2]}, "2 values for 1 texts"),
        ([RESET], {"within": "team"}, "list or a column"),
        ([RESET], {"min_score": 80}, "0 to 5"),
    ],
)
def test_bad_input_is_named(texts, options, message):
    with pytest.raises(InputError, match=message):
        dedupe(texts, **options)


def test_a_threshold_on_another_scale_draws_a_warning():
    with pytest.warns(SamesenseWarning, match="0 to 5"):
        assert dedupe([], min_score=0.8) == []
