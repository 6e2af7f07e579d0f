import csv
import errno
import io
import json
import os
import random
import signal
import subprocess
import sys
import threading
import tracemalloc
from contextlib import contextmanager, suppress
from importlib.resources import files

import pytest
from tables import stand_in
from tables.samples import HEADER, ROWS, as_csv, save_workbook

import samesense
from samesense.cli.endings import exit_code
from samesense.models.inputs import MAX_TEXT_CHARACTERS

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")
COMMAND = [sys.executable, stand_in.__file__, "score"]


@pytest.fixture
def model(monkeypatch):
    model = samesense.load(stand_in.WordOverlap())
    monkeypatch.setattr("samesense.cli.score.chosen_model", lambda arguments: model)
    return model


@pytest.fixture
def score(run, model):
    return lambda *words: run("score", *words)


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_bytes(as_csv([HEADER, *ROWS]).encode())
    return path


@pytest.fixture
def pipe_in(monkeypatch):
    class Pipe(io.BytesIO):
        """As on Windows, it claims that it can seek."""

        def seek(self, *_):
            raise AssertionError("a pipe can't seek")

    return lambda data: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(Pipe(data)))


def parsed(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_the_example_gets_the_default_models_scores(run):
    outcome = run("score", files("samesense") / "examples" / "pairs.csv")
    rows = parsed(outcome.out)[1:]
    expected = samesense.load().score_pairs(row[1:3] for row in rows)
    assert len(rows) == 8
    assert [float(row[3]) for row in rows] == pytest.approx(expected, abs=2e-4)


def test_rows_come_back_with_a_score(score, pairs):
    outcome = score(pairs)
    assert outcome.status == 0
    assert parsed(outcome.out) == [
        [*HEADER, "samesense_score"],
        *([*row, str(round(stand_in.overlap(*row[1:]), 4))] for row in ROWS),
    ]
    assert outcome.err == "Comparing 'text_a' (column 2) with 'text_b' (column 3).\n"


def test_columns_by_name_or_number(score, pairs):
    assert "'id' (column 1) with 'text_b'" in score(pairs, "--a", " ID", "--b", "3").err


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx", ".parquet"])
@pytest.mark.parametrize("words", [[], ["-"]])
def test_stdin(score, pairs, pipe_in, suffix, words):
    scored = pairs.with_name(f"scored{suffix}")
    score(pairs, "-o", scored)
    pipe_in(scored.read_bytes())
    outcome = score(*words, "--prefix", "x_")
    assert (outcome.status, outcome.out) == (0, score(scored, "--prefix", "x_").out)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_long_pipe_gives_what_the_file_gives(score, pairs, pipe_in, monkeypatch, encoding):
    rows = [[str(n), "Two\nlines, of café 👍", f"Line {n} of text"] for n in range(150)]
    pairs.write_bytes(as_csv([HEADER, *rows]).encode(encoding))
    expected = score(pairs)
    for cut in range(3000, 3090, 3):
        monkeypatch.setattr("samesense.io.source.PIPE_PREVIEW_BYTES", cut)
        pipe_in(pairs.read_bytes())
        assert score() == expected


def test_a_late_key_in_a_pipe_is_not_overwritten(score, pipe_in, monkeypatch):
    monkeypatch.setattr("samesense.io.source.PIPE_PREVIEW_BYTES", 1000)
    pipe_in(b'{"a": "x y", "b": "y z"}\n' * 100 + b'{"samesense_score": 1}\n')
    assert "--prefix" in score().err


def test_blank_and_odd_cells_keep_their_rows(score, tmp_path):
    cells = [None, float("nan"), 42, "NA", " \u200b"]
    records = [{"a": cell, "b": "42"} for cell in cells] + [{"b": "No a at all."}]
    path = tmp_path / "pairs.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    outcome = score(path)
    results = [json.loads(line) for line in outcome.out.splitlines()]
    assert [result["samesense_score"] for result in results] == [None, None, 5, 0, None, None]
    assert results[3]["a"] == "NA"
    assert [n for n in range(1, 7) if f"line {n}: a text is blank" in outcome.err] == [1, 2, 5, 6]


def test_blank_cells_in_a_sheet(score, tmp_path):
    rows = [["a", "b"], [None, "x"], [42, "42"], ["NA", "NA"], ["#N/A", "x"]]
    outcome = score(save_workbook(tmp_path / "pairs.xlsx", Pairs=rows))
    assert outcome.out.split() == [
        "a,b,samesense_score",
        ",x,",
        "42,42,5.0",
        "NA,NA,5.0",
        "#N/A,x,",
    ]
    assert "row 2: a text is blank" in outcome.err


def test_many_warnings_become_a_count(score, pairs):
    pairs.write_text("a,b\n" + "Close the window.,\n" * 50)
    err = score(pairs).err
    assert err.count("warning: ") == 6
    assert "45 more rows" in err


def test_other_languages_are_warned_of_by_row(score, pairs):
    rows = "a,b\nThe café is open.,A naïve plan.\n明天会下雨,我的自行车坏了\n👍,👎\n"
    pairs.write_bytes(rows.encode())
    err = score(pairs).err
    assert [n for n in (2, 3, 4) if f"line {n}: a text doesn't look like English" in err] == [3, 4]


def test_an_over_long_text_is_refused_before_any_scoring(score, pairs):
    pairs.write_text("a,b\n" + "x y,y z\n" * 600 + "x," + "y" * (MAX_TEXT_CHARACTERS + 1))
    outcome = score(pairs)
    assert (outcome.status, outcome.out) == (2, "")
    assert "line 602: 'b' (column 2) has 200,001 characters" in outcome.err


def test_a_stray_quote_swallows_no_row(score, public_data):
    path = public_data / "sts/2016/postediting.test.tsv"
    rows = [line.rsplit("\t", 1) for line in score(path).out.split("\n")[:-1]]
    assert "".join(f"{old}\n" for old, _ in rows) == path.read_bytes().decode()
    assert (len(rows), sum(old[0] != "\t" for old, _ in rows)) == (3287, 244)
    assert all(0 <= float(new) <= 5 for _, new in rows)


def test_scoring_an_output_again_needs_a_prefix(score, pairs):
    scored = pairs.with_name("scored.csv")
    score(pairs, "-o", scored)
    outcome = score(scored)
    assert (outcome.status, outcome.out, "--prefix" in outcome.err) == (2, "", True)
    assert parsed(score(scored, "--prefix", "x_").out)[0][3:] == ["samesense_score", "x_score"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere/out.csv", "folder doesn't exist"),
        ("out.xls", ".xlsx"),
        (".", "is a folder"),
        ("pairs.csv", "is the input"),
    ],
)
def test_a_bad_output_is_refused_before_the_model_loads(run, pairs, name, cause):
    before = pairs.read_bytes()
    outcome = run("score", pairs, "-o", pairs.parent / name, "--model", "no-such-model")
    assert (outcome.status, cause in outcome.err) == (2, True)
    assert (list(pairs.parent.iterdir()), pairs.read_bytes()) == ([pairs], before)


def test_a_missing_file(score, tmp_path):
    outcome = score(tmp_path / "absent.csv")
    assert (outcome.status, "absent.csv" in outcome.err) == (2, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx", ".parquet"])
@pytest.mark.parametrize(
    ("fault", "status"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "No space left"), 2)]
)
def test_a_fault_midway_leaves_the_old_output(score, model, pairs, suffix, fault, status):
    pairs.write_text("a,b\n" + "x y,y z\n" * 600 + "last row,y z\n")
    target = pairs.with_name(f"out{suffix}")
    target.write_text("old")

    def failing(batch):
        if ("last row", "y z") in batch:
            raise fault
        return [1] * len(batch)

    model.scorer.score = failing
    assert score(pairs, "-o", target).status == status
    assert (sorted(pairs.parent.iterdir()), target.read_text()) == ([target, pairs], "old")


def test_progress_counts_every_row(score, pairs, monkeypatch):
    seen = []

    @contextmanager
    def display(label, total, unit):
        seen.append(total)
        yield seen.append

    monkeypatch.setattr("samesense.cli.main.progress_bar", display)
    score(pairs)
    assert seen == [3, 3]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_memory_does_not_grow_with_the_file(score, pairs, suffix):
    def peak(count):
        rows = (f"x y,y z,{random.Random(n).randbytes(10_000).hex()}\n" for n in range(count))
        pairs.write_text("a,b,blob\n" + "".join(rows))
        source, target = pairs.with_name(f"in{suffix}"), pairs.with_name(f"out{suffix}")
        score(pairs, "-o", source)
        tracemalloc.start()
        try:
            assert score(source, "-o", target, "--prefix", "x_").status == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(300) - peak(150) < 1_000_000


@posix_only
def test_an_endless_pipe_is_answered_and_a_closed_one_ends_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND, bufsize=0, **pipes) as process:

        def feed():
            with suppress(BrokenPipeError):
                while True:
                    process.stdin.write(b"It rains a lot.\tIt rains a lot.\n" * 100)

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        assert process.stdout.readline() == b"It rains a lot.\tIt rains a lot.\t5.0\n"
        process.stdout.close()
        assert process.wait() == 141
        feeder.join()
        assert process.stderr.read() == b"Comparing column 1 with column 2.\n"


@posix_only
def test_a_kill_leaves_no_file(pairs):
    pairs.write_text("a,b\n" + "x y,y z\n" * 100_000)
    words = [*COMMAND, pairs, "-o", pairs.with_name("out.csv")]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGTERM)
    assert (process.returncode, list(pairs.parent.iterdir())) == (143, [pairs])


def test_stdout_that_leads_to_a_file_is_guarded(pairs):
    pairs.write_text("a,b\n=1+1,x\n")
    with pairs.with_name("out.csv").open("w+b") as stream:
        subprocess.run([*COMMAND, pairs], stdout=stream, check=True)
        stream.seek(0)
        assert stream.read().splitlines()[1] == b"'=1+1,x,0.0"


def test_windows_reports_a_closed_pipe_as_an_invalid_argument(monkeypatch):
    def write():
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("samesense.cli.endings.sys.platform", "win32")
    assert exit_code(write) == 141


def test_stdout_may_not_be_appended_to_the_input(pairs):
    before = pairs.read_bytes()
    with pairs.open("ab") as stream:
        assert subprocess.run([*COMMAND, pairs], stdout=stream).returncode == 2
    assert pairs.read_bytes() == before


def test_control_characters_reach_a_file_but_not_a_terminal(score, pairs, monkeypatch):
    pairs.write_text("a,b\x1b[2J\nred \x1b[31m text,other\x07 text\n")
    assert "red \x1b[31m text" in score(pairs).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    outcome = score(pairs)
    assert "red \\x1b[31m text" in outcome.out
    assert not {"\x1b", "\x07"} & set(outcome.out + outcome.err)
