import os
import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

from samesense.atomic import atomic_file, atomic_folder

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")

WRITER = """
import os
import sys
from pathlib import Path
from samesense.atomic import atomic_file, atomic_folder

def wait(*_):
    print("waiting", flush=True)
    sys.stdin.read()

target, moment = Path(sys.argv[1]), sys.argv[2]
if moment == "filling a folder":
    with atomic_folder(target) as folder:
        (folder / "half").touch()
        wait()
else:
    os.fsync = wait
    with atomic_file(target) as stream:
        stream.write(bytes(100_000))
        stream.flush()
        if moment == "writing":
            wait()
"""


@contextmanager
def writer(target, moment):
    """A process that has got to that moment of its write, and is killed at the block's end."""
    command = [sys.executable, "-c", WRITER, target, moment]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().strip() == b"waiting"
            yield
        finally:
            process.kill()
            process.wait()


@pytest.fixture
def target(tmp_path):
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


@posix_only
def test_a_new_file_and_folder_have_the_usual_modes(tmp_path):
    (tmp_path / "plain file").touch()
    (tmp_path / "plain folder").mkdir()
    with atomic_file(tmp_path / "file"), atomic_folder(tmp_path / "folder"):
        pass
    for name in ("file", "folder"):
        assert (tmp_path / name).stat().st_mode == (tmp_path / f"plain {name}").stat().st_mode


def test_a_kill_while_writing_leaves_only_the_old_file(target):
    with writer(target, "writing"):
        pass
    assert (list(target.parent.iterdir()), target.read_bytes()) == ([target], b"old")


def test_what_kills_leave_at_the_last_moment_does_not_pile_up(target):
    for _ in range(2):
        with writer(target, "finishing"):
            pass
        assert (len(list(target.parent.iterdir())), target.read_bytes()) == (2, b"old")
    with atomic_file(target) as stream:
        stream.write(b"new")
    assert (list(target.parent.iterdir()), target.read_bytes()) == ([target], b"new")


def test_a_killed_runs_folder_is_removed_and_a_living_ones_is_not(tmp_path):
    target = tmp_path / "out[1]"
    with writer(target, "filling a folder"):
        with atomic_folder(target) as folder:
            (folder / "first").touch()
        assert len(list(tmp_path.rglob("half"))) == 1
    assert list(target.iterdir()) == [target / "first"]
    with atomic_folder(target) as folder:
        (folder / "second").touch()
    assert sorted(tmp_path.rglob("*")) == [target, target / "second"]
