import bz2

import pytest

from samesense.errors import InputError
from samesense.papers.sopa.build_knowledge import read_documents, read_labels
from samesense.papers.sopa.retrieval import index_arrays
from samesense.resources.conda_forge import CondaPackage

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"


def test_a_corpus_is_lines_of_a_file_or_files_of_a_folder(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfOne\r\n\r\nTwo\n")
    (tmp_path / "deep" / "b.txt.bz2").write_bytes(bz2.compress(b"Three\rFour"))
    (tmp_path / ".DS_Store").write_bytes(b"\xff")
    assert list(read_documents(tmp_path / "a.txt")) == ["One", "Two"]
    assert list(read_documents(tmp_path)) == ["One\nTwo", "Three\nFour"]


def test_dbpedia_labels_are_unescaped_and_english(tmp_path):
    lines = [
        "# started 2016",
        rf'<x:A> {LABEL} "Caf\u00E9 \"Rex\""@en .',
        f'<x:B> {LABEL} "Köln"@de .',
        f'<x:C> {LABEL} "Oslo"@en <x:source> .',
    ]
    (tmp_path / "labels.ttl.bz2").write_bytes(bz2.compress("\n".join(lines).encode()))
    assert list(read_labels(tmp_path / "labels.ttl.bz2")) == ['Café "Rex"', "Oslo"]


@pytest.mark.parametrize(
    ("read", "name", "content", "message"),
    [
        (read_labels, "x", b"#\nOslo\n", "line 2: not a label triple"),
        (read_documents, "x", b"fine\ncaf\xe9\n", "line 2: not UTF-8"),
        (read_documents, "x", "fine".encode("utf-16-le"), "line 1: not UTF-8"),
        (read_documents, "x.bz2", b"plain", "Couldn't read"),
        (read_documents, "x", b"the\n?\n", "no words to index"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, read, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        index_arrays(read(tmp_path / name), name)


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--vectors", b"hund 1 2\nkatze 2 1\n", "no vectors for common English words"),
        ("--news-corpus", None, "no file or folder"),
        ("--web-corpus", b"caf\xe9\n", "line 1: not UTF-8"),
        ("--entity-labels", b"Oslo\n", "line 1: not a label triple"),
    ],
)
def test_the_command_refuses_it_at_once(run, tmp_path, monkeypatch, option, content, message):
    monkeypatch.setattr(CondaPackage, "path", lambda _: pytest.fail("a download came first"))
    if content:
        (tmp_path / "file").write_bytes(content)
    outcome = run("reproduce", "sopa", option, tmp_path / "file")
    assert outcome.status == 2
    assert message in outcome.err
