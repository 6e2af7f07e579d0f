"""`match` and `dedupe` on records, mostly in tables too small to show what is rare."""

import itertools

import pandas as pd
import polars as pl
import pytest

from samesense import InputError, SamesenseWarning, dedupe, match
from samesense.jobs.columns import recognised
from samesense.jobs.records import INPUTS
from samesense.models.records import LEADS, shipped_scorer
from samesense.text.fields import TRAITS

HOME, PHONE = "4 Elm Road", "0113 496 0123"


def groups(rows, **options):
    return [each.group for each in dedupe(rows, **options)]


def outcomes(left, right, **options):
    return [(each.row, each.status) for each in match(left, right, **options)]


def test_the_manifest_has_a_weight_for_each_feature_in_order():
    scorer = shipped_scorer()
    for weights, names in (scorer.column, TRAITS), (scorer.pair, INPUTS), (scorer.context, LEADS):
        assert [*weights] == [*names, "bias"]


@pytest.mark.parametrize(
    ("holds", "cells"),
    [
        ("sentence", ["How do I reset my password?", "Where is my parcel?"]),
        ("sentence", ["Sign in", "Sign up", "Delete account"]),
        ("sentence", ["Printer broken", "Password reset", "Garden hose"]),
        ("sentence", ["Order 4471 has not arrived", "Unit ZX-100 is faulty."]),
        ("sentence", ["Cannot login to VPN", "Invoice 2231 overdue", "SAP error 502"]),
        ("sentence", ["Syria rebels seize border town", "Obama visits Berlin"]),
        ("sentence", ["Die Zahlung war erfolgreich.", "Ihr Paket ist unterwegs."]),
        ("name", ["Michael Johnson", "Priya Patel", "Sean O'Neil"]),
        ("name", ["Acme Ltd", "Globex Corp.", "Initech"]),
        ("name", ["Sony Turntable - PSLX350H", "Linksys EtherFast 8-Port Switch - EZXS88W"]),
        ("name", ["Plain flour, 2 kg", "Olive oil 500 ml", "Garden hose"]),
        ("name", ["Rosa's Cafe 12 High St Leeds 0113 496 0123"]),
        ("code", ["KX-TS108W", "30001", "n/a", "BX 200"]),
        ("phone", ["+44 113 496 0123", "(212) 555-0100", "310/246-1501", ""]),
        ("email", ["a.b@example.com", ""]),
        ("address", ["FLAT A 31 MILL LANE", "12 High St, Leeds"]),
        ("address", ["LS1 4AB", "M1 1AE"]),
        ("amount", ["$1,200.50", "3.10", "12"]),
        ("date", ["2024-03-01", "3 June 2024", "03/04/1990"]),
    ],
)
def test_a_column_s_type_is_recognised(holds, cells):
    (column,) = recognised([[(cell,) for cell in cells]], [""], [None])
    assert column.holds == holds


SUBJECTS = ["Rechnung wurde doppelt abgebucht", "Paket ist nicht angekommen", "Drucker kaputt"]


@pytest.mark.parametrize("job", [dedupe, lambda texts: match(texts, texts)])
def test_foreign_phrases_that_pass_for_names_draw_one_warning(job):
    with pytest.warns(SamesenseWarning, match="compared as names.*--model multilingual") as caught:
        job(SUBJECTS)
    assert [each.message.code for each in caught] == ["not_english"]


@pytest.mark.filterwarnings("error::samesense.SamesenseWarning")
def test_what_is_surely_a_record_draws_no_warning_of_its_language():
    assert groups(SUBJECTS, types="name") == [0, 1, 2]
    assert groups([(each, PHONE) for each in SUBJECTS]) == [0, 1, 2]
    assert groups(["Jürgen Müller", "José de la Cruz", "Zoë van der Berg"]) == [0, 1, 2]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Sean O'Neil", "SEAN ONEIL"),
        ("Michael Johnson", "Micheal Jonhson"),
        ("Johnson, Michael", "Michael Johnson"),
        ("José Müller", "Jose Muller"),
        ("Acme Corp.", "The ACME Corporation"),
        ("31 Mill Lane", "31 Mill Ln."),
        ("Apt 2, 12 N Main Street", "Flat 2 12 North Main St"),
        ("Panasonic KX-TS108W phone", "Panasonic KXTS108W Phone"),
        ("Panasonic KX TS108W phone", "Panasonic KXTS108W Phone"),
        ("Olive oil 500 ml", "Olive oil 0.5 litres"),
        ("Bic pens blk, box of 12", "Bic pens black 12pk"),
        (("Ann Lee", "+44 113 496 0123"), ("Ann Lee", PHONE)),
        (("Ann Lee", "Acme Ltd", PHONE), ("Ann Lee", "Acme", None)),
        (("Ann Lee", "ann@acme.com", PHONE), ("Ann Lee", "ANN@acme.com", "N/A")),
        (("Ann Lee", "ann@acme.com", PHONE), ("Lee Ann", "ann@acme.com", "0161 496 0999")),
        (("Ahmed Khan", "ak@acme.com"), ("Ahmad Khan", "ak@acme.com")),
        (("Bob Smith", "bs@acme.com"), ("Robert J. Smith", "bs@acme.com")),
        (("Ann Lee", "1990-04-13", HOME), ("A. Lee", "13/04/1990", "4 Elm Rd")),
    ],
)
def test_one_thing_written_twice(a, b):
    assert groups([a, b]) == groups([b, a]) == [0, 0]
    assert outcomes([a], [b]) == [(0, "match")]


DISTINCT = [
    ("FLAT A 31 MILL LANE", "FLAT C 31 MILL LANE", "flat: flat a vs flat c"),
    ("Flat 1, 2 Mill Lane", "Flat 2, 1 Mill Lane", "flat: flat 1 vs flat 2"),
    ("31 Mill Lane", "33 Mill Lane", "number: 31 vs 33"),
    ("31A Mill Lane", "31B Mill Lane", "number: 31a vs 31b"),
    ("Sony DSC-W150 camera", "Sony DSC-W170 camera", "model: dsc-w150 vs dsc-w170"),
    ("Panasonic KX-TS108W", "Panasonic KX-TS108B", "model: kx-ts108w vs kx-ts108b"),
    ("Apple iPhone 14 128GB", "Apple iPhone 15 128GB", "number: 14 vs 15"),
    ("Plain flour, 2 kg", "Plain flour, 2 lb", "mass: 2 kg vs 2 lb"),
    ("Bic pens, box of 12", "Bic pens 24 pack", "pack: box of 12 vs 24 pack"),
    ("Nike Dri-FIT tee red", "Nike Dri-FIT tee blue", "colour: red vs blue"),
    ("Nike Dri-FIT tee M", "Nike Dri-FIT tee XL", "size: m vs xl"),
    ("Wood screw 4 x 30 mm", "Wood screw 4 x 40 mm", "length: 30 mm vs 40 mm"),
    ("Bussmann 2.5A", "Bussmann 25A", "2.5a vs 25a"),
    ("Becks beer 330 ml", "Becks non-alcoholic beer 330 ml", "negation: non"),
    (("Anna Kowalski", HOME, PHONE), ("Maria Kowalski", HOME, PHONE), "name: anna vs maria"),
    (("John Smith Jr", HOME), ("John Smith Sr", HOME), "generation: jr vs sr"),
    (("Mr J Smith", HOME, PHONE), ("Mrs J Smith", HOME, PHONE), "title: mr vs mrs"),
    (("John Smith", "1950-01-02", HOME), ("John Smith", "1981-07-09", HOME), "1950-01-02 vs"),
    (("Whiteboard marker", "Sharpie"), ("Whiteboard marker", "Expo"), "sharpie vs expo"),
    (("Toner", "HP", "CE278A"), ("Toner", "HP", "CF283X"), "ce278a vs cf283x"),
    ("Apple iPhone 15 128GB", "Apple iPhone 15 Pro 128GB", "pro"),
    ("Twinings Earl Grey tea 50 g", "Twinings Assam tea 50 g", "assam"),
    ("Whiteboard marker 5 mm Sharpie", "Whiteboard marker 5 mm Staedtler", "staedtler"),
]


@pytest.mark.parametrize(("a", "b", "reason"), DISTINCT)
def test_another_thing_is_no_match_and_the_reason_says_why(a, b, reason):
    assert groups([a, b]) == groups([b, a]) == [0, 1]
    (found,) = match([a], [b])
    assert found.status != "match"
    assert reason in found.reason


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Sign in", "Sign up"),
        ("milk chocolate 100 g", "chocolate milk 100 g"),
        ("Coca-Cola 330 ml", "Coca-Cola Zero 330 ml"),
        ("Vitamin D 1000 IU", "Vitamin 1000 IU"),
        ("31 Mill Lane", "Flat 2, 31 Mill Lane"),
        ("31 Mill Lane", "31 Mill Road"),
        ("Tile 10 x 20 x 5", "Tile 20 x 10 x 5"),
        ("Learning C++ 2024", "Learning C# 2024"),
        ("Hotel Sol ⭐⭐⭐⭐⭐", "Hotel Sol ⭐"),
        ("Laser 5 mW", "Laser 5 MW"),
        ("Voucher $50", "Voucher £50"),
        ("Voucher €1.500", "Voucher €1.5"),
        ("Size < 10 mm", "Size > 10 mm"),
        ("KX-TS108", "KX-TS108W"),
        ("J. Smith", "John Smith"),
        (("Daniel Rossi", HOME, PHONE), ("Daniela Rossi", HOME, PHONE)),
        (("Jayden Cole", HOME, PHONE), ("Kayden Cole", HOME, PHONE)),
        (("Samina Khan", HOME, PHONE), ("Samira Khan", HOME, PHONE)),
        (("Paul Cole", HOME, PHONE), ("Pauline Cole", HOME, PHONE)),
        (("John Smith", HOME, PHONE), ("John Smith Jr", HOME, PHONE)),
        (("John Smith", "js@a.com", None), ("John Smith", None, PHONE)),
        (("John Smith", "js@a.com"), ("John Smith", "john@b.org")),
        (("Acme Ltd", "ann@acme.com", PHONE), ("Acme Ltd", "raj@acme.com", PHONE)),
        (("Boots", "1 High St", PHONE), ("Boots", "80 Park Road", PHONE)),
        ((None, "Leeds", None), ("Ann Lee", "Leeds", PHONE)),
        (("Acme Ltd", "2024-03-04", "120.00"), ("Acme Ltd", "2024-04-03", "120.00")),
        (("Acme Ltd", "2024-03-04", "120.00"), ("Acme Ltd", "2024-03-04", "-120.00")),
        (("ann@acme.com", "I can log in"), ("ann@acme.com", "I can not log in")),
    ],
)
def test_what_may_be_another_thing_is_never_dropped(a, b):
    types = "name" if isinstance(a, str) else None
    assert groups([a, b], types=types) == groups([b, a], types=types) == [0, 1]


@pytest.mark.parametrize("names", [*itertools.permutations(["J. Cole", "John Cole", "Jane Cole"])])
def test_an_initial_does_not_join_two_people(names):
    found = dict(zip(names, groups([(name, HOME, PHONE) for name in names]), strict=True))
    assert found["John Cole"] != found["Jane Cole"]


OURS = {"Description": ["Whiteboard marker black", "Corded phone", "Garden hose 20 m"]}
OURS |= {"Brand": ["Sharpie", "Panasonic", "Hozelock"], "MPN": [None, "KX-TS108W", "7220"]}
THEIRS = {
    "Name": ["Whiteboard marker black", "Panasonic telephone, white", "Blk whiteboard marker"]
}
THEIRS |= {"Part": ["86001", "KXTS108W", "30001"], "Brand": ["Expo", None, "Sharpie"]}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    "on",
    [
        ["Description=Name", "Brand", "MPN=Part:code"],
        {"Description": "Name", "Brand": "Brand", "MPN": "Part"},
    ],
)
def test_frames_are_matched_on_named_columns(frame, on):
    marker, phone, hose = match(frame(OURS), frame(THEIRS), on=on)
    assert [(each.row, each.status) for each in (marker, phone)] == [(2, "match"), (1, "match")]
    assert marker.text == "Blk whiteboard marker | Sharpie | 30001"
    assert 0.6 < phone.probability <= 1
    assert (hose.row, hose.status) == (None, "none")


def test_a_type_can_be_given():
    rows = ["Bath towel, cotton", "Cotton bath towel"]
    assert match(rows[:1], rows[1:], model="fast")[0].probability is None
    assert match(rows[:1], rows[1:], types="name")[0].probability > 0.6


def test_aliases_ignored_kinds_and_parts_reach_records():
    assert groups(["Big Blue Ltd", "IBM Ltd"], aliases={"IBM": "Big Blue"}) == [0, 0]
    assert groups(["Evian 500 ml", "Evian 1 l"], ignore="quantity") == [0, 0]
    assert groups(["Acme Ltd", "ACME", "Acme Limited"], within=[1, 2, 1]) == [0, 1, 0]


def test_a_doubtful_pair_is_listed_and_a_decision_stands():
    rows = ["John Smith", "Acme Ltd", "J. Smith", "ACME", "J. Smith"]
    assert [each.candidate for each in dedupe(rows)] == [None, None, 0, None, None]
    found = dedupe(rows, decisions={(2, 0): True, (1, 3): False})
    assert [each.group for each in found] == [0, 1, 0, 3, 0]
    assert (found[2].reason, found[3].candidate) == ("marked yes", None)
    with pytest.raises(InputError, match="marked no"):
        dedupe(rows, decisions={(0, 2): True, (2, 4): True, (0, 4): False})


@pytest.mark.parametrize("one_to_one", [False, True])
def test_decisions_stand_in_a_match(one_to_one):
    left, right = ["Acme Ltd", "Initech"], ["ACME", "Globex Inc"]
    marks = {(0, 0): False, (1, 1): True}
    refused, agreed = match(left, right, decisions=marks, one_to_one=one_to_one)
    assert (refused.status, refused.reason) == ("none", "marked no")
    assert (agreed.row, agreed.status, agreed.probability) == (1, "match", 1)


def test_decisions_refit_the_scorer():
    firms = "Acme Globex Initech Vandelay Hooli Wonka Cyberdyne Tyrell Soylent Oscorp".split()
    left, right = ([f"{firm} {word}" for firm in firms] for word in ("Trading", "Imports"))
    chances = [
        match(left, right, types="name", decisions=marks)[-1].probability
        for marks in ({(n, n): False for n in range(9)}, {}, {(n, n): True for n in range(9)})
    ]
    assert chances[0] < chances[1] < chances[2]


def test_one_to_one_gives_each_of_many_look_alikes_a_row():
    left, right = ([f"Acme Ltd{mark * n}" for n in range(1, 41)] for mark in "*_")
    found = match(left, right, one_to_one=True, types="name")
    assert sorted(each.row for each in found) == list(range(40))


def test_a_row_is_found_though_each_of_its_words_is_common():
    kinds = ["red", "blue", "black", "white"], ["cotton", "wool", "silk"], ["shirt", "scarf", "hat"]
    rows = [*itertools.product(*kinds, ["20 cm", "30 cm", "40 cm", "50 cm"])]
    found = outcomes([" ".join(row[::-1]) for row in rows], [" ".join(row) for row in rows])
    assert found == [(row, "match") for row in range(len(rows))]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"on": "Nope"}, "left has no column 'Nope'. It has: Description"),
        ({"on": "Description"}, "right has no column"),
        ({"on": "Brand:colour"}, "The types are"),
        ({"on": "Brand", "types": ["name", "code"]}, "2 values for 1 columns"),
        ({"on": "Brand", "decisions": {(0, 3): True}}, "isn't a pair of these rows"),
        ({"on": "Brand", "decisions": {(0, 0): "no"}}, "True or False"),
        (
            {
                "on": "Description=Name",
                "decisions": {(0, 0): True, (1, 0): True},
                "one_to_one": True,
            },
            "share",
        ),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        match(pd.DataFrame(OURS), pd.DataFrame(THEIRS), **options)
