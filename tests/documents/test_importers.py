import pytest

from nplm_keyboard.documents.importers.corpus import import_corpus
from nplm_keyboard.system.errors import ProfileError
from tests.documents.importing import Sources, imported, prose_of
from tests.documents.mails import html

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
            "---\ntitle: x\n---\nThe **café** opens\nat [dawn](http://x.example).\n\n"
            "`code`\n\n```\ncode\n```\n\n> someone else\n\n- We like it.",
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


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "Copy `a` and `b` here."),
        ("a.md", "Copy ![a](a.png) and <kbd>b</kbd> here."),
        ("a.html", "Copy <code>a</code><tt>b</tt> and <math><mi>b</mi></math> here.<img>"),
        ("a.html", "Copy <button>a</button> and <img><img> here."),
    ],
)
def test_what_is_left_out_of_a_sentence_leaves_a_stand_in(tmp_path, name, content):
    assert prose_of(tmp_path / name, content) == "Copy x0 and x0 here."


@pytest.mark.parametrize(
    "tag", ["<title>", "<SCRIPT>", '<script src="a">', "<textarea>", "<nav>", "<pre>", "<table>"]
)
@pytest.mark.parametrize("before", ["It needs a ", ""])
def test_a_tag_that_markdown_mentions_swallows_nothing(tmp_path, before, tag):
    content = f"{before}{tag} tag.\n\nWe like it.\n\n`</title>`\n\n    <script>go()</script>"
    assert prose_of(tmp_path / "a.md", content) == f"{before}x0 tag.\nWe like it."


@pytest.mark.parametrize(
    ("content", "prose"),
    [
        ("Use <title> here.\n\nUse </title> there.", "Use x0 here.\nUse x0 there."),
        ("We <b>like it.", "We like it."),
        ("We <del>hate</del> like<br>it.", "We like\nit."),
        ("<script>\ngo\n\non\n</script>\n\nWe like it.", "We like it."),
        ("<blockquote> Theirs.\n\nMore.\n\n</blockquote>\n\nWe like it.", "We like it."),
        ("Write \\<title> here.", "Write <title> here."),
        ("See [my notes](<my notes.md>) now.\n\n[ref]: <my plan.md>", "See my notes now."),
        ("She said <blockquote>\nNo.\n\nNever.\n</blockquote>", "She said"),
        ("Mine.\n\n<pre>\ncd C:\\temp\\</pre>", "Mine."),
    ],
)
def test_html_in_markdown(tmp_path, content, prose):
    assert prose_of(tmp_path / "a.md", content) == prose


@pytest.mark.parametrize(
    "style",
    [
        "DISPLAY: none",
        "color:red;display :\n None !important",
        "visibility:hidden",
        "Visibility: collapse",
    ],
)
def test_text_that_a_style_hides(tmp_path, style):
    page = f'<p style="backface-visibility:hidden">We <b style="{style}">never</b> like it.'
    assert prose_of(tmp_path / "a.html", page) == "We like it."
    assert prose_of(tmp_path / "a.eml", html(page)) == "We like it."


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
