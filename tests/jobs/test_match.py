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


def test_the_nearest_row_on_the_topic_is_shown_though_it_is_no_match():
    right = ["Bananas are yellow.", "Is it going to rain tomorrow?"]
    assert outcomes(["Rain fell on the hills."], right) == [(1, "none")]


def ranked_by(monkeypatch, checks, query):
    """The best entry, and those that were read, if the model said this of each."""
    read = []

    def check(_, pairs):
        read.extend(entry for _, entry in pairs)
        return [checks[entry] for _, entry in pairs]

    monkeypatch.setattr(Verifier, "check", check)
    return match([query], list(checks), types="sentence")[0].text, read


def related(score, contradiction=0):
    return Check(score, "related", "", False, False, contradiction=contradiction)


def test_a_contradiction_counts_in_full_only_against_a_look_alike(monkeypatch):
    query, rival = "Wake me up at six on Monday.", {"Which alarms have I set?": related(2.6)}
    for entry, wins in (
        ("Put an alarm on for 9 pm.", True),
        ("Wake me up at six on Friday.", False),
    ):
        best, _ = ranked_by(monkeypatch, {entry: related(2.2, 0.9), **rival}, query)
        assert (best == entry) == wins


def test_an_entry_that_is_near_to_many_others_loses_a_tie(monkeypatch):
    alike = [f"Play some {kind} music." for kind in ("jazz", "rock", "soft", "folk", "loud")]
    checks = dict.fromkeys([*alike, "Switch the radio on."], related(3))
    assert ranked_by(monkeypatch, checks, "Put music on the radio.")[0] == "Switch the radio on."


def test_more_entries_are_read_only_when_the_call_is_close(monkeypatch):
    entries = [f"Order {number} has shipped." for number in range(100, 116)]
    clear, close = (
        ranked_by(monkeypatch, dict.fromkeys(entries, related(score)), "Where is order 7?")[1]
        for score in (5, 2)
    )
    assert len(clear) < 5 < len(close) < len(entries)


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
