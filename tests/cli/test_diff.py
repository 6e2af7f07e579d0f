import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import pytest
from docx.oxml.ns import qn

import samesense

DOCUMENTS = Path(__file__).parents[1] / "fixtures" / "documents"
OLD = "Café terms\n\nThe rent is $1,450 a month.\nThe boiler is serviced every autumn.\n"
NEW = OLD.replace("1,450", "1,540")


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "old.txt", tmp_path / "new.txt"
    for path, text in zip(paths, (OLD, NEW), strict=True):
        path.write_bytes(text.encode())
    return paths


def test_changes_are_listed_with_their_lines(run, files):
    outcome = run("diff", *files)
    assert outcome.status == 0
    assert outcome.out.startswith("conflict (A line 3, B line 3, score ")
    assert "  B: The rent is [[$1,540]] a month.\n  quantity: $1,450 vs $1,540\n" in outcome.out
    assert "conflict: 2 same, 1 conflict\n" in outcome.out
    assert "boiler" not in outcome.out and "boiler" in run("diff", *files, "--all").out


def test_same_sets_the_exit_code(run, files):
    assert run("diff", *files, "--same").status == 1
    assert run("diff", *files, "--same", "--ignore", "quantity").status == 0


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_json_offsets_hold_in_any_encoding(run, files, encoding, ending):
    saved = NEW.replace("\n", ending)
    files[1].write_bytes(saved.encode(encoding))
    found = json.loads(run("diff", *files, "--json").out)
    assert found == samesense.diff(OLD, saved).to_dict()
    assert [each["status"] for each in found["segments"]] == ["same", "conflict", "same"]


def test_no_encoding_is_guessed(run, files):
    files[1].write_bytes(OLD.encode("mac-roman"))
    outcome = run("diff", *files)
    assert outcome.status == 2 and "line 1" in outcome.err and "--encoding cp1252" in outcome.err
    assert run("diff", *files, "--same", "--b-encoding", "mac-roman").status == 0


def test_control_characters_do_not_reach_the_terminal(run, files):
    files[1].write_bytes(f"{OLD}\nWipe \x1b[2J the \u202escreen.".encode())
    out = run("diff", *files).out
    assert "Wipe \\x1b[2J the \\u202escreen." in out and "\x1b" not in out


def test_the_page_is_written_beside_a_summary(run, files, tmp_path):
    outcome = run("diff", *files, "--html", tmp_path / "page.html")
    assert len(outcome.out.splitlines()) == 2
    assert '<mark class="conflict">$1,540</mark>' in (tmp_path / "page.html").read_text("utf-8")


def test_the_page_never_replaces_a_document(run, files):
    outcome = run("diff", *files, "--html", files[1])
    assert outcome.status == 2 and "is the input" in outcome.err
    assert files[1].read_bytes() == NEW.encode()


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"%PDF-1.7\n", b"{\\rtf1 ", b"\xd0\xcf\x11\xe0"])
def test_a_file_that_cannot_be_read_is_refused_and_leaves_no_page(run, files, tmp_path, start):
    files[1].write_bytes(start + b"The rent is due.")
    outcome = run("diff", *files, "--html", tmp_path / "page.html")
    assert outcome.status == 2 and "new.txt" in outcome.err and "plain text" in outcome.err
    assert sorted(tmp_path.iterdir()) == sorted(files)


def test_the_report_starts_with_links_to_its_conflicts(run, files, tmp_path):
    run("diff", *files, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    (link,) = re.finditer(r'<a href="#([\w-]+)">line 3</a>', page)
    assert link.start() < page.index("<table")
    assert f'<tr id="{link[1]}" data-state="conflict">' in page


def test_a_text_file_may_be_read_in_another_format(run, files):
    files[1].write_text(OLD.replace("rent", "[rent](rent.html)"), "utf-8")
    assert "link: none vs rent.html" in run("diff", *files, "--format", "markdown").out


EDITS = {
    "its negligence": "its gross \x1b negligence",
    "| Canoe | $20 | | Stored indoors |\n": "",
    "| Motor boat | $160": "| Punt | $30 | $5 | Ask |\n| Motor boat | $170",
    "- Washing with fresh water\n": "",
    "- Sleeping": "- Washing with fresh water\n- Sleeping",
    "5.3 Nothing": "5.3 No berth may be sublet.\n\n5.4 Nothing",
    " This does not apply to disputed sums.": "",
    "(b) the boat becomes a danger to people or to other boats; or\n\n(c)": "(b)",
}


@pytest.fixture
def redline(run, tmp_path):
    text = (DOCUMENTS / "agreement.md").read_text("utf-8")
    for old, new in EDITS.items():
        text = text.replace(old, new)
    (tmp_path / "new.md").write_text(text, "utf-8")
    path = tmp_path / "redline.docx"
    assert (
        run("diff", DOCUMENTS / "agreement.docx", tmp_path / "new.md", "--redline", path).status
        == 0
    )
    return path


def words(path):
    return samesense.read_document(path).text.replace("\x1b", "").split()


def test_the_redline_is_b_once_accepted_and_a_once_rejected(redline, tmp_path):
    assert words(redline) == words(tmp_path / "new.md")
    document = docx.Document(redline)
    opposite = {qn("w:ins"): qn("w:del"), qn("w:del"): qn("w:ins"), qn("w:delText"): qn("w:t")}
    for element in list(document.element.iter(*opposite)):
        element.tag = opposite[element.tag]
    document.save(tmp_path / "rejected.docx")
    assert words(tmp_path / "rejected.docx") == words(DOCUMENTS / "agreement.docx")


def test_the_redline_gives_each_reason_as_a_comment(redline):
    comments = [each.text for each in docx.Document(redline).comments]
    assert "Conflict\nquantity: $160 vs $170" in comments
    assert any('under "Allowed:" in A, "Forbidden:" in B' in each for each in comments)


def test_the_redline_of_hebrew_runs_from_right_to_left(run, files, tmp_path):
    for path, fee in zip(files, "56", strict=True):
        path.write_text(f"משלמים לחברת Acme Ltd סכום של {fee} שקלים.\n\nPay today.", "utf-8")
    run("diff", *files, "--redline", tmp_path / "redline.docx")
    hebrew, english = docx.Document(tmp_path / "redline.docx").element.xpath("//w:p")
    assert hebrew.xpath("w:pPr/w:bidi") and not english.xpath(".//w:bidi | .//w:rtl")
    assert hebrew.xpath(".//w:r[not(w:rPr/w:rtl)]/w:t/text()") == ["Acme Ltd"]


def test_two_outputs_may_not_be_one_file(run, files, tmp_path):
    outcome = run("diff", *files, "--html", tmp_path / "out", "--redline", tmp_path / "out")
    assert outcome.status == 2 and not (tmp_path / "out").exists()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_runs_it_as_an_external_diff(files, tmp_path):
    command = f"{shlex.quote(sys.executable)} -m samesense diff --model fast --"
    printed = subprocess.run(
        ["git", "diff", "--no-index", "--ext-diff", *files],
        env=os.environ | {"GIT_EXTERNAL_DIFF": command},
        capture_output=True,
        text=True,
    )
    assert "quantity: $1,450 vs $1,540" in printed.stdout and not printed.stderr


def test_as_a_difftool_it_names_the_file(run, files, monkeypatch):
    monkeypatch.setenv("GIT_DIFF_PATH_TOTAL", "2")
    monkeypatch.setenv("BASE", "legal/terms.txt")
    assert run("diff", *files).out.startswith("samesense diff a/legal/terms.txt b/legal/terms.txt")


def test_git_is_not_stopped_by_a_new_file_or_one_that_cannot_be_read(run, files):
    def for_git(old, new):
        return run("diff", "--", "terms.txt", old, ".", ".", new, "0" * 40, "100644")

    added = for_git("/dev/null", files[1])
    assert added.status == 0 and added.out.startswith(
        "samesense diff a/terms.txt b/terms.txt\nadded"
    )
    files[1].write_bytes(b"\x89PNG\r\n\x1a\n")
    picture = for_git(*files)
    assert picture.status == 0 and "Not compared" in picture.out
    assert run("diff", *files, files[0]).status == 2
