import errno
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nplm_keyboard.documents import recovery as recovery_module
from nplm_keyboard.documents.document import (
    MAX_LINE_CHARACTERS,
    MAX_LINES,
    AmbiguousEncodingError,
    Document,
    Encoding,
    UnencodableError,
    can_be_recent,
    open_document,
    save_document,
    with_text_suffix,
)
from nplm_keyboard.documents.recovery import Recovery
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.reading import MAX_DOCUMENT_BYTES

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "note.txt").write_bytes(b"old")
    return tmp_path / "note.txt"


def assert_intact(path):
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("text", "codec", "mark", "name"),
    [
        ("", "utf-8", "", "UTF-8"),
        ("Someone elsee wrote this.", "utf-8", "", "UTF-8"),
        ("£5 🎉", "utf-8", "", "UTF-8"),
        ("café", "utf-8", "\ufeff", "UTF-8 with BOM"),
        ("café\r\n", "utf-16-le", "\ufeff", "UTF-16 LE"),
        ("café\r\n", "utf-16-be", "\ufeff", "UTF-16 BE"),
        ("A longer line, without any mark.\r\n", "utf-16-le", "", "UTF-16 LE"),
        ("café", "cp1252", "", "Windows-1252"),
        ("It’s “fine” – €5", "cp1252", "", "Windows-1252"),
        ("我们用 Python 写", "gb18030", "", "GB18030"),
    ],
)
def test_each_encoding_is_read_and_written_back(path, text, codec, mark, name):
    data = (mark + text).encode(codec)
    path.write_bytes(data)
    document = open_document(path)
    assert (document.text, str(document.encoding)) == (text, name)
    save_document(path, document.text, document.encoding)
    assert path.read_bytes() == data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (b"text\0\0\0\0text" * 9, "binary"),
        (b"short\n" * 7 + b"x" * (MAX_LINE_CHARACTERS + 1) + b"\nshort", "a line of more than"),
        (b"\n" * (MAX_LINES + 1), "lines"),
    ],
    ids=["picture", "zeros", "long line", "many lines"],
)
def test_what_cannot_be_edited_is_refused(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(DocumentError, match=cause):
        open_document(path)


def test_lines_at_the_limit_open(path):
    path.write_bytes((b"x" * MAX_LINE_CHARACTERS + b"\r\n") * 3)
    assert open_document(path).text.count("\n") == 3


@pytest.mark.parametrize(
    "text",
    [
        "\x1b[31mred\x1b[0m \x1b[32mgreen\x1b[0m \x1b[1mbold\x1b[0m",
        "x" * 220_000,
        "%PDF-1.4 is how such files start.",
        "GIF89a too",
        "one page\fand the next",
        '<meta charset="windows-1251"> café',
    ],
    ids=["colours", "long line", "PDF", "GIF", "form feed", "declaration"],
)
def test_odd_text_opens_again_as_it_was_saved(path, text):
    save_document(path, text, Encoding())
    document = open_document(path)
    assert (document.text, document.encoding) == (text, Encoding())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")), st.integers(0, 1))
def test_any_text_opens_again_as_it_was_saved(path, text, marks):
    save_document(path, text, Encoding(marks=marks))
    assert open_document(path).text == text


@pytest.mark.parametrize("text", ["a\0b", "x" * (MAX_LINE_CHARACTERS + 1)], ids=["NUL", "long"])
def test_what_would_not_open_is_not_saved(path, text):
    with pytest.raises(DocumentError, match="Cannot save"):
        save_document(path, text, Encoding())
    assert_intact(path)


def test_what_would_be_misread_is_saved_only_by_choice(path):
    with pytest.raises(AmbiguousEncodingError, match="would be misread"):
        save_document(path, "Ã©", Encoding("cp1252"))
    assert_intact(path)
    save_document(path, "Ã©", replace(Encoding("cp1252"), chosen=True))
    assert open_document(path, "cp1252").encoding.chosen


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("mail1", "mail1.txt"),
        ("To Dr. Lee", "To Dr. Lee.txt"),
        ("Diary 3.3.2025", "Diary 3.3.2025.txt"),
        ("Letter to Dr.Jones", "Letter to Dr.Jones.txt"),
        ("letter to dr.jones", "letter to dr.jones.txt"),
        ("For J.Smith", "For J.Smith.txt"),
        ("Visit at 10.30am", "Visit at 10.30am.txt"),
        ("Letter to Dr.Txt", "Letter to Dr.Txt"),
        ("my list.csv", "my list.csv"),
        ("notes.md", "notes.md"),
        (".profile", ".profile"),
    ],
)
def test_a_name_without_a_suffix_gets_one(name, saved):
    assert with_text_suffix(Path(name)) == Path(saved)


def test_which_names_can_be_recent():
    names = ["会议\u3000记录.txt", "a\xa0b.txt", "a\udce9.txt"]
    assert [can_be_recent(Path(name)) for name in names] == [True, True, False]


def test_a_huge_file_is_refused_unread(path):
    os.truncate(path, MAX_DOCUMENT_BYTES)
    with pytest.raises(DocumentError, match="50 MB or more"):
        open_document(path)


@posix_only
def test_a_pipe_is_neither_read_nor_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(DocumentError, match="not an ordinary file"):
        open_document(tmp_path / "pipe")
    with pytest.raises(DocumentError, match="not an ordinary file"):
        save_document(tmp_path / "pipe", "new", Encoding())


@posix_only
def test_saving_keeps_permissions_and_links(path):
    path.chmod(0o640)
    os.utime(path, (0, 0))
    link = path.with_name("link.txt")
    link.symlink_to(path.name)
    save_document(link, "new", Encoding())
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o640)
    assert path.stat().st_mtime > 0


def test_a_read_only_file_is_left_alone(path):
    path.chmod(0o444)
    with pytest.raises(DocumentError, match="read-only"):
        save_document(path, "new", Encoding())
    assert_intact(path)


def test_text_that_does_not_fit_the_encoding(path):
    with pytest.raises(UnencodableError, match="Windows-1252 has no “🎉”"):
        save_document(path, "new 🎉", Encoding("cp1252"))
    assert_intact(path)


def test_a_missing_folder(tmp_path):
    with pytest.raises(DocumentError, match=r"(?i)no such file|cannot find"):
        save_document(tmp_path / "gone" / "note.txt", "new", Encoding())


@posix_only
def test_a_write_that_the_system_cuts_short(path):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(DocumentError, match="too large"):
            save_document(path, "new\n" * 100_000, Encoding())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_intact(path)


@pytest.mark.parametrize(
    ("call", "code", "cause"),
    [("fsync", errno.ENOSPC, "no space left"), ("replace", errno.EACCES, "permission denied")],
)
def test_a_full_disk_or_a_locked_file(path, monkeypatch, call, code, cause):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, call, fail)
    with pytest.raises(DocumentError, match=cause):
        save_document(path, "new", Encoding())
    assert_intact(path)


def test_recovery_leaves_a_running_editors_copies_alone(tmp_path):
    document = Document("draft\r\n\ud83c", Encoding("cp1252"), tmp_path / "a.txt", (1, 2))
    first, second, third = (Recovery(tmp_path / "recovery") for _ in range(3))
    first.keep("one", document)
    assert second.adopt(pytest.fail) == {}
    first.close()
    assert second.adopt(pytest.fail) == {"one": document}
    assert third.adopt(pytest.fail) == {}
    second.drop("one")
    second.close()
    assert list((tmp_path / "recovery").iterdir()) == []


def test_an_unreadable_recovery_copy_is_kept(tmp_path, notices):
    (tmp_path / "dead").mkdir()
    (tmp_path / "dead" / "one.unsaved").write_text("?\nmy words")
    assert Recovery(tmp_path).adopt(notices.append) == {}
    assert "my words" in (tmp_path / "one.unreadable.txt").read_text()
    assert "one.unreadable.txt" in notices[0]


def leave(root, text):
    dead = Recovery(root)
    dead.keep("one", Document(text))
    dead.close()


def test_an_earlier_copy_of_a_document_does_not_replace_a_later_one(tmp_path):
    leave(tmp_path, "Monday.")
    leave(tmp_path, "Tuesday.")
    for _ in range(2):
        recovery = Recovery(tmp_path)
        found = recovery.adopt(pytest.fail).values()
        recovery.close()
        assert sorted(document.text for document in found) == ["Monday.", "Tuesday."]


def test_recovering_needs_no_room_on_the_disk(tmp_path):
    leave(tmp_path, "Monday.")
    before = {*tmp_path.rglob("*")}
    recovery = Recovery(tmp_path)
    assert recovery.adopt(pytest.fail) == {"one": Document("Monday.")}
    recovery.close()
    assert {*tmp_path.rglob("*")} == before


def test_a_folder_that_another_editor_has_just_emptied_is_not_taken_over(tmp_path, monkeypatch):
    leave(tmp_path, "Monday.")
    (dead,) = tmp_path.iterdir()
    lock_of, late = recovery_module._lock_of, Recovery(tmp_path)

    def too_late(folder):
        shutil.rmtree(dead)
        return lock_of(folder)

    monkeypatch.setattr(recovery_module, "_lock_of", too_late)
    assert late.adopt(pytest.fail) == {}
    late.keep("two", Document("Tuesday."))
    late.close()
    assert not dead.exists()
