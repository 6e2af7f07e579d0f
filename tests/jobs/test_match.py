import pandas as pd
import pytest

from samesense import InputError, Match, SamesenseWarning, match
from samesense.jobs.verifier import Check, Verifier

RIGHT = ["The lease ends on 4 June.", "The lease expires on June 3rd.", "Bananas are yellow."]
LEASE = "The lease ends on 3 June."


def outcomes(left, right, **options):
    return [(each.row, each.status) for each in match(left, right, **options)]


@pytest.mark.parametrize("model", ["default", "fast"])
def test_a_paraphrase_beats_a_look_alike(model):
    best, second = match(pd.Series([LEASE], index=[7]), RIGHT, top=2, model=model)
    assert (best.left, best.row, best.text, best.rank) == (0, 1, RIGHT[1], 1)
    assert (best.verdict, best.status) == ("same", "match")
    assert (second.row, second.rank, second.verdict, second.status) == (0, 2, "conflict", "review")
    assert best.margin == pytest.approx(best.score - second.score) == -second.margin
    assert second.reason == "time: 3 June vs 4 June"


def test_unmatched_and_blank_rows_are_kept():
    with pytest.warns(SamesenseWarning, match=r"left\[1\]"):
        found = match(["Our train leaves from platform two.", None], RIGHT, top=3)
    assert found == [Match(row, *[None] * 6, "none", None) for row in (0, 1)]
    assert outcomes([LEASE], []) == [(None, "none")]
    assert match([], RIGHT) == []


def test_a_conflict_is_never_a_match():
    assert outcomes([LEASE], RIGHT[:1], min_score=1.5) == [(0, "review")]


def test_a_tie_is_for_a_person_to_settle():
    first, second = match([LEASE], [LEASE, "Bananas are yellow.", LEASE], top=2)
    assert (first.row, second.row, first.margin, first.status) == (0, 2, 0, "review")


def test_top_may_exceed_the_shortlist():
    right = [f"Order {number} has shipped." for number in range(100, 150)]
    found = match(["Order 120 has shipped."], right, top=40, model="fast")
    assert [each.rank for each in found] == list(range(1, 41))
    assert (found[0].row, len({each.row for each in found})) == (20, 40)


def test_the_right_number_is_found_among_a_template():
    right = [f"Order {number} has been shipped." for number in range(1000, 1300)]
    assert outcomes(["Order 1234 was shipped."], right) == [(234, "match")]


def test_one_to_one_shares_out_copies():
    found = outcomes([LEASE] * 3, [LEASE, "Bananas are yellow.", LEASE], one_to_one=True)
    assert found == [(0, "match"), (2, "match"), (None, "none")]


def test_one_to_one_serves_the_better_claim_first():
    left = ["The lease expires on June 3rd.", LEASE]
    assert outcomes(left, [LEASE]) == [(0, "match"), (0, "match")]
    assert outcomes(left, [LEASE], one_to_one=True) == [(None, "none"), (0, "match")]


def test_one_to_one_looks_again_when_candidates_run_out(monkeypatch):
    monkeypatch.setattr(
        Verifier, "check", lambda _, pairs: [Check(5, "same", "", True, True)] * len(pairs)
    )
    right = [f"Please close the door{'!' * count}" for count in range(25)]
    found = match(["Please close the door."] * 25, right, one_to_one=True)
    assert sorted(each.row for each in found) == list(range(25))


def test_one_to_one_reads_a_few_pairs_for_each_of_many_look_alikes(monkeypatch):
    asked = []

    def check(_, pairs):
        asked.extend(pairs)
        return [Check(5, "same", "", accepted=True, plain=True)] * len(pairs)

    monkeypatch.setattr(Verifier, "check", check)
    left, right = ([f"Please close the door{mark * n}" for n in range(1, 61)] for mark in "!.")
    assert len({each.row for each in match(left, right, one_to_one=True)}) == 60
    assert len(asked) <= 10 * 60


@pytest.mark.parametrize(
    ("left", "options", "message"),
    [
        (LEASE, {}, "list or a column"),
        ([(LEASE, "open")], {}, "2 columns, and right has 1"),
        ([LEASE], {"top": 0}, "1 or more"),
        ([LEASE], {"top": 1.5}, "whole number"),
        ([LEASE], {"top": 2, "one_to_one": True}, "top can't be 2"),
    ],
)
def test_bad_input_is_named(left, options, message):
    with pytest.raises(InputError, match=message):
        match(left, RIGHT, **options)
