import random

import numpy as np
import pytest
from labelled_pairs import labelled, pairs_of

import samesense
from samesense import InputError, SamesenseWarning
from samesense.adapt import comparison, trial
from samesense.adapt.groups import folds_of, groups_of, split
from samesense.adapt.score_fit import fit_step
from samesense.evaluation.labels import checked_labels
from samesense.models.learned import Learned
from samesense.models.trained_pairs import was_trained_on

MARKS = {"reworded": 10, "number": 9, "negated": 1, "unrelated": 0}


@pytest.fixture(scope="module")
def fast():
    return samesense.load("fast")


@pytest.fixture(scope="module")
def grader(fast):
    return samesense.train(*labelled(MARKS, 40), model=fast, scale=(0, 10))


def verdicts(model, pairs):
    return [each.verdict for each in model.explain_pairs(pairs)]


def test_a_few_dozen_marks_teach_the_users_scale(grader, fast):
    pairs, marks = labelled(MARKS, 20, start=100)
    errors = [np.abs(2 * m.score_pairs(pairs) - marks).mean() for m in (fast, grader.model)]
    assert errors[1] < min(1, errors[0] / 2)
    reported = grader.report["measures"]["mae"]
    assert [reported["before"], reported["after"]] == pytest.approx(errors, abs=0.4)
    assert grader.report["outcome"] == "better"


def test_marks_alone_leave_verdicts_as_they_were(grader, fast):
    pairs, _ = pairs_of(["reworded", "number", "colour", "shorter", "longer", "unrelated"], 12, 200)
    assert verdicts(grader.model, pairs) == verdicts(fast, pairs)


def test_the_reported_figures_are_those_of_the_model_on_unseen_pairs(fast):
    pairs, labels = labelled({"reworded": True, "colour": True, "negated": False}, 60)
    result = samesense.train(pairs, labels, model=fast, hold_out=0.3)
    held = np.flatnonzero(~was_trained_on(result.model.saved, pairs))
    assert len(held) == result.report["held_out_pairs"] == 18
    for when, model in (("before", fast), ("after", result.model)):
        right = np.mean([model.same(*pairs[row]) == labels[row] for row in held])
        assert result.report["measures"]["accuracy"][when] == pytest.approx(right)


def test_labels_that_teach_nothing_are_not_called_a_help(fast):
    pairs, _ = pairs_of(["reworded", "number", "unrelated"], 45)
    rng = random.Random(0)
    labels = np.clip([score + rng.gauss(0, 0.5) for score in fast.score_pairs(pairs)], 0, 5)
    report = samesense.train(pairs, labels, model=fast, scale=(0, 5)).report
    assert report["outcome"] in ("unclear", "worse")


@pytest.mark.parametrize(
    ("auc", "accuracy", "outcome"),
    [
        ([0.01, 0.1], [-0.05, 0.05], "better"),
        ([0.01, 0.1], [-0.13, 0.01], "mixed"),
        ([-0.01, 0.1], [-0.13, 0.01], "unclear"),
        ([-0.01, 0.1], [-0.13, -0.01], "worse"),
    ],
)
def test_one_gain_does_not_hide_a_likely_loss(auc, accuracy, outcome):
    figures = {"auc": {"change_interval": auc}, "accuracy": {"change_interval": accuracy}}
    assert comparison._outcome(figures) == outcome


@pytest.mark.parametrize("model", ["fast", "default"])
def test_verdicts_follow_the_labels_and_keep_what_the_labels_never_show(model):
    policy = {"reworded": "yes", "colour": "yes", "negated": "no", "unrelated": "no"}
    trained = samesense.train(*labelled(policy, 60), model=model).model
    pairs, _ = pairs_of(["colour", "negated", "number"], 3, start=100)
    assert not samesense.load(model).same(*pairs[0])
    assert verdicts(trained, pairs) == ["same", "conflict", "conflict"]
    assert trained.score("The soup needs more salt.", "Our train leaves from platform two.") < 1.5


def test_values_are_overlooked_only_if_the_labels_overlook_them(fast):
    pairs, _ = pairs_of(["number", "negated"], 2, start=100)
    for mark, expected in ((9, ["same", "conflict"]), (5, ["conflict", "conflict"])):
        result = samesense.train(*labelled(MARKS | {"number": mark}, 48), model=fast, same_from=8)
        assert result.report["ignore"] == ["quantity"] * (mark == 9)
        assert verdicts(result.model, pairs) == expected


def test_only_ordered_training_tells_the_reference_from_the_answer(fast):
    pairs, _ = pairs_of(["longer"], 40)
    pairs = [pair[:: 1 if row % 2 else -1] for row, pair in enumerate(pairs)]
    marks = [5 if row % 2 else 2 for row in range(40)]
    ((short, long),), _ = pairs_of(["longer"], 1, start=100)
    plain, ordered = (samesense.train(pairs, marks, model=fast, ordered=o).model for o in (0, 1))
    assert plain.symmetric
    assert plain.score(short, long) == plain.score(long, short)
    assert not ordered.symmetric
    assert ordered.score(short, long) > ordered.score(long, short) + 2


def test_training_again_builds_on_the_first_training(grader):
    pairs, marks = labelled(MARKS | {"number": 5}, 24, start=300)
    again = samesense.train(pairs, marks, model=grader.model, scale=(0, 10))
    before = np.abs(2 * grader.model.score_pairs(pairs) - marks).mean()
    assert again.report["measures"]["mae"]["before"] == pytest.approx(before, abs=1e-3)
    assert np.abs(2 * again.model.score_pairs(pairs) - marks).mean() < before / 2
    assert was_trained_on(again.model.saved, pairs + labelled(MARKS, 40)[0]).all()


def test_long_texts_are_trained_on_as_they_are_scored(fast):
    pairs, marks = labelled({"reworded": 4, "unrelated": 1}, 20)
    pairs = [(f"{a} " * 11, f"{b} " * 11) for a, b in pairs]
    model = samesense.train(pairs, marks, model=fast, scale=(0, 5)).model
    assert model.score_pairs(pairs[:2]) == pytest.approx(marks[:2], abs=0.4)


def test_a_large_set_is_sampled_openly_and_only_the_sample_is_recorded(fast, monkeypatch, caplog):
    monkeypatch.setattr(trial, "MOST_READ_PAIRS", 25)
    pairs, marks = labelled(MARKS, 200)
    with caplog.at_level("INFO", "samesense"):
        result = samesense.train(pairs, marks, model=fast)
    assert "a random 25 of 200 pairs" in caplog.text
    assert was_trained_on(result.model.saved, pairs).sum() == result.report["trained_pairs"] == 25


def test_a_model_of_the_papers_can_be_trained(test_home):
    # A list of the user's own stands in for PPDB, which would be downloaded.
    if not (paraphrases := test_home / "paraphrases.tsv").exists():
        paraphrases.write_text("bought\tpurchased\n")
    trained = samesense.train(*labelled(MARKS, 24), model="aligner")
    assert trained.report["outcome"] == "better"
    assert Learned.of(trained.model.saved).base_kind == "samsung-aligner"


def test_a_curve_rises_even_where_the_labels_fall():
    scores = np.linspace(0, 5, 100)
    labels = checked_labels([("a", "b")] * 100, 5 - scores, scale=(0, 5), same_from=None)
    assert (np.diff(fit_step(labels, np.arange(100), scores, {}).curve) > 0).all()


def test_no_text_is_on_both_sides_of_a_split():
    rng = random.Random(0)
    pairs = [(f"text {rng.randrange(900)}", f"TEXT {rng.randrange(900)}!") for _ in range(300)]
    groups, apart = groups_of(pairs)
    folds = folds_of(groups, 5)
    assert apart
    assert np.ptp(np.bincount(folds)) <= 1
    for parts in (split(groups, 0.2), (np.flatnonzero(folds == 0), np.flatnonzero(folds != 0))):
        one, other = ({t.lower().strip("!") for row in rows for t in pairs[row]} for rows in parts)
        assert one
        assert one.isdisjoint(other)


def test_answers_to_one_reference_are_grouped_by_answer():
    groups, apart = groups_of([("The reference.", f"answer {n // 2}") for n in range(30)])
    assert not apart
    assert groups.tolist() == [n // 2 for n in range(30)]


@pytest.mark.parametrize(
    ("labels", "options", "scale", "scores", "same"),
    [
        (["Yes", "n", True], {}, None, [5, 0, 5], [1, 0, 1]),
        ([1, -1, np.int8(1)], {}, None, [5, 0, 5], [1, 0, 1]),
        ([0.2, 1, 0], {}, (0, 1), [1, 5, 0], None),
        (["80%", "1/2", "9/10"], {}, (0, 100), [4, 2.5, 4.5], None),
        ([1, 3, 2], {"scale": (1, 3), "same_from": 2}, (1, 3), [0, 5, 2.5], [0, 1, 1]),
        ([1, 6, 2], {"scale": (6, 1), "same_from": 2}, (6, 1), [5, 0, 4], [1, 0, 1]),
    ],
)
def test_labels_are_put_on_the_scale_of_scores(labels, options, scale, scores, same):
    read = checked_labels([("a", "b")] * 3, labels, **{"scale": None, "same_from": None} | options)
    assert read.scale == scale
    assert read.as_scores == pytest.approx(scores)
    assert (read.same if same is None else read.same.tolist()) == same


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ([0, 1, 2] * 10, {}, "scale isn't clear.*--scale 0 2"),
        ([0, 1, 7] * 10, {"scale": (0, 5)}, "10 of the labels, such as 7, lie outside"),
        ([0, 1, 2] * 10, {"scale": (2, 2)}, "worst label and its best"),
        ([0, 1, 5] * 10, {"same_from": 6}, "makes no pair the same"),
        ([1] * 30, {}, "Every label is 1"),
        ([1] * 28 + [0, 0], {}, "28 say same and 2 don't"),
        ([0, 1] * 14, {}, "30 pairs but 28 labels"),
        ([0, "maybe"] * 15, {}, r"labels\[1\] is 'maybe'"),
        ("01" * 15, {}, "must be a list"),
        ([0, 1] * 15, {"hold_out": 20}, "between 0 and 1"),
        ([0, 1] * 15, {"hold_out": 0.1}, "3 to measure on"),
        ([0, 1] * 15, {"full": True}, "needs 300 .* leave out --full"),
    ],
)
def test_unusable_labels_are_refused_with_a_remedy(labels, options, message):
    with pytest.raises(InputError, match=message):
        samesense.train(pairs_of(["reworded"], 30)[0], labels, **options)


def test_pairs_without_a_label_or_a_text_are_left_out_with_a_warning(fast):
    pairs, marks = labelled(MARKS, 24)
    marks[1], marks[2], pairs[3] = None, float("nan"), ("A text.", " ")
    with pytest.warns(SamesenseWarning, match=r"3 of 24 pairs, starting with pairs\[1\]") as caught:
        assert samesense.train(pairs, marks, model=fast).report["pairs"] == 21
    assert caught[0].filename == __file__
