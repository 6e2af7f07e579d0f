import json
import pickle
import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samesense
from samesense.compare.policy import Policy
from samesense.io.documents import MAX_LINES, Limits, plain_document
from samesense.io.documents.outline import words_in
from samesense.jobs.diff import MAX_SENTENCES, compare_documents
from samesense.jobs.diff.sentences import sentences_of

LEASE = [
    "The lease runs for twelve months.",
    "The rent is $1,450 a month.",
    "The tenant must keep the garden tidy.",
    "Repairs are reported by phone.",
    "The boiler is serviced every autumn.",
]
TEXT = " ".join(LEASE)


def changes(found):
    return [
        (each.status, each.a and each.a.text, each.b and each.b.text)
        for each in found.segments
        if each.status != "same"
    ]


def sentences(text):
    document = plain_document("text", text, Limits())
    return [each.text for each in sentences_of(document, document.prose)]


def test_one_changed_number_is_found_in_five_thousand_rewrapped_words():
    chance = random.Random(0)
    lines = [
        f"Pump {n} in the east hall was tested at {chance.randrange(10, 99)} litres a minute."
        for n in range(100, 490)
    ]
    a = textwrap.fill(" ".join(lines), 72)
    lines[250] = "Pump 350 in the east hall was tested at 7 litres a minute."
    b = textwrap.fill(" ".join(lines), 95).replace("\n", "\r\n")
    assert len(a.split()) > 5000
    found = samesense.diff(a, b)
    (conflict,) = [each for each in found.segments if each.status != "same"]
    assert (found.verdict, conflict.status) == ("conflict", "conflict")
    (span,) = conflict.differences[0].b
    assert conflict.differences[0].kind == "quantity"
    assert b[span.start : span.end] == span.text and span.text.split()[0] == "7"
    assert 0.99 < found.a_covered < 1


def test_added_removed_and_reworded_sentences_are_told_apart():
    new = [LEASE[0], "Bicycles go in the shed.", *LEASE[1:3], "Repairs are reported by telephone."]
    found = samesense.diff(TEXT, " ".join(new))
    assert changes(found) == [
        ("added", None, "Bicycles go in the shed."),
        ("reworded", LEASE[3], new[4]),
        ("removed", LEASE[4], None),
    ]
    assert found.verdict == "related"
    assert found.a_covered == pytest.approx(24 / 30) and found.b_covered == round(24 / 29, 4)
    assert samesense.diff(TEXT, " ".join(new), ignore="detail").verdict == "same"


def test_a_sentence_that_says_more_is_not_called_reworded():
    more = "Repairs are reported by phone, and the caretaker then visits within two working days."
    assert changes(samesense.diff(TEXT, TEXT.replace(LEASE[3], more))) == [
        ("related", LEASE[3], more)
    ]


@pytest.mark.parametrize("rent", ["$1,450", "$1,540"])
def test_only_the_sentence_that_moved_is_marked_moved(rent):
    new = LEASE[1].replace("$1,450", rent)
    found = samesense.diff(TEXT, " ".join([LEASE[0], *LEASE[2:], new]))
    assert [(each.a.text, each.b.text) for each in found.segments if each.moved] == [
        (LEASE[1], new)
    ]
    assert found.verdict == ("same" if new == LEASE[1] else "conflict")


@pytest.mark.parametrize("step", [1, -1], ids=["split", "merge"])
def test_a_changed_number_is_found_inside_a_split_or_merge(step):
    one = "The deposit is $900 and the keys are collected from the agent."
    two = "The deposit is $700. The keys are collected from the agent."
    a, b = (one, two)[::step]
    found = samesense.diff(f"{TEXT} {a}", f"{b} {TEXT}")
    assert changes(found) == [("conflict", a, b)]


def test_rows_of_one_template_keep_their_counterparts():
    a = [f"Pump {100 + n} runs at {40 + n} rpm." for n in range(12)]
    b = [f"Pump {100 + n} runs at {70 + n} rpm." for n in range(12)]
    found = samesense.diff("\n".join(a), "\n".join(b[:4] + b[5:]))
    expected = [("conflict", *pair) for pair in zip(a, b, strict=True)]
    assert changes(found) == [*expected[:4], ("removed", a[4], None), *expected[5:]]


def test_swapped_answers_are_changes_rather_than_moves():
    form = "Is parking included? {}. Is the internet included? {}."
    found = samesense.diff(form.format("Yes", "No"), form.format("No", "Yes"))
    assert [change[1:] for change in changes(found)] == [("Yes.", "No."), ("No.", "Yes.")]
    assert found.verdict != "same"


def test_repeated_sentences_are_counted():
    found = samesense.diff(" ".join(LEASE * 2), " ".join(LEASE[::-1] * 2 + LEASE[:1]))
    assert changes(found) == [("added", None, LEASE[0])]
    assert found.b_covered == 1


def test_a_word_added_to_an_unpunctuated_transcript_changes_one_piece():
    words = random.Random(1).choices(sorted(words_in(TEXT)), k=900)
    found = samesense.diff(" ".join(words), " ".join([*words[:50], "never", *words[50:]]))
    assert found.counts["same"] > 10 and 1 <= len(changes(found)) <= 3


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("1. Open the lid\n2. Add water", "- Open the lid\n- Add water"),
        ("2.1 Open the lid\n2.2 Add water", "3.4 Open the lid\r3.5 Add water"),
        ("# Steps\nOpen the lid.", "Steps\n=====\n\n> Open the lid.\n"),
        ("Acme Ltd\nMill Lane\nLeeds", "Acme Ltd Mill Lane Leeds"),
        ("The payment is for a long-term plan.", "The pay-\nment is for a long-\nterm plan."),
        ("It's a “fine” café.", '\ufeffIt’s  a "fine"\u00a0cafe\u0301.'),
    ],
)
def test_layout_is_no_change(a, b):
    found = samesense.diff(a, b)
    assert (found.verdict, changes(found), found.a_covered) == ("same", [], 1)


@pytest.mark.parametrize("width", range(32, 90, 3))
def test_wrapping_never_makes_a_heading_or_a_list(width):
    text = (
        "The tenant must (a) pay Acme Holdings on time - without reminders - and (b) keep to the "
        "rules in Section 7. Anyone who parks in bay 12 pays an extra charge of 45. The Agent "
        "collects it."
    )
    assert sentences(textwrap.fill(text, width)) == sentences(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fees\nThe fee is due today. Pay it.", ["Fees", "The fee is due today.", "Pay it."]),
        ("apples\npears\nplums", ["apples", "pears", "plums"]),
        ("| Plan | Fee |\n|---|---|\n| Gold | $5 |", ["Plan", "Fee", "Gold", "$5"]),
        ("2.5 Litres of water\n2019. A good year", ["2.5 Litres of water", "2019.", "A good year"]),
        ("- Rent is due,\n  in cash.\n- No pets.", ["Rent is due, in cash.", "No pets."]),
    ],
)
def test_headings_lists_and_tables_are_cut_by_line(text, expected):
    assert sentences(text) == expected


PIECES = [
    "Rent",
    "is",
    "due.",
    "not",
    "1.",
    "2.",
    "-",
    "#",
    ">",
    "é😀",
    "\u200b",
    "ﬃ",
    "(a)",
    "\x1b",
]
DOCUMENTS = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "", "\n", "\r\n", "\n\n", "\t"])),
    max_size=25,
).map(lambda pieces: "".join(map("".join, pieces)))
FAST = samesense.load("fast")


@given(DOCUMENTS, DOCUMENTS, st.sampled_from([1, 1, 1, 12]))
def test_every_word_is_in_exactly_one_segment_at_its_own_offsets(a, b, repeats):
    a *= repeats
    found = compare_documents(FAST, a, b, Policy())
    for side, text in (("a", a), ("b", b)):
        spans = [span for each in found.segments if (span := getattr(each, side))]
        places = sorted(place for span in spans for place in range(span.start, span.end))
        assert len(places) == len(set(places))
        assert {place for place, letter in enumerate(text) if letter.isalnum()} <= set(places)
        spans += [s for each in found.segments for d in each.differences for s in getattr(d, side)]
        assert all(span.text == text[span.start : span.end] != "" for span in spans)


@pytest.mark.parametrize(
    ("a", "b", "code"),
    [
        ("", TEXT, "blank"),
        (" \n", "", "blank"),
        ("Il ne mange pas de pain.", "Il ne mange pas de riz.", "not_english"),
        ("明天会下雨。", "我的自行车坏了。", "not_english"),
    ],
)
def test_what_cannot_be_judged_draws_a_warning(a, b, code):
    with pytest.warns(samesense.SamesenseWarning):
        found = samesense.diff(a, b)
    assert (found.verdict, [each.code for each in found.warnings]) == ("unknown", [code])


def test_unrelated_documents_share_nothing():
    found = samesense.diff("The soup needs more salt.", "Our train leaves from platform two.")
    assert (found.verdict, found.a_covered, found.b_covered) == ("unrelated", 0, 0)


def test_the_result_is_plain_repeatable_data():
    found, again = (samesense.diff(TEXT, TEXT.replace("450", "540"), model="fast") for _ in "12")
    assert found == again == pickle.loads(pickle.dumps(found))
    assert json.loads(json.dumps(found.to_dict())) == found.to_dict()
    assert found.fingerprint == FAST.fingerprint
    with pytest.raises(samesense.InputError, match="verdict"):
        bool(found)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: LEASE, "must be a str"),
        (lambda: "x" * (Limits().characters + 1), "characters"),
        (lambda: "x\n" * (MAX_LINES + 1), "lines"),
        (lambda: "Go on. " * (MAX_SENTENCES + 1), "sentences"),
    ],
)
def test_a_document_past_a_limit_is_refused(make, message):
    with pytest.raises(samesense.InputError, match=f"Document B .*{message}"):
        samesense.diff(TEXT, make())
