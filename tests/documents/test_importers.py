import pytest

from nplm_keyboard.documents.importers.corpus import import_corpus
from nplm_keyboard.system.errors import ProfileError
from tests.documents.importing import Sources, imported, prose_of

PROSE = "The café opens at dawn.\nWe like it."


def write_files(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Good.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("A.TXT", "\r\nThe ca\xadfé opens at dawn.\r\n\r\nWe like it.\r\n"),
        (
            "a.md",
            "---\ntitle: x\n---\nThe **café** `code` opens\nat [dawn](http://x.example).\n\n"
            "```\ncode\n```\n\n> someone else\n\n- We like it.",
        ),
        (
            "a.html",
            "<head><title>x</title><style>p {}</style></head><nav>Home</nav><p>The <b>ca</b>fé\n"
            "opens at&nbsp;dawn.<script>x()</script></p><!-- x --><pre>code</pre><li>We like it.",
        ),
    ],
)
def test_text_and_markup(tmp_path, name, content, encoding):
    assert prose_of(tmp_path / name, content, encoding) == PROSE


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<form><p>The ca&shy;fé opens at dawn.<p>We like it.<button>Go</button></form>"),
        ("a.html", "The café opens at dawn.<pre>code</pre>We like it."),
        ("a.html", "The café opens at dawn.<blockquote>theirs</blockquote>We like it."),
        ("a.md", "---\nThe café opens at dawn.\n\n---\nWe like it."),
        ("a.md", "\tThe café opens at dawn.\n\n\tWe like it.\n\n***\n\n    print(code)"),
        ("a.md", "The ==café== opens at [[Dawn|dawn]].[^1]\n\n[^1]: We like it."),
        ("a.txt", "The cafe\u0301 opens at da\xad\nwn.\nWe li\u200bke it."),
    ],
)
def test_prose_is_neither_dropped_nor_run_together(tmp_path, name, content):
    assert prose_of(tmp_path / name, content) == PROSE


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-1251", "cp1251", "Да"),
        ("ISO-8859-5", "iso8859-5", "Спасибо"),
        ("iso-8859-16", "iso8859-16", "Mulțumesc"),
        ("utf-16", "utf-8", "Café"),
        ("utf-8", "utf-16", "Café"),
    ],
)
def test_a_pages_declared_encoding(tmp_path, label, codec, text):
    assert prose_of(tmp_path / "a.html", f'<meta charset="{label}"><p>{text}', codec) == text


def test_wrapped_lines_are_joined(tmp_path):
    text = "This line was wrapped by an editor because it\nran on.\nDear Ann\nThanks"
    assert prose_of(tmp_path / "a.txt", text).count("\n") == 2


def test_one_bad_file_does_not_stop_the_rest(tmp_path):
    for name in ("a.docx", "b.odt", "c.pdf", "d.rtf", "e.txt", "f.png", "g.mbox", "i.eml"):
        (tmp_path / name).write_bytes(b"\0\1\2secret" * 9)
    (tmp_path / "h.txt").write_text("\n\n")
    write_files(tmp_path, "z.txt")
    sources, report = imported(tmp_path, tmp_path / "missing.txt")
    assert sources == {("z.txt", ""): ["Good."]}
    assert len(report.skipped) == 10
    assert all(str(tmp_path) in line and "secret" not in line for line in report.skipped)


def test_programs_folders_are_passed_over_unless_named(tmp_path):
    theirs = [".git/a.txt", "AppData/Local/b.txt", "Library/Caches/c.txt", "~$d.docx"]
    write_files(tmp_path, *theirs, "Documents/Library/mine.txt")
    sources, report = imported(tmp_path)
    assert (list(sources), report.skipped) == ([("mine.txt", "")], [])
    assert list(imported(tmp_path / "AppData")[0]) == [("b.txt", "")]


@pytest.mark.parametrize("name", ["a.txt", "a.docx", "a.mbox", "a.eml", "Sent"])
def test_an_emptied_file_loses_its_text(tmp_path, name):
    (tmp_path / name).write_text("")
    sources = Sources({(name, ""): ["Learned before."]})
    report = import_corpus([tmp_path], sources)
    assert (sources, report.emptied, report.changed) == ({}, [tmp_path / name], True)
    assert "its text was removed" in report.learned_lines[0]


def test_a_failed_write_says_which_files_were_stored(tmp_path):
    def store(name, documents, sender):
        if name.endswith("b.txt"):
            raise ProfileError("The disk is full.")
        return 1

    write_files(tmp_path, "a.txt", "b.txt", "c.txt")
    report = import_corpus([tmp_path], store)
    assert report.learned == [(tmp_path / "a.txt", 1)]
    assert report.failure_lines == [
        "The disk is full.",
        f"Not stored: {tmp_path / 'b.txt'}",
        f"Not stored: {tmp_path / 'c.txt'}",
    ]


def test_cancelling_keeps_the_files_done_so_far(tmp_path):
    write_files(tmp_path, "a.txt", "b.txt", "c.txt")
    seen = []
    sources, report = imported(
        tmp_path, progress=lambda *at: seen.append(at), cancelled=lambda: len(seen) > 1
    )
    assert (list(sources), report.cancelled, seen) == ([("a.txt", "")], True, [(0, 3), (1, 3)])
