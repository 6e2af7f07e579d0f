import os
import shutil
import stat
import sys

import pytest

from samesense import atomic
from samesense.atomic import atomic_file, atomic_folder, scratch_folder

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and locks")


@pytest.fixture(params=["as the system allows", "without nameless files", "without links"])
def target(request, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    if request.param == "without nameless files":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    elif request.param == "without links":
        monkeypatch.setattr(os, "link", refuse)
    path = tmp_path / "out[1].csv"
    path.write_bytes(b"old")
    return path


@posix_only
def test_a_file_is_replaced_whole_with_its_mode(target):
    target.chmod(0o640)
    with atomic_file(target) as stream, stream:
        stream.write(b"new")
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o640)
    assert list(target.parent.iterdir()) == [target]


def test_a_failure_leaves_the_old_file_alone(target):
    with pytest.raises(KeyboardInterrupt), atomic_file(target) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert (list(target.parent.iterdir()), target.read_bytes()) == ([target], b"old")


def test_a_kill_would_leave_nothing_of_a_file(tmp_path):
    if not (probe := atomic._nameless_file(tmp_path)):
        pytest.skip(f"this file system on {sys.platform} has no nameless files")
    with probe, atomic_file(tmp_path / "out.csv") as stream:
        stream.write(bytes(100_000))
        assert not list(tmp_path.iterdir())


@posix_only
def test_a_killed_runs_folder_is_removed_and_a_living_ones_is_not(tmp_path):
    target = tmp_path / "out[1]"
    with scratch_folder(target) as living:
        (living / "work").touch()
        abandoned = shutil.copytree(living, atomic._beside(target, "partial"))
        with atomic_folder(target):
            assert not abandoned.exists()
        assert (living / "work").exists()
    assert list(tmp_path.iterdir()) == [target]
