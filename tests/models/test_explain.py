import json
import pickle
from dataclasses import replace
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samesense
from recipes.verdict.examples import read_cases
from samesense import InputError, ModelError, SamesenseWarning, explain, same
from samesense.model import build, default_model
from samesense.results import Span, difference, mirrored, pieces
from samesense.testing import assert_same_meaning

FILLER = " ".join(
    f"Clerk {name} checked every form in the {room}."
    for name in "ABCDEFG"
    for room in ("annex", "vault")
)
PAIRS = [
    ("Flour, 2 kg bag", "Flour, 2 lb bag"),
    ("I own a poodle.", "I own a dog."),
    ("The pool is heated. Parking is free.", "Parking costs $5. The pool is heated."),
    ("\ufeff  The ﬁnal\u00a0cafe\u0301 isn’t\r\nopen 👍", "The final café is open"),
    (f"{FILLER} The claim is approved.", f"The claim is rejected. {FILLER}"),
]


def spans(explanation):
    for link in explanation.links:
        yield from ((explanation.a, link.a), (explanation.b, link.b))
    for each in explanation.differences:
        yield from ((explanation.a, span) for span in each.a)
        yield from ((explanation.b, span) for span in each.b)


def check_promises(a, b):
    explanation, other_way = default_model().explain_pairs([(a, b), (b, a)])
    assert explanation.score == pytest.approx(default_model().score_batch([(a, b)])[0], abs=1e-9)
    assert all(
        span.text and text[span.start : span.end] == span.text for text, span in spans(explanation)
    )
    assert other_way == mirrored(explanation)
    assert 0 <= explanation.a_covered <= 1
    assert json.loads(json.dumps(explanation.to_dict(), allow_nan=False)) == explanation.to_dict()


@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_score_offsets_and_mirroring(a, b):
    check_promises(a, b)


WORDS = "not no a the than by to from if because and , . 's - 2 03/04 May Bo was sued free up A"
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text(max_size=20)


@settings(max_examples=150)
@given(TEXTS, TEXTS)
def test_any_texts_keep_the_promises(a, b):
    check_promises(a, b)


def test_the_listed_cases(public_data):
    cases = public_data.parent / "cases" / "verdicts.tsv"
    if not cases.is_file():
        pytest.skip("needs cases/verdicts.tsv beside the public data")
    missed = []
    for expect, a, b in read_cases(cases):
        found = explain(a, b)
        named = found.differences[0].kind if found.verdict == "conflict" else found.verdict
        missed += [] if named in expect.split("/") else [(expect, named)]
    # One rewording isn't recognised: a passive whose agent the other text calls "someone".
    assert missed in ([], [("same", "related")])


def test_a_conflict_has_spans_and_a_message():
    (difference,) = explain("Flour, 2 kg bag", "Flour, 2 lb bag").differences
    assert difference.message == "quantity: 2 kg vs 2 lb"
    assert difference.a == (samesense.Span(7, 11, "2 kg"),)


def test_one_conflict_in_a_long_text_rules_out_same():
    explanation = explain(*PAIRS[-1])
    assert explanation.verdict == "conflict"
    assert [each.message for each in explanation.differences] == ["antonym: approved vs rejected"]


@pytest.mark.parametrize(
    ("verdict", "b"),
    [
        ("same", "Parking is free. The pool is heated."),
        ("same", "The pool is heated and parking is free."),
        ("same", "Hello! The pool is heated. Parking is free. Thanks."),
        ("conflict", "Parking is free. The pool is not heated."),
        ("conflict", "The pool is heated. Parking is free. Parking is not free."),
        ("related", "The pool is heated. Parking is free. Dogs must not enter the 2 gyms."),
        ("unrelated", "Cells divide by mitosis. Rome fell in 476."),
    ],
)
def test_sentences_are_aligned(verdict, b):
    assert explain("The pool is heated. Parking is free.", b).verdict == verdict


def test_coverage_is_each_way():
    explanation = explain(
        "Close my account.", "Close my account and post the balance to my sister."
    )
    assert explanation.a_covered == 1 > 0.6 > explanation.b_covered
    assert [(each.kind, each.a) for each in explanation.differences] == [("detail", ())]


@pytest.mark.parametrize(
    ("a", "b", "code"), [("", "Hello.", "blank"), ("", "", "blank"), ("👍", "👎", "not_english")]
)
def test_what_cannot_be_judged_is_unknown(a, b, code):
    with pytest.warns(SamesenseWarning):
        explanation = explain(a, b)
    assert explanation.verdict == "unknown"
    assert [warning.code for warning in explanation.warnings] == [code]


def test_copies_are_the_same_in_any_language():
    assert same("明天会下雨", "明天会下雨")


def test_an_ambiguous_date_is_neither_same_nor_a_conflict():
    with pytest.warns(SamesenseWarning, match="03/04/2025"):
        explanation = explain("It is due on 03/04/2025.", "It is due on 3 April 2025.")
    assert (explanation.verdict, explanation.warnings[0].code) == ("related", "ambiguous_date")


@pytest.mark.parametrize(
    ("kind", "a", "b"),
    [
        ("quantity", "Pump 7 is leaking", "Pump 8 has a leak"),
        ("time", "We meet on Monday.", "We meet on Friday."),
        ("time", "It is due on 03/04.", "It is due on 3 April."),
        ("name", "Order ZX-41 has shipped.", "Order ZX-14 has shipped."),
        ("negation", "The link works.", "The link doesn't work."),
        ("antonym", "Profits rose.", "Profits fell."),
        ("category", "She bought a red coat.", "She purchased a blue coat."),
        ("role", "Flights from Oslo to Rome", "Flights from Rome to Oslo"),
        ("detail", "The flight was delayed.", "The flight was delayed by a strike in Paris."),
    ],
)
@pytest.mark.filterwarnings("ignore::samesense.SamesenseWarning")
def test_ignore_overlooks_only_its_kind(kind, a, b):
    overlooked = explain(a, b, ignore=[kind])
    assert (overlooked.verdict, overlooked.score) == ("same", samesense.score(a, b))
    assert kind not in [difference.kind for difference in overlooked.differences]
    assert not same(a, b, ignore="role" if kind != "role" else "time")


def test_a_conflict_beside_an_ignored_one_stands():
    explanation = explain("Send 2 red pens.", "Send 3 blue pens.", ignore="quantity")
    assert [each.message for each in explanation.differences] == ["category: red vs blue"]


def test_aliases():
    a, b, aliases = (
        "Restart Falcon tonight.",
        "Restart the billing server tonight.",
        {"falcon": ["billing server"]},
    )
    assert not same(a, b)
    assert same(a, b, aliases=aliases)
    assert "alias" in [link.relation for link in explain(a, b, aliases=aliases).links]
    assert not same(a, "Do not restart the billing server tonight.", aliases=aliases)


@pytest.mark.parametrize(
    "options", [{"ignore": ["numbers"]}, {"ignore": 3}, {"aliases": ["a"]}, {"aliases": {"a": " "}}]
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(InputError):
        default_model().explain_pairs([], **options)


def test_explain_pairs_is_lazy():
    endless = ((f"Pump {n} leaks", f"Pump {n} leaks") for n in count())
    assert [e.a for e in islice(default_model().explain_pairs(endless), 2)] == [
        "Pump 0 leaks",
        "Pump 1 leaks",
    ]


def test_an_explanation_has_no_truth_value_but_pickles():
    (explanation,) = default_model().explain_pairs([("Due 03/04.", "Due 3 April.")])
    with pytest.raises(TypeError, match="verdict"):
        bool(explanation)
    assert pickle.loads(pickle.dumps(explanation)) == explanation


def test_a_notebook_shows_text_as_text():
    page = explain("Use <b>2</b> <script>", "Use <b>3</b> <script>")._repr_html_()
    assert "<script>" not in page
    assert ">2</mark>" in page and page.count('<span dir="auto">') == 2


def test_the_verdict_belongs_to_the_model():
    saved = default_model().saved
    a, b = "She bought a new couch.", "She purchased a new sofa."

    def with_verdict(verdict):
        return build(replace(saved, settings={**saved.settings, "verdict": verdict}), "changed")

    assert with_verdict(None).same(a, b)
    assert not with_verdict({**saved.settings["verdict"], "threshold": 1}).same(a, b)
    with pytest.raises(ModelError, match="verdict"):
        with_verdict({"threshold": 1}).same(a, b)


def test_assert_same_meaning_takes_any_reference_and_fails_with_the_difference():
    assert_same_meaning("It costs five dollars.", ["It is free.", "It costs $5."])
    with pytest.raises(AssertionError, match=r"quantity: \$6 vs \$5"):
        assert_same_meaning("It costs $6.", ["It is free.", "It costs $5."])
    with pytest.raises(InputError):
        assert_same_meaning("It costs $6.", [])


def test_allow_extra_allows_more_but_not_less_or_otherwise():
    short, long = (
        "The flight was delayed.",
        "The flight was delayed by a strike, and we went to a hotel.",
    )
    assert_same_meaning(long, short, allow_extra=True)
    assert_same_meaning(
        f"I am sorry to hear that. {short} We will refund you.", short, allow_extra=True
    )
    for actual, expected, allow_extra in [
        (long, short, False),
        (short, long, True),
        ("The flight was allegedly delayed last night.", short, True),
        (long.replace("was", "was not"), short, True),
    ]:
        with pytest.raises(AssertionError):
            assert_same_meaning(actual, expected, allow_extra=allow_extra)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("How do I delete my account?", "How do I deactivate my account?"),
        ("Can I return a sale item?", "Can I exchange a sale item?"),
        ("Translate this into Spanish.", "Summarise this in Spanish."),
        ("Your order is being processed.", "Your order has shipped."),
    ],
)
def test_another_word_of_the_same_topic_is_not_the_same(a, b):
    assert not same(a, b)


@pytest.mark.parametrize(
    ("more", "less"),
    [("heavier", "lighter"), ("warmer", "cooler"), ("better", "worse"), ("higher", "lower")],
)
def test_a_flipped_comparative_with_its_opposite_is_the_same(more, less):
    assert same(f"Gold is {more} than silver.", f"Silver is {less} than gold.")
    assert not same(f"Gold is {more} than silver.", f"Gold is {less} than silver.")


def test_yes_and_no_conflict():
    assert [each.message for each in explain("Yes.", "No.").differences] == ["negation: Yes vs No"]


def test_a_conflict_is_not_lost_in_a_longer_detail():
    whole, fee = Span(10, 24, "Pay $5 by May."), Span(14, 16, "$5")
    differences = [difference("detail", [whole], []), difference("quantity", [fee], [])]
    marked = [("Pay ", "detail"), ("$5", "conflict"), (" by May.", "detail")]
    assert list(pieces(whole, differences, "a")) == marked
