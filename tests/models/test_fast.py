"""What the fast model promises beyond the contract of every model."""

from dataclasses import replace

import numpy as np
import pytest

import samesense
from samesense import ModelError, SamesenseError
from samesense.models.static.model import PIECES_FILE
from samesense.models.static.words import WORD, Vocabulary, plain_form

REWORDED = [
    ("She bought a new couch.", "She purchased a sofa."),
    ("My laptop won't turn on.", "The computer does not start."),
    ("How do I reset my password?", "I forgot my login details."),
    ("The doctor prescribed antibiotics.", "A physician gave him medicine."),
    ("Heavy rain flooded the streets.", "Roads were under water after the downpour."),
]


@pytest.fixture(scope="module")
def model():
    return samesense.load("fast")


def test_embeddings_are_unit_rows_and_a_blank_is_zero(model):
    rows = model.embed(iter(["Close the window.", " \u200b", "👍", "\u0301", "\ud800", ""]))
    assert rows.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), [1, 0, 1, 1, 1, 0], atol=1e-5)
    assert model.embed([]).shape == (0, rows.shape[1])


def test_an_embedding_ignores_its_batch(model):
    texts = [text for pair in REWORDED for text in pair]
    assert model.embed(texts).tolist() == [model.embed([text])[0].tolist() for text in texts]


def test_a_rewording_is_the_nearest_embedding(model):
    a, b = (model.embed(side) for side in zip(*REWORDED, strict=True))
    assert (a @ b.T).argmax(1).tolist() == list(range(len(REWORDED)))


def test_all_of_a_very_long_text_is_embedded(model):
    start, end = "winter " * 20_000, "trumpet " * 20_000
    whole, short = model.embed([start + end, "winter trumpet"])
    assert whole @ short == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("a", "b"), [("order 1203", "order 1302"), ("👍", "👎"), ("明天", "昨天"), ("1.5 kg", "15 kg")]
)
def test_numbers_and_unknown_symbols_are_told_apart(model, a, b):
    assert model.embed([a, b]).prod(0).sum() < 0.98


@pytest.mark.parametrize("texts", ["one text", b"bytes", None, {"a": "b"}, ["fine", None]])
def test_embed_refuses_what_is_not_texts(model, texts):
    with pytest.raises(SamesenseError, match=r"\[text\]|texts\[1\]"):
        model.embed(texts)


def test_case_changes_nothing(model):
    a, b = REWORDED[1]
    assert model.score(a, a.upper()) == 5
    assert model.score(a.upper(), b.title()) == pytest.approx(model.score(a, b), abs=1e-4)
    assert model.embed([a]).tolist() == model.embed([a.upper()]).tolist()


def test_scores_are_exactly_the_same_in_any_company(model):
    texts = [text for pair in REWORDED for text in pair]
    pairs = [(a, f"{b} {c}") for a in texts for b in texts for c in ("", *texts[:5])]
    together = model.score_pairs(pairs)
    assert together[::13].tolist() == [model.score(*pair) for pair in pairs[::13]]
    assert together.tolist() == samesense.load("fast", threads=3).score_pairs(pairs).tolist()


def test_rewordings_score_above_unrelated_texts(model):
    a, b = zip(*REWORDED, strict=True)
    unrelated = model.score_pairs(zip(a, b[2:] + b[:2], strict=True))
    assert unrelated.max() < model.score_pairs(REWORDED).min()
    assert model.score("The soup needs more salt.", "Our train leaves from platform two.") < 1


def test_features_mirror_and_name_the_text_that_says_less(model):
    short, long = "The shop is closed.", "The shop is closed for repairs until spring."
    forward, backward = model.features(short, long), model.features(long, short)
    assert forward["a_coverage"] == pytest.approx(1, abs=1e-3)
    assert forward["b_coverage"] == backward["a_coverage"] < 0.9


@pytest.mark.parametrize(
    ("a", "b", "shortfall"),
    [
        ("The claim is approved.", "The claim isn't approved.", "negation"),
        ("Flour, 2 kg bag", "Flour, 5 kg bag", "numbers"),
        ("The tenant sued the landlord.", "The landlord sued the tenant.", "reordering"),
    ],
)
def test_the_score_is_five_less_the_weighted_shortfalls(model, a, b, shortfall):
    features, weights = model.features(a, b), model.saved.settings["weights"]
    assert features[shortfall] * weights[shortfall] > 0.05
    assert max(model.features(a, a)[name] for name in weights) < 1e-3
    lost = sum(weight * features[name] for name, weight in weights.items())
    assert model.score(a, b) == pytest.approx(5 - lost, abs=1e-3)


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ("She bought a new couch.", "She purchased a new sofa.", "same"),
        ("The claim is approved.", "The claim is not approved.", "conflict"),
        ("Flour, 2 kg bag", "Flour, 5 kg bag", "conflict"),
        ("The tenant sued the landlord.", "The landlord sued the tenant.", "conflict"),
        ("The soup needs more salt.", "Our train leaves from platform two.", "unrelated"),
    ],
)
def test_verdicts(model, a, b, verdict):
    explanation = model.explain(a, b)
    assert (explanation.verdict, explanation.score) == (verdict, model.score(a, b))


def test_files_that_do_not_fit_each_other_are_refused(model, tmp_path):
    saved = model.saved
    for name, wrong in (("files", {**saved.files, PIECES_FILE: b"one\ntwo"}), ("settings", {})):
        replace(saved, **{name: wrong}).write(tmp_path / name)
        with pytest.raises(ModelError, match="damaged"):
            samesense.load(tmp_path / name)


def test_words_and_their_plain_forms():
    words = WORD.findall("Don't pay Zoë 1,250.50 for 5kg, 3,5!")
    assert " ".join(map(plain_form, words)) == "don't pay zoe 1250.50 for 5 kg , 3,5 !"


def test_a_word_is_its_longest_pieces_or_else_hashed_rows():
    vocabulary = Vocabulary(["un", "undo", "##ne", "##n", "1", "##2"])
    assert vocabulary.rows("undone") == [1, 2]
    assert vocabulary.rows("12")[:2] == [4, 5] != vocabulary.rows("12")
    assert min(vocabulary.rows("unx")) >= 6
