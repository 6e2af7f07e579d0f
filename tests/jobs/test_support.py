import json
import pickle

import pytest

import samesense
from samesense import InputError, SamesenseWarning, support
from samesense.testing import assert_supported

PLANS = "Basic costs $10 a month. Pro costs $20 a month. Both plans include email support."
FILLER = " ".join(f"Branch {n} in the north sold {n + 300} bicycles." for n in range(60))


def words(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize(
    "claim",
    [
        "Pro costs $20 a month.",
        "The Pro plan is twenty dollars a month.",
        "Basic costs $10 a month and includes email support.",
        "Yes, Pro costs $20 a month.",
        "Sure! Pro costs $20 a month. Is there anything else? I hope this helps!",
        "Here are the prices:\n- Basic costs $10 a month\n- Pro costs $20 a month",
    ],
)
def test_what_the_source_says_is_supported(claim):
    found = support(claim, PLANS)
    assert (found.verdict, found.reason) == ("supported", "")
    assert found.probability >= 0.5


@pytest.mark.parametrize(
    ("claim", "source", "said", "meant"),
    [
        ("Pro costs $10 a month.", PLANS, "$10", "$20"),
        ("Pro costs $10 a month.", "Basic is $10 a month and Pro is $20 a month.", "$10", "$20"),
        ("Pro costs $10 a month.", "Basic is $10 and Pro is $20.", "$10", "$20"),
        ("Pro costs $25 a month.", PLANS, "$25", "$20"),
        (
            "Okafor wrote the report.",
            "Lindqvist wrote the report. Okafor read it.",
            "Okafor",
            "Lindqvist",
        ),
        ("The rule is that x + y is even.", "The rule is that x * y is even.", "+", "*"),
    ],
)
def test_a_contradiction_shows_the_words_that_disagree(claim, source, said, meant):
    found = support(claim, source)
    assert found.verdict == "contradicted"
    (one,) = found.claims
    assert said in " ".join(words(one.differences[0].a))
    assert meant in " ".join(words(one.differences[0].b))
    assert meant in one.evidence[0].span.text


@pytest.mark.parametrize(
    "form",
    [
        "Pro costs {} a month [1].",
        "Pro costs {} a month[1][2].",
        "Pro costs {} a month.[^3] Basic costs $10 a month. [1, 2]",
        "Basic costs $10 a month [1], and Pro costs {} a month [2-3].",
        "- Pro costs {} a month [1]\r\n- Basic costs $10 a month [2]",
    ],
)
def test_the_numbers_of_citations_claim_nothing(form):
    assert support(form.format("$20"), f"[1] {PLANS}").verdict == "supported"
    found = support(text := form.format("$25"), PLANS)
    assert found.verdict != "supported"
    assert "$25" in found.reason
    spans = [s for c in found.claims for s in (c.span, *(s for d in c.differences for s in d.a))]
    assert words(spans) == [text[span.start : span.end] for span in spans]


def test_brackets_are_data_where_the_source_has_them_too():
    assert support("The call returns [1].", "The call returns [2].").verdict != "supported"


def test_each_claim_has_its_own_verdict_and_the_worst_is_the_texts():
    text = "Pro costs $20 a month.  It comes with a free laptop."
    found = support(text, PLANS)
    assert [claim.verdict for claim in found.claims] == ["supported", "unsupported"]
    assert (found.verdict, found.probability) == ("unsupported", found.claims[1].probability)
    assert all(text[c.span.start : c.span.end] == c.span.text for c in found.claims)
    assert "free laptop" in found.reason


def test_evidence_is_found_in_a_long_source_with_the_sentence_before_a_pronoun():
    passages = [
        FILLER,
        "",
        f"Café news.\r\nMarta Okafor leads the studio. She was born in Lagos. {FILLER}",
    ]
    (claim,) = support("Marta Okafor was born in Lagos.", passages).claims
    assert claim.verdict == "supported"
    cited = {(each.passage, each.span.text) for each in claim.evidence}
    assert cited == {(2, "Marta Okafor leads the studio."), (2, "She was born in Lagos.")}
    assert all(passages[2][e.span.start : e.span.end] == e.span.text for e in claim.evidence)
    assert support("Branch 41 in the north sold 341 bicycles.", FILLER).verdict == "supported"
    assert support("Branch 41 in the north sold 342 bicycles.", FILLER).verdict == "contradicted"


def test_another_name_or_time_adds_to_a_claim_and_another_figure_takes_it_back():
    assert (
        support("The plan covers Spain.", "The plan covers Spain. The plan covers France.").verdict
        == "supported"
    )
    assert support("He won in 2019.", "He won in 2019. He won in 2021.").verdict == "supported"
    found = support("Refunds take 5 days.", ["Refunds take 5 days.", "Refunds take 9 days."])
    assert (found.verdict, found.claims[0].evidence[0].passage) == ("contradicted", 1)


@pytest.mark.parametrize(
    ("answer", "question", "is_supported"),
    [
        ("$20", "How much is Pro a month?", True),
        ("$10", "How much is Pro a month?", False),
        ("Yes.", "Does Pro include email support?", True),
        ("No, it doesn't.", "Does Pro include email support?", False),
    ],
)
def test_a_short_answer_is_read_with_its_question(answer, question, is_supported):
    assert (support(answer, PLANS, question=question).verdict == "supported") == is_supported


def test_a_name_must_answer_the_question_and_not_just_be_there():
    source, question = "Nair founded the firm. Tom Welch runs it.", "Who founded the firm?"
    found = [support(name, source, question=question).verdict for name in ("Nair", "Tom Welch")]
    assert [verdict == "supported" for verdict in found] == [True, False]


def test_two_sentences_may_be_joined_but_not_spliced():
    source = "The council closed the old library on Monday. A fire damaged the town hall in May."
    joined = "The council closed the old library and a fire damaged the town hall."
    assert support(joined, source).verdict == "supported"
    assert support("The council closed the old library in May.", source).verdict != "supported"


def test_ignore_and_aliases():
    assert support("Pro costs $25 a month.", PLANS, ignore="quantity").verdict == "supported"
    assert support("Falcon costs $20 a month.", PLANS).verdict != "supported"
    assert (
        support("Falcon costs $20 a month.", PLANS, aliases={"Falcon": "Pro"}).verdict
        == "supported"
    )
    assert support("It isn't open.", "It is open.", ignore="negation").verdict == "supported"


@pytest.mark.parametrize(
    ("claim", "source", "code"),
    [
        (" ", PLANS, "blank"),
        ("It is free.", [], "blank"),
        ("It is free.", ["", "\n"], "blank"),
        ("明天会下雨", "我的自行车坏了", "not_english"),
    ],
)
def test_what_cannot_be_checked_is_unknown(claim, source, code):
    with pytest.warns(SamesenseWarning) as caught:
        found = support(claim, source)
    assert (found.verdict, found.probability, caught[0].message.code) == ("unknown", 0, code)


@pytest.mark.parametrize(
    "text", ["?!", "*", "- ", "a" * 3000, "((((" * 200, "No.", "\ud83d is cut"]
)
@pytest.mark.filterwarnings("ignore::samesense.SamesenseWarning")
def test_odd_texts_get_a_verdict(text):
    for claim, source, question in [
        (text, PLANS, None),
        (PLANS[:24], text, None),
        ("No", "It is.", text),
    ]:
        assert 0 <= support(claim, source, question=question).probability <= 1
        assert 0 <= samesense.grade(claim, source, question=question).credit <= 1


@pytest.mark.parametrize(
    ("claim", "source", "message"),
    [
        (None, PLANS, "claim must be a str"),
        ("It is.", {"a": PLANS}, "source must be a str or a list"),
        ("It is.", [PLANS, None], r"source\[1\] must be a str"),
        pytest.param("It is.", ["x" * 1_000_001] * 2, "limit is 2,000,000", id="long"),
    ],
)
def test_bad_arguments_are_named(claim, source, message):
    with pytest.raises(InputError, match=message):
        support(claim, source)


def test_the_result_is_data_and_shows_users_text_as_text():
    found = support("Pro costs $25 a month <b>\x1b.", PLANS)
    assert json.loads(json.dumps(found.to_dict())) == found.to_dict()
    assert pickle.loads(pickle.dumps(found)) == found
    assert "&lt;b&gt;" in found._repr_html_()
    assert "\x1b" not in str(found)
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(found)


def test_the_assertion_shows_the_evidence():
    assert_supported("Pro costs $20 a month.", [PLANS])
    with pytest.raises(AssertionError, match=r"source\[0\]: Pro costs \[\[\$20"):
        assert_supported("Pro costs $25 a month.", [PLANS])


def test_a_scorer_of_ones_own_may_be_the_judge():
    class Doubter:
        info = samesense.ModelInfo(source="none")

        def score(self, pairs):
            return [0] * len(pairs)

        def judge(self, pairs):
            return [samesense.Inference(entailment=0, contradiction=1)] * len(pairs)

    assert support("The Pro plan is $20 a month.", PLANS, model=Doubter()).verdict == "contradicted"
    assert samesense.grade("It is Rome.", "Paris", model=Doubter()).verdict == "incorrect"
