import json

import pytest

import samesense
from samesense import InputError, SamesenseWarning, grade
from samesense.testing import assert_correct

ICE = "Why does ice float on water?", "Ice floats because it is less dense than liquid water."
CAPITAL = "What is the capital of Australia?", "Canberra"
SUM = "What is 17 + 25?", "42"
WHALE = "Is a whale a fish?", "No"
LARGER = "Which is larger, Earth or Mars?", "Earth"
NEEDS = "What do plants need to make sugar?", "They need sunlight, water and carbon dioxide."


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        (ICE, "It has a lower density."),
        (CAPITAL, "canberra."),
        (CAPITAL, "Many people think of Sydney. However, the capital of Australia is Canberra."),
        (CAPITAL, "Canberra, not Sydney"),
        (SUM, "17 + 25 = 42"),
        (SUM, "forty-two"),
        (WHALE, "No, it is a mammal."),
        (LARGER, "The Earth is larger."),
        (("What is 1/2 + 1/4?", "3/4"), "0.75"),
        (("When did Columbus land?", "1492"), "October 12, 1492"),
        (("How many inches are in a foot?", "12"), "Twelve inches"),
        (("Which gas do plants take in?", "carbon dioxide"), "Carbon dioxide, or CO2."),
    ],
)
def test_right_answers(task, answer):
    found = grade(answer, task[1], question=task[0])
    assert (found.verdict, found.missing, found.reason) == ("correct", (), "")
    assert found.credit >= 0.5


@pytest.mark.parametrize(
    ("task", "answer", "reason"),
    [
        (ICE, "Because water is less dense than ice.", "role"),
        (ICE, "Because ice floats on water.", "only the question's words"),
        (ICE, ICE[0], "only the question's words"),
        (CAPITAL, "Sydney", "Canberra"),
        (CAPITAL, "It is Sydney, not Canberra.", "denies it: not Canberra"),
        (CAPITAL, "Either Canberra or Sydney.", "hedges: Canberra or Sydney"),
        (CAPITAL, "Canberra, Sydney or Perth", "hedges"),
        (SUM, "17 + 25 = 43", "42"),
        (SUM, "41 or 42", "41"),
        (WHALE, "Yes, it is.", "negation: Yes vs No"),
        (LARGER, "Mars", ""),
    ],
)
def test_wrong_answers_say_why(task, answer, reason):
    found = grade(answer, task[1], question=task[0])
    assert found.verdict == "incorrect"
    assert found.credit < 0.4
    assert reason in found.reason


def test_a_comparison_is_reversed_only_if_it_is_the_same_one():
    reference = "Soil warms faster than water."
    assert "role" in grade("Water warms up faster than the soil does.", reference).reason
    assert grade("Water warms more slowly than soil.", reference).credit > 0.1


def test_a_partial_answer_is_told_what_it_lacks():
    question, reference = NEEDS
    answers = "light, CO2 and water", "sunlight", "soil"
    whole, part, wrong = (grade(each, reference, question=question) for each in answers)
    assert (whole.verdict, part.verdict, wrong.verdict) == ("correct", "partial", "incorrect")
    assert whole.credit > part.credit > wrong.credit
    assert [span.text for span in part.missing] == ["water and carbon dioxide"]
    assert reference[part.missing[0].start : part.missing[0].end] == part.missing[0].text


def test_any_reference_will_do_and_the_question_is_optional():
    found = grade("It is called Mumbai.", ["", "Pune", "Mumbai"])
    assert (found.verdict, found.reference) == ("correct", "Mumbai")
    assert grade("17 + 25 = 42", "42").verdict == "correct"
    with pytest.raises(InputError, match="at least one reference"):
        grade("42", [])


def test_a_short_reference_is_found_at_the_end_of_a_long_answer():
    answer = (
        "The country has many large towns on its long coast. " * 40 + "Its capital is Canberra."
    )
    assert grade(answer, CAPITAL[1], question=CAPITAL[0]).verdict == "correct"


def test_ignore_and_aliases():
    assert (
        grade("The Bush Capital", "Canberra", aliases={"Bush Capital": "Canberra"}).verdict
        == "correct"
    )
    assert grade("It takes 6 days.", "It takes 5 days.").verdict == "incorrect"
    assert grade("It takes 6 days.", "It takes 5 days.", ignore="quantity").verdict == "correct"


@pytest.mark.parametrize(
    ("answer", "reference", "code"),
    [("", "42", "blank"), ("42", " ", "blank"), ("明天会下雨", "我的自行车坏了", "not_english")],
)
def test_what_cannot_be_graded_is_unknown(answer, reference, code):
    with pytest.warns(SamesenseWarning) as caught:
        found = grade(answer, reference)
    assert (found.verdict, found.credit, caught[0].message.code) == ("unknown", 0, code)


def test_the_result_and_the_assertion():
    found = grade("<i>Sydney</i>", "Canberra")
    assert json.loads(json.dumps(found.to_dict())) == found.to_dict()
    assert "<i>" not in found._repr_html_()
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(found)
    assert_correct("17 + 25 = 42", "42", question=SUM[0])
    with pytest.raises(AssertionError, match="missing: Canberra"):
        assert_correct("I forget.", "Canberra", question=CAPITAL[0])


LISTS = [
    ("What does a fire need?", "heat", "fuel", "oxygen"),
    ("What are the states of matter?", "solid", "liquid", "gas"),
    ("What is in an atom?", "protons", "neutrons", "electrons"),
    ("What do seeds need?", "water", "warmth", "air"),
    ("What does blood carry?", "oxygen", "sugar", "hormones"),
]


@pytest.mark.parametrize("mark_for_a_part", [0, 2])
def test_calibrate_learns_how_strict_a_teacher_is(mark_for_a_part, tmp_path):
    rows = [
        (answer, f"{x}, {y} and {z}", question, mark)
        for question, x, y, z in LISTS
        for answer, mark in [
            (f"{z}, {x} and {y}", 2),
            (f"{x} and {z}", mark_for_a_part),
            ("chalk", 0),
        ]
    ]
    result = samesense.calibrate(
        [row[:2] for row in rows],
        [row[3] for row in rows],
        job="grade",
        questions=[row[2] for row in rows],
        scale=(0, 2),
    )
    assert result.report["after"]["agreement"] >= max(0.85, result.report["before"]["agreement"])
    result.model.save(tmp_path / "teacher")
    teacher = samesense.load(tmp_path / "teacher")
    found = grade(
        "red and blue", "red, yellow and blue", question="Name the primary colours.", model=teacher
    )
    assert (found.verdict == "correct") == (found.credit > 0.5) == bool(mark_for_a_part)
    assert teacher.score(*ICE) == samesense.score(*ICE)


def test_calibrate_needs_enough_marks():
    with pytest.raises(InputError, match="Only 2 answers have a mark"):
        samesense.calibrate([("a cat", "a cat"), ("a dog", "a cat")], [1, 0], job="grade")
