"""What every registered model promises."""

import gc
import multiprocessing
import os
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from importlib import import_module

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samesense
from samesense import SamesenseError, SamesenseWarning
from samesense.models.inputs import MAX_TEXT_CHARACTERS
from samesense.models.registry import ENTRIES

PAIRS = [
    ("Can bees see red?", "Which colours can bees see?"),
    ("The soup needs more salt.", "Our train leaves from platform two."),
    ("The tenant sued the landlord.", "The landlord sued the tenant."),
    ("She bought a new couch in Lyon.", "She purchased a sofa."),
    ("Flour, 2 kg bag", "Flour, 5 kg bag"),
    ("the", "of"),
    ("?!", "Close the window."),
]
WORDS = "the council clerk will review each claim before winter and send two letters home".split()
ODD_TEXTS = [
    "\x00a",
    "\ud800",
    "\u0301",
    "[SEP] [CLS]",
    "x" * 700,
    "." * 600,
    "👍",
    "明天",
    "1e999",
]

pytestmark = pytest.mark.filterwarnings("ignore::samesense.SamesenseWarning")


def filler(count, length, seed):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=length)).capitalize() + "." for _ in range(count)]


@cache
def train_tiny(paper):
    import_module(f"tiny_{paper}").train_tiny()


@pytest.fixture(scope="module", params=ENTRIES)
def model(request, tmp_path_factory):
    if ENTRIES[request.param].extra == "papers":
        train_tiny("sopa" if request.param.startswith("sopa") else "samsung")
    with pytest.MonkeyPatch.context() as patch:
        if request.param in ("accurate", "multilingual"):
            tiny = import_module(f"tiny_{request.param}")
            tiny.use_tiny_models(tmp_path_factory.mktemp("tiny"), patch)
        yield samesense.load(request.param)


@pytest.fixture(scope="module")
def expected(model):
    return np.array([model.score(a, b) for a, b in PAIRS])


def assert_close(actual, wanted):
    np.testing.assert_allclose(actual, wanted, rtol=0, atol=1e-4)


def test_scores_are_floats_in_range_and_not_all_alike(model, expected):
    assert type(model.score(*PAIRS[0])) is float
    assert ((expected >= 0) & (expected <= 5)).all()
    assert np.ptp(expected) > 0.01


@pytest.mark.parametrize("text", ODD_TEXTS, ids=lambda text: ascii(text[:12]))
def test_odd_text_gets_a_score_in_range(model, text):
    scores = model.score_pairs([(text, "Close the window."), ("Yes.", text), (text, text + "z")])
    assert ((scores >= 0) & (scores <= 5)).all()


@settings(max_examples=15)
@given(st.text(max_size=40), st.text(max_size=40))
def test_any_text_gets_a_score_in_range(model, a, b):
    assert 0 <= model.score(a, b) <= 5


def test_a_score_ignores_its_batch_and_place(model, expected):
    crowd = 200 if model.name == "default" else 12
    batch = PAIRS + list(zip(filler(crowd, 24, seed=1), filler(crowd, 9, seed=2), strict=True))
    random.Random(0).shuffle(batch)
    scores = dict(zip(batch, model.score_pairs(iter(batch)), strict=True))
    assert_close([scores[pair] for pair in PAIRS], expected)


def test_no_pairs_give_an_empty_array(model):
    assert model.score_pairs([]).shape == (0,)


def test_saving_and_loading_changes_nothing(model, expected, tmp_path):
    model.save(tmp_path / "copy")
    copy = samesense.load(tmp_path / "copy")
    assert copy.fingerprint == model.fingerprint
    assert_close(copy.score_pairs(PAIRS), expected)


def test_eight_threads_share_a_fresh_model(model, expected, fresh_models):
    fresh = samesense.load(model.name)
    with ThreadPoolExecutor(8) as pool:
        for scores in pool.map(fresh.score_pairs, [PAIRS] * 16):
            assert_close(scores, expected)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system can't fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_used_model_works_after_a_fork(model):
    unseen = [*PAIRS, ("Nobody has parsed this yet.", "Nor has anyone read this.")]
    model.score_pairs(PAIRS)
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(model.score_pairs(unseen)), daemon=True)
    child.start()
    assert receiver.poll(120), "the child hung or died"
    assert_close(receiver.recv(), model.score_pairs(unseen))
    child.join()


@pytest.fixture(scope="module")
def spawned_worker():
    # Its time goes on importing large libraries, which the collector slows.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), gc.disable) as pool:
        yield pool


def test_a_pickled_model_works_in_a_spawned_worker(model, expected, spawned_worker):
    # The worker may have started before the tiny models' folder was named.
    folder = os.environ.get("SAMESENSE_MODELS", "")
    spawned_worker.submit(
        exec, f"import os; os.environ['SAMESENSE_MODELS'] = {folder!r}", {}
    ).result()
    assert_close(spawned_worker.submit(model.score_pairs, PAIRS).result(120), expected)


def test_symmetry_is_as_declared(model):
    swapped = model.score_pairs([(b, a) for a, b in PAIRS])
    assert swapped.tolist() == model.score_pairs(PAIRS).tolist() or not model.symmetric


def test_identical_texts_score_as_declared(model):
    texts = ["ZXQ-4471", "?!", "the", "She bought a new couch.", " ".join(filler(12, 9, seed=3))]
    scores = model.score_pairs(zip(texts, texts, strict=True))
    assert (scores == 5).all() == model.identical_is_five


@pytest.mark.parametrize("edge", [" ", "\t", "\r\n", "\xa0", "\ufeff", "\u200b"], ids=ascii)
def test_invisible_characters_change_nothing(model, edge):
    clean = model.score("reset my PIN", "change my PIN code")
    assert model.score(f"{edge}reset my PIN", f"change my PIN code{edge}") == clean


@pytest.mark.parametrize("pair", [("", "Close the window."), ("", ""), ("   ", "?!")])
def test_a_blank_text_scores_zero_with_a_warning(model, pair):
    with pytest.warns(SamesenseWarning, match="blank") as caught:
        assert model.score(*pair) == 0
    assert caught[0].filename == __file__
    with pytest.warns(SamesenseWarning, match=r"pairs\[1\] and 1 more"):
        assert model.score_pairs([PAIRS[0], pair, pair]).tolist()[1:] == [0, 0]


@pytest.mark.parametrize("text", [None, 42, float("nan"), b"bytes", ["a list"]])
def test_a_non_string_is_refused(model, text):
    with pytest.raises(SamesenseError, match="Text b must be a str"):
        model.score("Fine.", text)
    with pytest.raises(SamesenseError, match=r"pairs\[1\]\[0\] must be a str"):
        model.score_pairs([PAIRS[0], (text, "Fine.")])


@pytest.mark.parametrize(
    "arguments",
    [
        ("ab", "cd"),
        (["ab", "cd"],),
        ("ab",),
        (["one", "two"], ["three"]),
        ([["one", "two", "three"], ["four"]],),
        ([{"a": "one", "b": "two"}],),
        (None,),
    ],
)
def test_strings_and_parallel_lists_are_not_taken_for_pairs(model, arguments):
    with pytest.raises(SamesenseError, match=r"zip\(left, right"):
        model.score_pairs(*arguments)


def test_a_text_past_the_limit_is_refused(model):
    with pytest.raises(SamesenseError, match="limit"):
        model.score("a" * (MAX_TEXT_CHARACTERS + 1), "a")


def test_the_end_of_a_long_text_is_read(model):
    start = " ".join(filler(3, 20, seed=4) * 15)
    approved = f"{start} The claim is approved."
    other = f"{start} Purple whales sing beneath nine frozen moons."
    assert model.score(approved, other) != model.score(approved, approved)


def test_features_are_named_finite_and_the_same_for_long_texts(model):
    short = model.features(*PAIRS[0])
    long = model.features(" ".join(filler(6, 20, seed=5)), PAIRS[0][1])
    assert short
    assert list(short) == list(long)
    assert np.isfinite([*short.values(), *long.values()]).all()
