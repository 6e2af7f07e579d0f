"""One function decides, so a job agrees with `explain` on every pair that it retrieves."""

import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samesense
from samesense.compare.decide import OneWay, Parts, decide
from samesense.compare.policy import Policy

FAST = samesense.load("fast")
SLOTS = (
    ("Anna", "anna", "Ben", "The UN", "The United Nations", "User 12", "User twelve", "User 13"),
    ("enabled", "turned on", "disabled", "can't enable", "cannot enable"),
    ("2FA", "two-factor authentication", "plan A", "plan B", "C++", "C", "the PO", "Zorblax"),
    ("", "at 3 pm", "at 15:00", "at 4 pm", "for 2 kg", "for 2000 g", "in Graz", "in Linz"),
    ("", ".", "!", " 👍", ". Thanks!", ". It took 5 days."),
)
OPTIONS = st.sampled_from(
    [{}, {"ignore": "quantity"}, {"ignore": ["name", "detail"]}, {"aliases": {"Zorblax": "C++"}}]
)


@st.composite
def look_alikes(draw):
    a = [draw(st.sampled_from(slot)) for slot in SLOTS]
    b = list(a)
    for place in draw(st.sets(st.integers(0, len(SLOTS) - 1), min_size=1, max_size=2)):
        b[place] = draw(st.sampled_from(SLOTS[place]))
    return tuple(" ".join(words[:-1]).strip() + words[-1] for words in (a, b))


@given(st.lists(look_alikes(), min_size=3, max_size=3), OPTIONS)
def test_a_job_skips_no_pair_that_the_verdict_accepts(pairs, options):
    # In so small a table, every row is retrieved for every other.
    for a, b in pairs:
        with warnings.catch_warnings(action="ignore"):
            same = FAST.same(a, b, **options)
            index = samesense.Index(model=FAST, **options)
            index.add([a])
            assert (index.lookup(b) is not None) == same
            assert (samesense.dedupe([a, b], model=FAST, **options)[1].group == 0) == same


def test_dedupe_agrees_with_explain_on_an_acronym():
    pair = ["Enable 2FA.", "Enable two-factor authentication."]
    assert samesense.same(*pair)
    assert [row.group for row in samesense.dedupe(pair)] == [0, 0]


@pytest.mark.parametrize(
    ("parts", "policy", "verdict"),
    [
        (Parts(["same", "same"]), Policy(), "same"),
        (Parts(["same", "related"]), Policy(), "related"),
        (Parts(["unknown", "conflict"]), Policy(), "conflict"),
        (Parts(["same"], unreadable=True), Policy(), "unknown"),
        (Parts([], only_a=True, only_b=True), Policy(), "unrelated"),
        (Parts(["same"], only_a=True), Policy(), "related"),
        (OneWay(follows=0.9, contradicted=0.9, covered=1), Policy(), "same"),
        (OneWay(follows=0.1, contradicted=0.9, covered=1), Policy(), "conflict"),
        (OneWay(follows=0.1, contradicted=0.1, covered=0.8), Policy(), "related"),
        (OneWay(0.1, 0.1, covered=0.8), Policy(ignore=frozenset(["detail"])), "same"),
        (Parts(["same"], only_b=True), Policy(frozenset(["detail"])), "same"),
    ],
)
def test_the_verdict_on_a_whole_follows_from_its_parts(parts, policy, verdict):
    assert decide(parts, policy).verdict == verdict
