"""Folders, --resume and Ray."""

import csv
import ipaddress
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tables.samples import as_csv
from tables.stand_in import WordOverlap

import samesense
from samesense.jobs.scoring.ray_cluster import cluster
from samesense.models.compute import allowed_cores

HEADER = ["id", "text_a", "text_b"]
ODD = [["007", "NA", "NA"], ["12345678901234567890123", "", 'Say "hi",\nthen go.']]


def rows(count, start=0):
    numbers = range(start, start + count)
    return [[f"{n:06}", f"A man owns {n} dogs.", f"He has {n % 97} cats."] for n in numbers]


def save_csv(path, body, header=HEADER):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_csv([header, *body]).encode())
    return path


def make_folder(folder, count):
    save_csv(folder / "a.csv", ODD + rows(count))
    columns = [pa.array(column) for column in zip(*rows(9, count), strict=True)]
    table = pa.table([*columns, pa.array([Decimal("1.10")] * 9)], names=[*HEADER, "price"])
    (folder / "year=2024").mkdir()
    pq.write_table(table, folder / "year=2024" / "b.parquet")
    pq.write_table(table.slice(0, 0), folder / "year=2024" / "none.parquet")
    (folder / "_SUCCESS").touch()
    return folder


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


class Counting(WordOverlap):
    def __init__(self):
        self.scored, self.stop_at = 0, None

    def score(self, pairs):
        if self.stop_at is not None and self.scored >= self.stop_at:
            self.stop_at = None
            raise KeyboardInterrupt
        self.scored += len(pairs)
        return super().score(pairs)


@pytest.fixture
def model(monkeypatch, tmp_path):
    counting = Counting()
    monkeypatch.setattr(
        "samesense.cli.score.chosen_model", lambda arguments: samesense.load(counting)
    )
    monkeypatch.chdir(tmp_path)
    return counting


def test_a_folder_keeps_its_names_rows_and_types(run, model, tmp_path):
    source = make_folder(tmp_path / "in", 600)
    (source / "more.csv.gz").write_bytes(b"x")
    outcome = run("score", "in", "-o", "out")
    assert outcome.err.count("a text is blank") == outcome.err.count("more.csv.gz") == 1
    assert names_in(tmp_path) == ["in", "out"]
    written = contents(tmp_path / "out")
    assert sorted(written) == ["a.csv", "year=2024/b.parquet", "year=2024/none.parquet"]
    assert written["a.csv"].decode() == run("score", "in/a.csv").out
    before, after = (pq.ParquetFile(f"{each}/year=2024/b.parquet").read() for each in ("in", "out"))
    assert after.drop_columns("samesense_score") == before


def test_formulas_are_guarded_in_a_folder_too(run, model, tmp_path):
    save_csv(tmp_path / "in" / "a.csv", [["=1+1", "It rains.", "It pours."], *rows(3)])
    run("score", "in", "-o", "out", "--guard-formulas")
    written = contents(tmp_path / "out")["a.csv"].decode()
    assert written == run("score", "in/a.csv", "--guard-formulas").out
    assert written != run("score", "in/a.csv").out


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("in", "Give -o a new folder"),
        ("in -o in", "within the input"),
        ("in -o in/out", "within the input"),
        ("in -o .", "won't be replaced"),
        ("in -o out.csv", "looks like a file's name"),
        ("in -o no/out", "its folder doesn't exist"),
        ("in -o out --workers 2", "Add --engine ray"),
        ("in/a.csv --resume", "Give -o"),
        ("in/a.csv --engine ray", "Give -o"),
        ("- -o out.csv --engine ray", "a file or a folder"),
        ("in -o out --engine ray --address ray://127.0.0.1:1", "HOST:PORT"),
    ],
)
def test_a_job_that_cannot_work_is_refused_at_once(run, model, tmp_path, words, told):
    before = contents(make_folder(tmp_path / "in", 3))
    outcome = run("score", *words.split())
    assert (outcome.status, model.scored, names_in(tmp_path)) == (2, 0, ["in"])
    assert told in outcome.err
    assert contents(tmp_path / "in") == before


@pytest.mark.parametrize(
    ("header", "body", "told"),
    [
        (HEADER, [["1", "x " * 100_001, "y"]], "z.csv, line 2"),
        (["id", "premise", "hypothesis"], rows(3), "text columns differ"),
    ],
)
def test_every_file_is_checked_before_any_is_scored(run, model, tmp_path, header, body, told):
    save_csv(make_folder(tmp_path / "in", 3) / "z.csv", body, header)
    outcome = run("score", "in", "-o", "out")
    assert (outcome.status, model.scored, names_in(tmp_path)) == (2, 0, ["in"])
    assert told in outcome.err


@pytest.mark.parametrize(("source", "output"), [("in/a.csv", "out.csv"), ("in", "out")])
def test_an_interrupted_job_carries_on(run, model, tmp_path, source, output):
    save_csv(tmp_path / "in" / "a.csv", rows(1500))
    model.stop_at = 1000
    assert (run("score", source, "-o", output).status, names_in(tmp_path)) == (130, ["in"])
    model.scored, model.stop_at = 0, 1000
    assert "The same command carries on" in run("score", source, "-o", output, "--resume").err
    assert not (tmp_path / output).exists()
    assert run("score", source, "-o", output, "--resume").status == 0
    assert (model.scored, names_in(tmp_path)) == (1500, ["in", output])
    written = tmp_path / (output if source != "in" else "out/a.csv")
    assert written.read_bytes().decode() == run("score", "in/a.csv").out


@pytest.mark.parametrize(("change", "again"), [("text", 512), ("model", 1024), ("damage", 1024)])
def test_work_that_no_longer_fits_is_done_again(run, model, tmp_path, change, again):
    body, words = rows(1500), ("score", "a.csv", "-o", "out.csv", "--resume")
    save_csv(tmp_path / "a.csv", body)
    model.stop_at = 1000
    run(*words)
    if change == "text":
        save_csv(tmp_path / "a.csv", [["0", "It rains.", "It pours."], *body[1:]])
    elif change == "model":
        model.info = replace(model.info, source="another")
    else:
        for path in tmp_path.glob(".*/*/*.json"):
            path.write_bytes(path.read_bytes()[:-9])
    run(*words)
    assert model.scored == 1500 + again
    assert (tmp_path / "out.csv").read_bytes().decode() == run("score", "a.csv").out


def test_an_address_where_nothing_listens_is_told_at_once():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(samesense.InputError, match="No Ray cluster answers"), cluster(address):
            pass


def family_of(job):
    """The job's own processes, with the titles that Ray gives them."""
    titles = {}
    for process in job.children(recursive=True):
        with suppress(psutil.Error):
            titles[process] = " ".join(process.cmdline())
    return titles


def addresses_of(processes):
    found = set()
    for process in processes:
        with suppress(psutil.Error):
            found |= {
                end.ip for c in process.net_connections() for end in (c.laddr, c.raddr) if end
            }
    parsed = map(ipaddress.ip_address, found)
    return [getattr(address, "ipv4_mapped", None) or address for address in parsed]


@pytest.mark.skipif(allowed_cores() < 2, reason="two workers need two cores")
def test_ray_gives_the_local_output_though_a_worker_is_killed(run, tmp_path):
    source, count = make_folder(tmp_path / "in", 20_000), 20_000
    words = ["score", str(source), "--model", "fast", "-o"]
    on_ray = [*words, str(tmp_path / "ray"), "--engine", "ray", "--workers", "2"]
    command = [sys.executable, "-m", "samesense", *on_ray]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        try:
            while job.poll() is None and not any(tmp_path.glob(".ray.*/work/??/*.json")):
                time.sleep(0.02)
            busy = []
            while job.poll() is None and not busy:
                family = family_of(job)
                workers = [each for each, title in family.items() if "ray::MapWorker" in title]
                busy = [each for each in workers if ".submit" in family[each]]
            assert busy, job.stderr.read()
            busy[0].kill()
            assert len(list(tmp_path.glob(".ray.*/work/??/*.json"))) < count // 512
            addresses = addresses_of([job, *family])
            said = job.communicate(timeout=600)[1]
        finally:
            if job.poll() is None:
                job.terminate()
    assert addresses and all(address.is_loopback for address in addresses)
    assert not any("dashboard.py" in title for title in family.values())
    local = run(*words, tmp_path / "local")
    assert job.returncode == 0, said
    assert all(said.count(line) == 1 for line in local.err.splitlines()[:-1])
    assert contents(tmp_path / "ray") == contents(tmp_path / "local")
    with (tmp_path / "ray" / "a.csv").open(newline="") as stream:
        assert [row[:3] for row in csv.reader(stream)] == [HEADER, *ODD, *rows(count)]
