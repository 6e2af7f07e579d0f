import json

import pytest

ROWS = [
    ("A cat is sleeping.", "A cat is asleep.", 4.8),
    ("The shop opens at nine.", "The store opens at 9.", 5.0),
    ("He plays the guitar.", "He plays the violin.", 2.4),
    ("Rain is forecast.", "Bring an umbrella, as it may rain.", ""),
    ("The soup needs salt.", "Our train is late.", 0.0),
    ("Sales fell in May.", "Sales fell in May after a strike.", 3.6),
]


@pytest.fixture
def labelled(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("first;second;gold\n" + "".join(f"{a};{b};{g}\n" for a, b, g in ROWS))
    return path


def predictions(folder, lines, name="mine"):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    return folder


def test_the_sopa_authors_run_gives_their_table_2(run, public_data):
    outputs = public_data / "sopa-authors" / "outputs-2016"
    figures = json.loads(run("eval", "sts16", "--predictions", outputs, "--json").out)
    assert round(figures["weighted_pearson"], 5) == 0.63087
    assert {name: round(row["pearson"], 5) for name, row in figures["sets"].items()} == {
        "answer-answer": 0.44901,
        "headlines": 0.62411,
        "plagiarism": 0.69109,
        "postediting": 0.79864,
        "question-question": 0.59779,
    }


@pytest.mark.parametrize(
    ("file", "pearson"),
    [
        ("semeval-layout/STS2016.input.headlines.txt", 0.62411),
        ("sts/2016/postediting.test.tsv", 0.79864),
    ],
)
def test_the_fields_own_layouts_are_read_as_files(run, public_data, file, pearson):
    outputs = public_data / "sopa-authors" / "outputs-2016"
    figures = json.loads(run("eval", public_data / file, "--predictions", outputs, "--json").out)
    assert round(figures["weighted_pearson"], 5) == pearson


@pytest.mark.parametrize("unscored", [[], [""], ["1.5 100"]])
def test_an_unscored_row_is_dropped_with_its_prediction(run, labelled, tmp_path, unscored):
    folder = predictions(tmp_path / "run", [3.8, 4, 1.4, *unscored, -1, 2.6])
    figures = json.loads(run("eval", labelled, "--predictions", folder, "--json").out)
    assert figures["pairs"] == 5
    assert figures["weighted_pearson"] == pytest.approx(1)
    assert figures["mae"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([1, 2, 3], "has 3 lines"),
        ([f"{n}\t3.5" for n in range(1, 7)], "starts with its row's number"),
        ([f"{n},3" for n in range(1, 7)], "starts with its row's number"),
        ([1, "nan", 3, 4, 5], "line 2: a scored pair has no prediction"),
        ([1, "", 3, 4, 5, 2], "line 2: a scored pair has no prediction"),
    ],
)
def test_bad_predictions_are_refused(run, labelled, tmp_path, lines, message):
    outcome = run("eval", labelled, "--predictions", predictions(tmp_path / "run", lines))
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_constant_predictions_have_no_correlation(run, labelled, tmp_path):
    folder = predictions(tmp_path / "run", [3] * 5)
    plot = tmp_path / "plot.svg"
    figures = json.loads(
        run("eval", labelled, "--predictions", folder, "--json", "--plot", plot).out
    )
    assert figures["weighted_pearson"] is None
    assert "r is undefined" in plot.read_text(encoding="utf-8")


def test_the_paired_test_tells_a_worse_system_from_an_equal_one(run, tmp_path):
    gold = [n % 6 for n in range(60)]
    path = tmp_path / "mine.tsv"
    path.write_text("".join(f"{g}\ttext number {n}\tother text {n}\n" for n, g in enumerate(gold)))
    good = predictions(tmp_path / "good", [g + n % 5 / 9 for n, g in enumerate(gold)])
    poor = predictions(tmp_path / "poor", [g + n % 5 for n, g in enumerate(gold)])
    words = [word for folder in (good, poor, good) for word in ("--predictions", folder)]
    figures = json.loads(run("eval", path, *words, "--json").out)
    low, high = figures["weighted_pearson_interval"]
    assert low < figures["weighted_pearson"] < high
    worse, equal = (other["against_first"] for other in figures["others"])
    assert worse["interval"][1] < 0
    assert worse["p_value"] < 0.01
    assert (equal["difference"], equal["p_value"]) == (0, 1)
    assert "paired bootstrap p = 0.002" in run("eval", path, *words).out


def test_a_model_is_measured_signed_and_drawn(run, labelled, tmp_path):
    figures = json.loads(run("eval", labelled, "--json", "--plot", tmp_path / "plot.PNG").out)
    assert figures["weighted_pearson"] > 0.8
    assert (tmp_path / "plot.PNG").read_bytes().startswith(b"\x89PNG")
    labelled.write_text(labelled.read_text().replace("2.4", "2.6"))
    assert json.loads(run("eval", labelled, "--json").out)["signature"] != figures["signature"]


def test_gold_on_another_scale_has_no_mae(run, labelled):
    labelled.write_text(labelled.read_text().replace("5.0", "95"))
    outcome = run("eval", labelled, "--json")
    assert json.loads(outcome.out)["mae"] is None
    assert "0-5 scale" in outcome.err


def test_a_gold_cell_that_is_no_number_is_named(run, labelled):
    labelled.write_text(labelled.read_text().replace("2.4", "high"))
    assert "mine.csv, line 4: 'high' isn't a score" in run("eval", labelled).err


@pytest.mark.parametrize(("yes", "no"), [("TRUE", "FALSE"), ("yes", "No"), ("1", "0")])
def test_yes_or_no_labels_with_a_missing_one_and_a_footer(run, labelled, tmp_path, yes, no):
    labels = [yes, yes, no, "NA", no, yes]
    rows = "".join(f"{a};{b};{label}\n" for (a, b, _), label in zip(ROWS, labels, strict=True))
    labelled.write_text(f"first;second;same\n{rows};;3 in all\n")
    folder = predictions(tmp_path / "run", [5, 5, 1, 1, 5])
    outcome = run("eval", labelled, "--predictions", folder, "--json")
    assert json.loads(outcome.out)["weighted_pearson"] == pytest.approx(1)
    assert "line 5: the gold score is 'NA'" in outcome.err
    assert "2 of 7 rows" in outcome.err


def test_one_sets_predictions_may_be_named_directly(run, labelled, tmp_path):
    file = predictions(tmp_path / "run", [4.8, 5, 2.4, 0, 3.6], "any") / "any.txt"
    assert json.loads(run("eval", labelled, "--predictions", file, "--json").out)["mae"] == 0


def test_several_sets_need_a_folder_of_predictions(run, labelled, public_data):
    assert "folder that holds" in run("eval", "sts15", "--predictions", labelled).err


@pytest.mark.parametrize("flags", [["--gold", "mine"], ["--no-header"]])
def test_file_flags_are_refused_for_a_built_in_set(run, flags):
    outcome = run("eval", "sts15", *flags)
    assert (outcome.status, "built-in set" in outcome.err) == (2, True)


@pytest.mark.parametrize(("top", "warns"), [(1, True), (100, True), (5.2, False)])
def test_predictions_on_another_scale_draw_a_warning(run, labelled, tmp_path, top, warns):
    folder = predictions(tmp_path / "run", [top, top, top / 2, 0, top / 2])
    assert ("0-5 scale" in run("eval", labelled, "--predictions", folder).err) == warns


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_predictions_as_r_and_windows_save_them(run, labelled, tmp_path, encoding):
    file = tmp_path / "run.txt"
    file.write_bytes("4.8\r\n5\r\n2,4\r\nNA\r\n0\r\n3.6\r\n".encode(encoding))
    labelled.write_bytes(labelled.read_text("utf-8").encode(encoding))
    flags = ["--encoding", encoding] * (encoding == "utf-16-le")
    assert (
        json.loads(run("eval", labelled, "--predictions", file, "--json", *flags).out)["mae"] == 0
    )
