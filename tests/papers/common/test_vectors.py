import gzip
import hashlib
import shutil

import numpy as np
import pytest

from samesense.errors import InputError, ModelError
from samesense.papers.common import vectors
from samesense.papers.common.vectors import find_vectors, load_vectors

WORDS = {"dog": [1.0, 2.0, 0.5], "Oslo": [0.0, -1.0, 3.0], "café": [8.6e-33, 0.0, 10.0]}
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in WORDS.items()).encode()


def binary(ending):
    rows = (f"{w} ".encode() + np.array(row, "<f4").tobytes() + ending for w, row in WORDS.items())
    return b"3 3\n" + b"".join(rows)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "vectors.dat"


@pytest.mark.parametrize(
    "content",
    [
        GLOVE,
        b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b" \r\n"),
        b"3 3\n" + GLOVE,
        binary(b""),
        binary(b"\n"),
        gzip.compress(binary(b"\n"), mtime=0),
    ],
    ids=["glove", "bom-crlf", "word2vec", "binary", "binary-lines", "gzip"],
)
def test_every_format_gives_the_same_vectors(file, content):
    file.write_bytes(content)
    for _ in ("parsed", "from the cache"):
        found = load_vectors(file).matrix(["Dog", "oslo", "café", "unknown"])
        np.testing.assert_allclose(found, [*WORDS.values(), [0, 0, 0]], rtol=1e-6)


def test_spacys_vectors_are_read_without_its_pipeline(monkeypatch, tmp_path):
    from spacy.vocab import Vocab

    # spaCy gives "agent" a fixed number in place of a hash.
    vocabulary = Vocab()
    for word, row in {**WORDS, "agent": [4, 4, 4]}.items():
        vocabulary.set_vector(word, np.array(row, np.float32))
    vocabulary.to_disk(tmp_path / "vocab")
    monkeypatch.setattr(type(vectors.SPACY_LARGE), "installed", lambda _: tmp_path)
    found = vectors._spacy_vectors.__wrapped__().matrix(["oslo", "agent", "cat"])
    assert found.tolist() == [WORDS["Oslo"], [4, 4, 4], [0, 0, 0]]


def test_a_word_may_hold_spaces(file):
    file.write_bytes(GLOVE + b". . . 1 1 1\n")
    assert load_vectors(file).get(". . .").tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "there is none"),
        (GLOVE + b"cat 1 2\n", "vector 4: it has 2 values"),
        (GLOVE + b"cat -0.5 1 2 3\n", "vector 4: it has more than 3 values"),
        (b"3 2\n" + GLOVE, "vector 1: it has more than 2 values"),
        (b"PK\x03\x04" + GLOVE, "Unzip it"),
        (GLOVE + b"cat 1 x 2\n", "vector 4: a value isn't a number"),
        (GLOVE + b"cat 1 nan 2\n", "finite"),
        (b"9 3\n" + GLOVE, "promises 9"),
        (binary(b"")[:-2], "vector 3: the file ends"),
        (gzip.compress(GLOVE, mtime=0)[:-12], "ended before"),
    ],
)
def test_bad_files_are_refused(file, content, message):
    file.write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_vectors(file)


def test_a_description_finds_the_same_vectors_or_says_why_not(file, home):
    file.write_bytes(GLOVE)
    description = load_vectors(file).description
    file.write_bytes(GLOVE.replace(b"2.0", b"7.0"))
    assert load_vectors(file).get("dog")[1] == 7
    assert find_vectors(description).get("dog")[1] == 2

    shutil.rmtree(home)
    vectors._read_converted.cache_clear()
    (home / "vectors").mkdir(parents=True)
    shutil.copy(file, home / "vectors")
    with pytest.raises(ModelError, match="of that name is another"):
        find_vectors(description)
    (home / "vectors" / file.name).write_bytes(GLOVE)
    assert find_vectors(description).get("dog")[1] == 2


@pytest.mark.parametrize("path", ["{file}", "../../vectors.dat", "..\\..\\vectors.dat", ".."])
def test_a_description_never_leads_out_of_the_vectors_folder(file, home, path):
    file.write_bytes(GLOVE)
    (home / "vectors").mkdir(parents=True)
    checksum = hashlib.sha256(GLOVE).hexdigest()
    with pytest.raises(ModelError, match="needs the word vectors"):
        find_vectors({"source": "file", "name": path.format(file=file), "sha256": checksum})


@pytest.mark.parametrize(("source", "checksum"), [("web", "0" * 64), ("file", "../" + "0" * 61)])
def test_a_faulty_description_is_refused(source, checksum):
    with pytest.raises(ValueError, match="isn't valid"):
        find_vectors({"source": source, "name": "vectors.dat", "sha256": checksum})
