import hashlib
import io
import logging
import tarfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from samesense.errors import ResourceError
from samesense.resources import conda_forge, corpora, nltk_data
from samesense.resources.conda_forge import CondaPackage
from samesense.resources.download import file_sha256
from samesense.resources.spacy_models import SPACY_LARGE


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path / "channel")
    with HTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(conda_forge, "_channel_url", lambda: url)
        yield tmp_path / "home"
        server.shutdown()


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "channel" / "noarch" / "toy-1-0.tar.bz2"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:bz2") as tar:
        for name in ("info/index.json", "lib/toy/used/a.txt", "lib/toy/unused/b.txt"):
            member = tarfile.TarInfo(name)
            member.size = len(name)
            tar.addfile(member, io.BytesIO(name.encode()))
    return path


@pytest.fixture
def package(archive):
    content = archive.read_bytes()
    checksum = hashlib.sha256(content).hexdigest()
    return CondaPackage("toy", "", archive.name, len(content), checksum, "lib/toy/", ("used/",))


def test_first_use_announces_the_size_and_keeps_only_what_is_used(package, home, caplog):
    assert package.location() is None
    with caplog.at_level(logging.WARNING, "samesense"):
        folder = package.path()
    assert "Downloading toy (0 kB)" in caplog.text
    kept = {path.name for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"}
    assert kept == {"a.txt", "checksums.json"}
    assert (folder / "used" / "a.txt").read_text() == "lib/toy/used/a.txt"
    assert package.location() == folder


def test_simultaneous_first_uses_download_once(package, caplog):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: package.path(), range(4))) == {package.folder}
    assert caplog.text.count("Downloading") == 1


def test_damage_is_reported_and_mended(package):
    file = package.fetch() / "used" / "a.txt"
    file.write_text("changed")
    assert [str(file) in problem for problem in package.problems()] == [True]
    package.fetch()
    assert package.problems() == []


def test_a_wrong_checksum_leaves_nothing(package):
    with pytest.raises(ResourceError, match="does not match the known hash"):
        replace(package, sha256="0" * 64).path()
    assert not package.folder.exists()


@pytest.mark.parametrize("name", ["lib/toy/used/../../../../out.txt", "lib/toy/{}/out.txt"])
def test_an_archive_unpacks_only_inside_its_folder(package, archive, tmp_path, name):
    with tarfile.open(archive, "w:bz2") as tar:
        link = tarfile.TarInfo("lib/toy/link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        for member in (
            link,
            *map(tarfile.TarInfo, ["lib/toy/link/out.txt", name.format(tmp_path)]),
        ):
            tar.addfile(member, io.BytesIO())
    checked = replace(package, size=archive.stat().st_size, sha256=file_sha256(archive), keep=("",))
    with pytest.raises(ResourceError, match="leaves its folder"):
        checked.path()
    assert not list(tmp_path.rglob("out.txt"))


def test_a_failure_names_the_place_where_a_copy_works(package, archive, home):
    content = archive.read_bytes()
    archive.unlink()
    place = home / "downloads" / archive.name
    with pytest.raises(ResourceError) as failure:
        package.path()
    assert str(place) in str(failure.value)
    place.write_bytes(content)
    assert (package.path() / "used" / "a.txt").is_file()


def test_an_installed_spacy_model_of_the_right_version_is_used_first(tmp_path, monkeypatch):
    package = tmp_path / "site" / "en_core_web_lg"
    (package / "en_core_web_lg-3.7.1").mkdir(parents=True)
    (package / "__init__.py").touch()
    monkeypatch.syspath_prepend(package.parent)
    assert SPACY_LARGE.location() is None
    (package / "en_core_web_lg-3.8.0").mkdir()
    assert SPACY_LARGE.path() == package / "en_core_web_lg-3.8.0"


def test_corpora_are_read_from_the_users_nltk_folder_zipped_or_not(tmp_path, monkeypatch):
    folder = tmp_path / "nltk" / "corpora"
    (folder / "brown").mkdir(parents=True)
    (folder / "webtext").mkdir()
    (folder / "brown" / "ca01").write_text(
        "\n\n\t``/`` Stop/vb ''/'' ,/, she/pps said/vbd ./.\n\tWhy/wrb ?/. ?/.\n\n\n\t1/2/cd\n"
    )
    (folder / "brown" / "README").write_text("not/text")
    (folder / "webtext" / "talk.txt").write_text("Guy #1: It broke. Fix it\r\n\r\nNice wine\n")
    with zipfile.ZipFile(folder / "reuters.zip", "w") as zipped:
        zipped.writestr("reuters/training/1", "ACME &lt;A> UP\n  Acme rose\n  today. It fell.\n")
        zipped.writestr("reuters/test/2", "HEADLINE ONLY\n")
    monkeypatch.setenv("NLTK_DATA", str(folder.parent))

    assert corpora.brown_documents() == ['"Stop", she said. Why?', "1/2"]
    assert corpora.brown_sentences() == ['"Stop", she said.', "Why?", "1/2"]
    assert corpora.web_text_sentences() == ["It broke.", "Fix it", "Nice wine"]
    assert corpora.reuters_documents() == ["ACME <A> UP Acme rose today. It fell.", "HEADLINE ONLY"]
    assert corpora.reuters_sentences() == ["Acme rose today.", "It fell."]
    assert not nltk_data.NLTK_DATA.folder.exists()
