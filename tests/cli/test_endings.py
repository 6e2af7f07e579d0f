"""Faults outside the command's control: signals, full disks, closed streams and bad paths."""

import errno
import os
import signal
import subprocess
import sys

import pytest
from tables.samples import HEADER, ROWS, as_csv

from samesense.cli.main import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and links")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
FAST = ("--model", "fast")


@pytest.fixture(autouse=True)
def pairs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "pairs.csv"
    rows = [[*HEADER, "gold"], *([*row, gold] for row, gold in zip(ROWS, "135", strict=True))]
    path.write_bytes(as_csv(rows).encode())
    return path


def failing_with(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "message"),
    [(KeyError("\x1b"), "internal error"), (MemoryError(), "Out of memory")],
)
def test_a_crash_is_not_taken_for_texts_that_differ(monkeypatch, capfd, error, message):
    monkeypatch.setattr("samesense.cli.compare.run", failing_with(error))
    assert main(["compare", "a", "b", "--same"]) == 2
    assert message in capfd.readouterr().err


def test_ctrl_c_while_a_command_is_imported(run, monkeypatch):
    monkeypatch.setattr("samesense.cli.main.import_module", failing_with(KeyboardInterrupt()))
    assert run("score").status == 130


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_the_old_output(run, pairs, monkeypatch, name):
    number, target = getattr(signal, name), pairs.with_name("out.csv")
    target.write_text("old")
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(number))
    before = signal.signal(number, signal.SIG_DFL)
    outcome = run("score", pairs, "-o", target, *FAST)
    assert signal.signal(number, before) == signal.SIG_DFL
    assert (outcome.status, outcome.err.endswith("terminated\n")) == (128 + number, True)
    assert (sorted(pairs.parent.iterdir()), target.read_text()) == ([target, pairs], "old")


def test_a_hang_up_is_ignored_under_nohup(run, pairs, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGHUP))
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    outcome = run("score", pairs, "-o", "out.csv", *FAST)
    signal.signal(signal.SIGHUP, before)
    assert outcome.status == 0


def test_a_full_disk_names_the_file(run, pairs, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing_with(OSError(errno.ENOSPC, "No space left")))
    assert "Can't write out.csv: No space left." in run("score", pairs, "-o", "out.csv", *FAST).err


@linux_only
def test_a_full_stdout_is_reported_once():
    environment = {**os.environ, "PYTHONUNBUFFERED": ""}
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        words = [sys.executable, "-m", "samesense", "models"]
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, env=environment)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@linux_only
def test_neither_of_two_outputs_is_replaced_if_one_fails(run, pairs):
    rest = pairs.with_name("rest.csv")
    rest.write_text("old")
    columns = ("--left-column", "2", "--right-column", "3", "--unmatched-right", rest)
    assert "write /dev/full" in run("match", pairs, pairs, *columns, "-o", "/dev/full", *FAST).err
    assert rest.read_text() == "old"


def test_closed_streams_stop_no_work(pairs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        assert main(["score", str(pairs), "-o", "out.csv", *FAST]) == 0
    assert pairs.with_name("out.csv").exists()


@pytest.mark.parametrize(
    ("words", "suffix"),
    [
        (["score", "pairs.csv", "-o"], ".csv"),
        (["dedupe", "pairs.csv", "-o"], ".csv"),
        (["match", "-", "pairs.csv", "--unmatched-right"], ".csv"),
        (["diff", "-", "pairs.csv", "--html"], ".html"),
        (["eval", "pairs.csv", "--plot"], ".svg"),
    ],
)
def test_no_link_leads_an_output_onto_its_input(run, pairs, words, suffix):
    before = pairs.read_bytes()
    soft, hard, loop = (pairs.with_name(name + suffix) for name in ("soft", "hard", "loop"))
    soft.symlink_to(pairs)
    hard.hardlink_to(pairs)
    loop.symlink_to(loop)
    for link, cause in ((soft, "is the input"), (hard, "is the input"), (loop, "back to itself")):
        outcome = run(*words, link)
        assert (outcome.status, cause in outcome.err) == (2, True)
    assert pairs.read_bytes() == before


def test_a_folder_that_links_to_itself_is_refused(run, pairs):
    folder = pairs.with_name("tables")
    folder.mkdir()
    (folder / "again").symlink_to(folder)
    assert "Remove the link" in run("score", folder, "-o", "out").err


def test_no_name_reaches_a_terminal_raw(run, pairs):
    for words in (["\x1b[2J.csv"], [pairs, "\x1b[2J.csv"], [pairs, "-o", "\x1b[2J/x.csv"]):
        err = run("score", *words).err
        assert ("\x1b" in err, "\\x1b[2J" in err) == (False, True)


def test_a_terminal_named_as_the_output_gets_no_control_character(run, pairs):
    pairs.write_text("a,b\nred \x1b[31m text,other text\n")
    screen, terminal = os.openpty()
    assert run("score", pairs, "-o", os.ttyname(terminal), *FAST).status == 0
    shown = b""
    while shown.count(b"\n") < 2:
        shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert b"red \\x1b[31m text" in shown


def test_added_columns_never_share_a_name(run, pairs):
    right = pairs.with_name("right.txt")
    right.write_text("The bus is late.\n")
    outcome = run("match", pairs, right, "--prefix", "right_", "--left-column", "text_a")
    assert (outcome.status, "won't be overwritten" in outcome.err) == (2, True)
