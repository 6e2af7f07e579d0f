import json

import pytest

import samesense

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
def test_a_word_processor_file_is_refused_and_leaves_no_page(run, files, tmp_path, start):
    files[1].write_bytes(start + b"The rent is due.")
    outcome = run("diff", *files, "--html", tmp_path / "page.html")
    assert outcome.status == 2 and "new.txt" in outcome.err and "plain text" in outcome.err
    assert sorted(tmp_path.iterdir()) == sorted(files)
