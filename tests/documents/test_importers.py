import zipfile
from pathlib import Path

import pytest
from PySide6.QtGui import QPdfWriter, QTextDocument, QTextDocumentWriter

from nplm_keyboard.documents.importers.corpus import import_corpus
from nplm_keyboard.documents.importers.report import SeveralSendersError

PROSE = "The café opens at dawn.\nWe like it."
WORD_XML = """<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:body><w:p><w:r><w:t>The ca</w:t></w:r><w:r><w:t>fé opens</w:t><w:tab/><w:t>at dawn.</w:t></w:r>
<w:del><w:r><w:delText>struck out</w:delText></w:r></w:del></w:p>
<w:p><w:pPr><w:pStyle w:val="SourceCode"/></w:pPr><w:r><w:t>print(code)</w:t></w:r></w:p>
<w:tbl><w:tr><w:tc><w:p><w:r><w:t>We like it.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
</w:body></w:document>"""


def imported(*paths, **options):
    texts = {}

    def store(name, documents, sender):
        if documents:
            texts[Path(name).name] = "\n".join(documents)
        return len(" ".join(documents).split())

    return texts, import_corpus(paths, store, **options)


def prose_of(path, content=None, encoding="utf-8"):
    if content is not None:
        path.write_bytes(content.encode(encoding))
    texts, report = imported(path)
    assert report.skipped == []
    return texts[path.name]


def message(sender, body, headers=""):
    return f"From: {sender}\nSubject: Hi\n{headers}\n{body}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("A.TXT", "\r\nThe café opens at dawn.\r\n\r\nWe like it.\r\n"),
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


def test_wrapped_lines_are_joined(tmp_path):
    text = "This line was wrapped by an editor because it\nran on.\nDear Ann\nThanks"
    assert prose_of(tmp_path / "a.txt", text).count("\n") == 2


def test_docx(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", WORD_XML)
    assert prose_of(tmp_path / "a.docx") == PROSE


def test_rtf(tmp_path):
    rtf = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}The {\b caf\'e9} opens at dawn.\par We like it.}"
    assert prose_of(tmp_path / "a.rtf", rtf) == PROSE


def test_odt_and_pdf(tmp_path, qapp):
    document = QTextDocument(PROSE)
    assert QTextDocumentWriter(str(tmp_path / "a.odt"), b"odf").write(document)
    document.print_(QPdfWriter(str(tmp_path / "a.pdf")))
    assert prose_of(tmp_path / "a.odt") == PROSE
    assert prose_of(tmp_path / "a.pdf").startswith(PROSE)  # then the page number


@pytest.mark.parametrize(
    "body",
    [
        "{}\n\nOn Mon, 2 Apr 2012, Bo <bo@x.example> wrote:\n> their words",
        "On Mon, 2 Apr 2012, Bo <bo@x.example> wrote:\n> their words\n\n{}",
        "{}\n\n-----Original Message-----\nFrom: Bo\nSent: Monday\nTo: Ann\n\ntheir words",
        "{}\n\nFrom: Bo <bo@x.example>\nSent: Monday\nTo: Ann\nSubject: Hi\n\ntheir words",
        "{}\n\n---------- Forwarded message ---------\nFrom: Bo\nDate: Monday\n\ntheir words",
        "{}\n\nBegin forwarded message:\n\ntheir words",
        "> their words\n{}\n-- \nAnn Lee\nChief of Staff",
        "{}\n\nSent from my iPhone",
    ],
)
def test_mail_without_quotes_or_signatures(tmp_path, body):
    assert prose_of(tmp_path / "a.eml", message("ann@x.example", body.format(PROSE))) == PROSE


def test_a_long_paragraph_above_a_long_quotation_survives(tmp_path):
    paragraph = "On and on it goes. " * 300 + "The end."
    body = paragraph + "\n" * 9000 + "On Monday, Bo wrote:\n" + "> theirs\n" * 9000
    assert prose_of(tmp_path / "a.eml", message("ann@x.example", body)) == paragraph


def test_html_mail_in_its_own_charset(tmp_path):
    body = "<p>The caf=E9 opens at dawn.<br>We like it.</p><blockquote>theirs</blockquote>"
    headers = (
        "Content-Type: text/html; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n"
    )
    assert prose_of(tmp_path / "a.eml", message("ann@x.example", body, headers)) == PROSE


def test_only_the_writers_own_mail_is_learned(tmp_path):
    messages = [message("Lee, Ann <Ann@x.example>", "Mine."), message("bo@x.example", "Theirs.")]
    (tmp_path / "a.mbox").write_text("\n".join(f"From x Mon Apr 2 2012\n{m}" for m in messages))
    (tmp_path / "b.eml").write_text(messages[1])
    with pytest.raises(SeveralSendersError, match=r"--from: bo@x.example \(2\), ann@x.example"):
        imported(tmp_path)
    texts, report = imported(tmp_path, senders=["ANN@x.example"])
    assert texts == {"a.mbox": "Mine."}
    assert "no mail from ann@x.example" in report.skipped[0]


def test_one_bad_file_does_not_stop_the_rest(tmp_path):
    for name in ("a.docx", "b.odt", "c.pdf", "d.rtf", "e.txt", "f.png", "g.mbox"):
        (tmp_path / name).write_bytes(b"\0\1\2secret" * 9)
    (tmp_path / "h.txt").write_text("\n\n")
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git" / "notes.txt").write_text("Not prose.")
    (tmp_path / "z.txt").write_text("Good.")
    texts, report = imported(tmp_path, tmp_path / "missing.txt")
    assert texts == {"z.txt": "Good."}
    assert len(report.skipped) == 9
    assert all(str(tmp_path) in line and "secret" not in line for line in report.skipped)


def test_cancelling_keeps_the_files_done_so_far(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("Good.")
    seen = []
    texts, report = imported(
        tmp_path, progress=lambda *at: seen.append(at), cancelled=lambda: len(seen) > 1
    )
    assert (list(texts), report.cancelled, seen) == (["a.txt"], True, [(0, 3), (1, 3)])
