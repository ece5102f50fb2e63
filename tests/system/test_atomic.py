import errno
import os
import subprocess
import sys
import threading

import pytest

from nplm_keyboard.system.atomic import (
    OWNER_ONLY,
    make_private_folder,
    remove_strays,
    write_atomically,
)

KILLED_WRITE = """import os, pathlib, sys
from nplm_keyboard.system.atomic import write_atomically
os.fsync = lambda _: os._exit(9)
write_atomically(pathlib.Path(sys.argv[1]), b"secret")
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "note.txt").write_bytes(b"old")
    return tmp_path / "note.txt"


def names(folder):
    return sorted(os.listdir(folder))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_a_private_file_does_not_inherit_a_public_mode(path):
    path.chmod(0o644)
    write_atomically(path, b"new", OWNER_ONLY)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("next_name", ["note.txt", "other.txt"])
def test_the_next_write_clears_what_a_killed_one_left(path, next_name):
    subprocess.run([sys.executable, "-c", KILLED_WRITE, path], check=False)
    assert (len(names(path.parent)), path.read_bytes()) == (2, b"old")
    write_atomically(path.with_name(next_name), b"new")
    assert names(path.parent) == sorted({"note.txt", next_name})


def test_other_programs_temporary_files_stay_except_in_our_own_folders(path):
    for name in (".note.txt.0123abcd.tmp", ".theirs.0123abcd.tmp"):
        path.with_name(name).write_bytes(b"text")
    write_atomically(path, b"new")
    assert names(path.parent) == [".theirs.0123abcd.tmp", "note.txt"]
    assert (remove_strays(path.parent), names(path.parent)) == (1, ["note.txt"])
    assert remove_strays(path.parent / "missing") == 0


def test_a_write_in_progress_is_no_stray(path, monkeypatch):
    removed = []
    monkeypatch.setattr(os, "fsync", lambda _: removed.append(remove_strays(path.parent)))
    write_atomically(path, b"new")
    assert (removed[0], path.read_bytes()) == (0, b"new")


@pytest.mark.parametrize("call", ["chmod", "utime", "fsync"])
def test_a_file_system_that_lacks_a_call(path, monkeypatch, call):
    def unsupported(*_, **__):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    path.parent.chmod(0o755)
    monkeypatch.setattr(os, call, unsupported)
    make_private_folder(path.parent)
    write_atomically(path, b"new")
    assert (names(path.parent), path.read_bytes()) == (["note.txt"], b"new")


def test_a_sharing_violation_is_waited_out(path, monkeypatch):
    held = PermissionError(errno.EACCES, "in use")
    held.winerror = 32
    failures, replace = [held, held], os.replace

    def replace_when_free(*paths):
        if failures:
            raise failures.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_when_free)
    write_atomically(path, b"new")
    assert (names(path.parent), path.read_bytes()) == (["note.txt"], b"new")


def test_a_file_that_another_program_holds_for_a_moment(path):
    with path.open("rb") as held:
        release = threading.Timer(0.2, held.close)
        release.start()
        write_atomically(path, b"new")
        release.join()
    assert path.read_bytes() == b"new"
