"""Other languages, in every job. The networks are random, so tests say what the judge thinks."""

import csv
import json
import pickle

import pytest
from tiny_multilingual import use_tiny_models

import samesense
from samesense.jobs.columns import recognised
from samesense.models.multilingual.model import Multilingual
from samesense.models.protocols import Inference

pytestmark = pytest.mark.filterwarnings("error::samesense.SamesenseWarning")

AGREES, DENIES = Inference(0.999, 0.0, 0.999), Inference(0.0, 0.999, 0.0)
HEAVY = "Das Paket wiegt 1.000,5 kg."
TEXTS = [HEAVY, "送料は1000円です。", "Das Paket wiegt 1000,5 Kilogramm", "送料は2000円です。"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        use_tiny_models(tmp_path_factory.mktemp("multilingual"), patch)
        yield samesense.load("multilingual")


@pytest.fixture
def judge_says(monkeypatch):
    def say(inference):
        monkeypatch.setattr(Multilingual, "judge", lambda _, pairs: [inference] * len(pairs))

    return say


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("1000円", "2000円", "quantity: 1000円 vs 2000円"),
        ("  送料は１，０００円です。", "送料は二千円です。", "quantity: １，０００円 vs 二千円"),
        ("会议在星期二举行。", "会议在星期四举行。", "time: 星期二 vs 星期四"),
        ("Die Frist endet am 3. März.", "Die Frist endet am 3. Mai.", "time: 3. März vs 3. Mai"),
        ("وزن الطرد ٥ kg", "وزن الطرد 7 kg", "quantity: ٥ kg vs 7 kg"),
    ],
)
def test_unequal_values_conflict_whatever_the_judge_says(model, judge_says, a, b, message):
    judge_says(AGREES)
    told = model.explain(a, b)
    (found,) = told.differences
    assert (told.verdict, found.message) == ("conflict", message)
    assert [a[s.start : s.end] for s in found.a] == [s.text for s in found.a]


@pytest.mark.parametrize("pair", [(HEAVY, TEXTS[2]), ("1.000,5 kg", "1,000.5 kg")])
def test_another_format_is_the_same_whatever_the_judge_says(model, judge_says, pair):
    judge_says(DENIES)
    assert model.same(*pair)


@pytest.mark.parametrize(
    "pair",
    [
        ("Bitte senden Sie uns die Rechnungen.", "Bitte senden Sie uns die 12 Rechnungen."),
        ("Der Wert ist x < y.", "Der Wert ist x > y."),
        ("Bitte gehen Sie zum Ausgang A.", "Bitte gehen Sie zum Ausgang B."),
        ("注文番号はAB-123です。", "注文番号はAB-132です。"),
    ],
)
def test_no_judge_can_vouch_for_a_value_a_symbol_or_a_letter(model, judge_says, pair):
    judge_says(AGREES)
    assert not model.same(*pair)


def test_words_are_left_to_the_judge_and_a_guessed_kind_says_so(model, judge_says):
    pair = "Wir haben die Rechnung heute bezahlt.", "Wir haben die Rechnung heute beglichen."
    judge_says(AGREES)
    assert model.same(*pair)
    judge_says(DENIES)
    for told in (model.explain(*pair), model.explain(*pair[::-1])):
        assert told.verdict == "conflict"
        assert told.differences[0].message.endswith("(the kind is a guess)")
        assert {s.text for s in (*told.differences[0].a, *told.differences[0].b)} == {
            "bezahlt",
            "beglichen",
        }


def test_the_language_settles_a_short_text_and_is_kept(model):
    with pytest.warns(samesense.SamesenseWarning, match="--language") as caught:
        assert not model.same("1.000 kg", "1000 kg")
    assert caught[0].message.code == "ambiguous_number"
    german = pickle.loads(pickle.dumps(samesense.load("multilingual", language="de")))
    assert german.same("1.000 kg", "1000 kg")
    assert german.fingerprint != model.fingerprint
    assert samesense.load("multilingual", language="en").same("1.000 kg", "1 kg")


def test_ignore_and_aliases_hold(model, judge_says):
    judge_says(DENIES)
    assert model.same(TEXTS[1], TEXTS[3], ignore=["quantity"])
    assert model.same("Die AGB gelten.", "Die Regeln gelten.", aliases={"AGB": "Regeln"})


def test_dedupe_match_and_the_index(model, judge_says):
    judge_says(DENIES)
    assert [row.keep for row in samesense.dedupe(TEXTS, model=model)] == [True, True, False, True]
    found, missed = samesense.match(TEXTS[2:], TEXTS[:2], model=model)
    assert (found.status, found.row) == ("match", 0)
    assert missed.status != "match"
    index = samesense.Index(model=model)
    index.add(TEXTS[:2])
    assert (index.lookup(TEXTS[2]).text, index.lookup(TEXTS[3])) == (HEAVY, None)


def test_diff_cuts_sentences_without_spaces_and_counts_every_word(model, judge_says):
    judge_says(AGREES)
    old = "送料は1000円です。返品できます。\n\nDer Anbieter darf den Vertrag jederzeit aussetzen."
    new = "送料は2000円です。返品できます。\n\nDer Anbieter darf den Vertrag jederzeit kündigen."
    segments = samesense.diff(old, new, model=model).segments
    assert [each.status for each in segments] == ["conflict", "same", "related"]
    assert [each.message for each in segments[0].differences] == ["quantity: 1000円 vs 2000円"]


def test_support_needs_the_claims_values_in_the_source(model, judge_says):
    judge_says(AGREES)
    source = f"Die Lieferung ist kostenlos. {HEAVY}"
    borne_out = samesense.support("Es wiegt 1000,5 Kilogramm.", source, model=model)
    assert (borne_out.verdict, borne_out.claims[0].evidence[0].span.text) == ("supported", HEAVY)
    (claim,) = samesense.support(TEXTS[3], TEXTS[1], model=model).claims
    assert (claim.verdict, claim.differences[0].kind) == ("contradicted", "quantity")
    (claim,) = samesense.support("Die Lieferung dauert 3 Tage.", source, model=model).claims
    assert claim.verdict != "supported"


def test_grade_reads_values_and_words_without_spaces(model, judge_says):
    judge_says(Inference(0.1, 0.1))
    answers = ["送料は千円です。", "送料は2000円です。"]
    grades = [samesense.grade(each, "1000円", question="送料は?", model=model) for each in answers]
    assert [each.verdict for each in grades] == ["correct", "incorrect"]


def test_sentences_without_stops_are_not_taken_for_names(model):
    rows = [["Rechnung wurde doppelt abgebucht"], ["Paket ist nicht angekommen"]]
    assert recognised([rows], [""], [None], any_language=model.any_language)[0].holds == "sentence"


def test_the_commands_take_it_without_a_warning(model, judge_says, run, tmp_path):
    judge_says(DENIES)
    table = tmp_path / "pairs.csv"
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("a", "b"), TEXTS[0::2], TEXTS[1::2]])
    scored = run("score", table, "--explain", "--model", "multilingual")
    verdicts = [row["samesense_verdict"] for row in csv.DictReader(scored.out.splitlines())]
    assert (verdicts, "English" in scored.err) == (["same", "conflict"], False)
    told = run("compare", "1.000 g", "1 kg", "--model=multilingual", "--language=de", "--json")
    assert json.loads(told.out)["verdict"] == "same"


def test_the_warning_s_advice_works_in_the_calls_that_give_it(model, judge_says):
    judge_says(DENIES)
    pair = TEXTS[1::2]
    with pytest.warns(samesense.SamesenseWarning, match='model="multilingual"'):
        samesense.score(*pair)
    assert samesense.score(*pair, model="multilingual") == model.score(*pair)
    assert samesense.explain(*pair, model=model).verdict == "conflict"
    assert samesense.same(*TEXTS[0::2], model=model)


def test_an_english_model_says_what_would_work(run):
    assert "--model multilingual" in run("compare", "1000円です", "2000円です").err
    with pytest.raises(samesense.ModelError, match=r"can't read 'de'.*--model multilingual"):
        samesense.load(language="de")
    with pytest.raises(samesense.InputError, match="no language 'German'"):
        samesense.load(language="German")
