"""Word-order pairs get the label that a reader would give them."""

import random

import pytest

from recipes.distilling import swaps
from recipes.sources import SourcePair


@pytest.fixture(autouse=True)
def few_common_words(monkeypatch):
    monkeypatch.setattr(swaps, "_common_words", lambda: frozenset(["the", "in", "he", "it"]))


def harmful(text):
    return [swaps._swapped(two) for two in swaps._in_other_roles(text)]


def test_items_of_a_list_swap_harmlessly_and_never_harmfully():
    text = "The firm has offices in Oslo and Rome."
    assert list(swaps._harmless_orders(text)) == ["The firm has offices in Rome and Oslo."]
    assert harmful(text) == []


def test_names_and_years_in_other_roles_swap_harmfully():
    assert harmful("He flew from Oslo to New York.") == ["He flew from New York to Oslo."]
    assert harmful("It opened in 1901 and shut in 1950.") == ["It opened in 1950 and shut in 1901."]
    assert list(swaps._harmless_orders("He flew from Oslo to New York.")) == []


def test_a_name_with_words_of_its_own_stays_in_its_place():
    assert list(swaps._harmless_orders("It has offices in northern Oslo and Rome.")) == []


def test_an_opening_phrase_moves_to_the_end():
    assert list(swaps._harmless_orders("In 1901, the mill shut.")) == ["The mill shut in 1901."]


def test_renaming_changes_both_texts_alike_and_keeps_the_label():
    paws = [
        SourcePair("paws", 0, "Ann paid Bob.", "Bob paid Ann.", "different"),
        SourcePair("paws", 1, "Cy met Di.", "Di met Cy.", "same"),
    ]
    renamed = list(swaps._renamed(paws, random.Random(0)))
    assert [label for *_, label in renamed] == ["different", "same"]
    assert [a for a, *_ in renamed] != [pair.a for pair in paws]
    for a, b, _ in renamed:
        assert a.rstrip(".").split() == b.rstrip(".").split()[::-1]
