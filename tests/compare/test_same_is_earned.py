"""Two texts are the same only when each token that differs is accounted for."""

import unicodedata
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samesense
from samesense.testing import assert_same_meaning

FIRST_MODELS = Path(__file__).parents[1] / "fixtures" / "version-1" / "models"

DIFFERENT = """
count == 0 | count != 0
x = y | x ≠ y
a + b | a - b
a - b | b - a
(a + b) * c | a + b * c
if (!ready) stop | if (ready) stop
HER2+ | HER2-
Blood group O- | Blood group O
Hepatitis A vaccine | Hepatitis vaccine
Take vitamin a daily | Take vitamin daily
World War I ended in Europe. | World War ended in Europe.
FLAT A 31 MILL LANE | FLAT C 31 MILL LANE
FLAT A 31 MILL LANE | FLAT 31 MILL LANE
⭐⭐⭐⭐⭐ | ⭐
Rating: ⭐⭐⭐⭐⭐ | Rating: ⭐
✓ | ✗
Backup ✓ | Backup ✗
Thanks for that :) | Thanks for that :(
3:1 | 1:3
We won 3-1. | We won 1-3.
I write C# at work. | I write C at work.
You need a passport and a visa. | You need a passport or a visa.
I am away for two weeks. | I am away in two weeks.
The store is open. | The store was open.
She is a nurse. | She used to be a nurse.
He can't swim. | He won't swim.
It was our fault. | It was their fault.
When is the meeting? | Where is the meeting?
Only staff can read it. | Staff can only read it.
Sign in | Sign up
How do I mute a contact? | How do I block a contact?
How do I delete my account? | How can I deactivate my profile?
The mortgagor pays the fee. | The mortgagee pays the fee.
Summarise: The board approved the budget. | Proofread: The board approved the budget.
milk chocolate | chocolate milk
Calendar 34857 is very slow in Graz | Database 34857 is very slow in Graz
It is not hot. | It is cold.
Ann hit Bo. She left. | Ann hit Bo. Bo left.
Patient: Maria Lopez | Patient: Mario Lopez
Please sign the form. | Please sign the from.
The output is 5 mW. | The output is 5 MW.
The file is 100 Mb. | The file is 100 MB.
Give 5 mg. | Give 5 mg/kg.
Give 0,125 mg. | Give 125 mg.
It costs €1.500. | It costs €1.5.
Net income: $(500) | Net income: $500
Budget: 45k SEK | Budget: 45k DKK
It costs 50 NOK. | It costs $50.
Meet at 3 pm UTC+2. | Meet at 3 pm UTC-2.
It weighs 100 kg. | It weighs 224 lb.
Zahlung erfolgreich | Zahlung nicht erfolgreich
Schraube 1.000 Stück | Schraube 1 Stück
{"from": "Ann", "to": "Bo"} | {"from": "Bo", "to": "Ann"}
{"paid": true} | {"paid": "true"}
{"count": 1} | {"count": true}
["red", "green"] | ["green", "red"]
"""
SAME_BY_FORM = """
{"a": 1, "b": [2, "x"]} | { "b":[2.0,"x"], "a":1 }
```json {"id": 7, "name": "Straße"} ``` | {"name": "Stra\\u00dfe", "id": 7}
This is **very** important. | This is very important.
Run `make test` _now_. | Run make test now.
Call +44 113 496 0123. | Call 0113 496 0123.
We sold 1 500 units. | We sold 1,500 units.
Tape, 50m x 48mm | Tape, 48 mm x 50 m
Ask Sean O'Neil. | Ask Sean ONeil.
Lunch at McDonald's | Lunch at McDonalds
Payrnent is due in a c00l rnonth. | Payment is due in a cool month.
Wash vvith care. | Wash with care.
Stainless stee1 bolt | Stainless steel bolt
I did not recieve the parcel. | I did not receive the parcel.
"""
TEXTS = (
    "The server is down again.",
    "Please send the invoice to our office by Friday",
    "How do I reset my password?",
    "Take 2 tablets with water. Rest for an hour.",
    "RED COTTON SHIRT SIZE 12",
)
TOKENS = st.one_of(
    st.sampled_from([*"+*/=<>≠≥%&~^|\\$€±✓✗⭐👍→", "!=", "-5", "+3"]),
    st.sampled_from("0123456789BCDKQXZ"),
    st.from_regex("[bdgkvz][aou][xzq][bgk][ou][rz]", fullmatch=True),
)


def rows(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]


@pytest.fixture(scope="module", params=["default", "fast"])
def model(request):
    return samesense.load(request.param)


def test_a_change_that_matters_is_never_the_same_and_is_shown(model):
    explained = list(model.explain_pairs(rows(DIFFERENT)))
    assert [(e.a, e.b) for e in explained if e.verdict == "same"] == []
    assert [(e.a, e.b) for e in explained if not e.differences] == []


@pytest.mark.filterwarnings("ignore::samesense.SamesenseWarning")
def test_dedupe_merges_none_of_them_whatever_it_takes_the_column_for():
    fast = samesense.load("fast")
    assert [
        pair for pair in rows(DIFFERENT) if not samesense.dedupe(pair, model=fast)[1].keep
    ] == []


def test_what_differs_only_in_form_is_the_same(model):
    explained = model.explain_pairs(rows(SAME_BY_FORM))
    assert [(e.a, e.b) for e in explained if e.verdict != "same"] == []


@pytest.mark.parametrize(
    ("a", "b", "in_a", "in_b"),
    [
        ("if count == 0", "if count != 0", "==", "!="),
        ("Hepatitis A vaccine", "Hepatitis vaccine", "A", ""),
        ("I am away for two weeks.", "I am away in two weeks.", "for", "in"),
        ("The store is open.", "The store was open.", "is", "was"),
        ("Zahlung erfolgreich", "Zahlung nicht erfolgreich", "", "nicht"),
    ],
)
def test_the_deciding_words_are_the_ones_shown(model, a, b, in_a, in_b):
    (found,) = model.explain_pairs([(a, b)])
    assert " ".join(span.text for each in found.differences for span in each.a) == in_a
    assert " ".join(span.text for each in found.differences for span in each.b) == in_b


@given(st.sampled_from(TEXTS), TOKENS, TOKENS, st.integers(0, 9))
def test_a_token_put_in_or_changed_never_leaves_a_text_the_same(model, text, one, other, place):
    words = text.split()
    a, b = (" ".join([*words[:place], token, *words[place:]]) for token in (one, other))
    pairs = [(text, a), (text, b), *[(a, b)] * (one != other and {one, other} != {"≠", "!="})]
    for found in model.explain_pairs(pairs):
        assert found.verdict != "same"
        assert found.differences


def test_decomposed_accents_behave_as_composed_ones(model):
    for a, b in [
        ("Café Zoë is shut", "Cafe Zoe is shut"),
        ("Büro geöffnet", "Büro nicht geöffnet"),
    ]:
        with warnings.catch_warnings(action="ignore"):
            composed, apart = model.explain(a, b), model.explain(unicodedata.normalize("NFD", a), b)
        assert (apart.verdict, apart.score) == (composed.verdict, composed.score)


@pytest.mark.parametrize(
    "answer",
    [
        "Refunds take 5 days. Actually, they take 10 days.",
        "Refunds take 5 days. Sorry, I meant 10 days.",
        "Refunds take 10 days. Refunds take 5 days.",
        "Refunds take 5 days, or actually 10 days.",
    ],
)
def test_an_extra_sentence_may_not_take_the_reference_back(model, answer):
    with pytest.raises(AssertionError, match="10 days"):
        assert_same_meaning(answer, "Refunds take 5 days.", allow_extra=True, model=model)


@pytest.mark.parametrize(
    "sentences",
    [
        ("The shop opens at 9 on Monday.", "The shop opens at 10 on Sunday."),
        ("Basic costs $10 a month.", "Pro costs $20 a month."),
        ("Refunds take 5 days.", "Exchanges take 10 days."),
        ("Anna works in the warehouse.", "Benedict works in the warehouse."),
    ],
)
def test_an_extra_sentence_may_speak_of_something_else(model, sentences):
    for sentence in sentences:
        assert_same_meaning(" ".join(sentences), sentence, allow_extra=True, model=model)


@pytest.mark.parametrize("name", ["adapted-quick", "calibrated"])
def test_a_users_first_models_weigh_words_as_taught_but_not_symbols(name):
    model = samesense.load(FIRST_MODELS / name)
    assert "word" in model.comparer().policy.vouched
    assert not model.same("Stop if count == 0 today.", "Stop if count != 0 today.")


def test_labels_can_teach_a_vocabulary_that_no_dictionary_has():
    goods = "mug lamp chair kettle rug vase clock towel shelf pan bowl desk bed tray".split()
    same = [(f"Zorbify the {each} today", f"Ship the {each} today") for each in goods]
    other = [(f"Ship the {each} today", f"Do not ship the {each} today") for each in goods]
    model = samesense.train(same + other, [True] * 14 + [False] * 14, model="fast").model
    pair = "Zorbify the sofa today", "Ship the sofa today"
    assert (samesense.load("fast").same(*pair), model.same(*pair)) == (False, True)
    assert [row.group for row in samesense.dedupe(pair, model=model)] == [0, 0]
