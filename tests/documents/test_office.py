import io
import zipfile

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, NameObject, read_object
from PySide6.QtGui import QFontDatabase, QPdfWriter, QTextDocument, QTextDocumentWriter

from tests.documents.importing import imported, prose_of

PROSE = "The café opens at dawn.\nWe like it."
TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style")
)


def archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as zipped:
        for name, text in members.items():
            zipped.writestr(name, text)
    return data.getvalue()


def relations(**targets):
    rows = "".join(f'<Relationship Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{rows}</Relationships>"


def docx(body, styles="", notes="", namespace=TRANSITIONAL, main="document.xml"):
    def part(content):
        return f'<w:part xmlns:w="{namespace}">{content}</w:part>'

    return archive(
        {
            "_rels/.rels": relations(officeDocument=f"/word/{main}"),
            f"word/_rels/{main}.rels": relations(styles="styles.xml", footnotes="notes.xml"),
            f"word/{main}": part(body),
            "word/styles.xml": part(styles),
            "word/notes.xml": part(notes),
        }
    )


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


@pytest.mark.parametrize("options", [{}, {"namespace": STRICT}, {"main": "document2.xml"}])
def test_docx(tmp_path, options):
    body = f"""<w:p><w:r><w:t>The ca</w:t></w:r><w:r><w:t>fé opens</w:t>
    <w:txbxContent>{paragraph("We like it.")}</w:txbxContent><w:tab/><w:t>at dawn.</w:t></w:r>
    <w:del><w:r><w:delText>struck out</w:delText></w:r></w:del>
    <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r></w:p>
    {paragraph("print(code)", "SourceCode")}"""
    data = docx(body, notes=paragraph("A note."), **options)
    assert prose_of(tmp_path / "a.docx", data) == f"{PROSE}\nA note.".replace(" at", "\tat")


def test_docx_styles_go_by_their_whole_names_and_their_parents(tmp_path):
    styles = {
        "Zitat": ("Quote", ""),
        "a5": ("Epigraph", "Zitat"),
        "HumanResourcesBody": ("Human Resources Body", ""),
        "DressCode": ("Dress Code", ""),
    }
    sheet = "".join(
        f'<w:style w:styleId="{key}"><w:name w:val="{name}"/><w:basedOn w:val="{base}"/></w:style>'
        for key, (name, base) in styles.items()
    )
    data = docx("".join(paragraph(name, key) for key, (name, _) in styles.items()), sheet)
    assert prose_of(tmp_path / "a.docx", data) == "Human Resources Body\nDress Code"


def test_odt_styles_notes_and_comments(tmp_path):
    content = f"""<office:content {ODF}>
    <style:style style:name="P1" style:parent-style-name="Mine"/>
    <text:p>The café<text:note><text:note-citation>1</text:note-citation><text:note-body>
    <text:p>We like it.</text:p></text:note-body></text:note> opens<text:s/>at
    <office:annotation><text:p>A reader's.</text:p></office:annotation>dawn.</text:p>
    <text:p text:style-name="P1">Someone else.</text:p></office:content>"""
    styles = f"""<office:styles {ODF}>
    <style:style style:name="Mine" style:parent-style-name="Quotations"/></office:styles>"""
    data = archive({"content.xml": content, "styles.xml": styles})
    assert prose_of(tmp_path / "a.odt", data) == PROSE


@pytest.mark.parametrize(
    ("body", "prose"),
    [
        (r"The {\b caf\'e9} opens at dawn.\par We like it.", PROSE),
        (r"Kept {\deleted gone \u233?\par }and \v hidden \v0 shown.", "Kept\nand shown."),
        (r"Well done \u-10179?\u-9139? all.", "Well done 👍 all."),
        (r"\pard\s15 Theirs.\par \pard Mine.", "Mine."),
        (r"The caf\'e9{\*\footnote We like it.} opens at dawn.", PROSE),
        (r'{\field{\*\fldinst{HYPERLINK "http://x.example"}}{\fldrslt Our page}}.', "Our page."),
        (r"a|b\cell c{\pict\bin2 }{}", "a|b\nc"),
        ("{\\f1 \xcf\xf0\xe8\xe2\xe5\xf2}", "Привет"),
    ],
)
def test_rtf(tmp_path, body, prose):
    head = (
        r"{\rtf1\ansi{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}}{\stylesheet{\s15\i Quote;}}"
    )
    assert prose_of(tmp_path / "a.rtf", f"{head}{body}}}", "latin-1") == prose


def test_code_inside_a_sentence_leaves_a_stand_in(tmp_path):
    run = '<w:r><w:rPr><w:rStyle w:val="VerbatimChar"/></w:rPr><w:t>ls</w:t></w:r>'
    span = '<text:span text:style-name="Source_20_Text">ls</text:span>'
    files = {
        "a.docx": docx(f"<w:p><w:r><w:t>Run </w:t></w:r>{run}<w:r><w:t> now.</w:t></w:r></w:p>"),
        "a.odt": archive({"content.xml": f"<text:p {ODF}>Run {span} now.</text:p>"}),
        "a.rtf": r"{\rtf1{\stylesheet{\*\cs15\i Source Text;}}Run {\cs15 l\'e9s} now.}",
    }
    for name, content in files.items():
        assert prose_of(tmp_path / name, content) == "Run x0 now."


def test_odt_from_qt(tmp_path, qapp):
    assert QTextDocumentWriter(str(tmp_path / "a.odt"), b"odf").write(QTextDocument(PROSE))
    assert prose_of(tmp_path / "a.odt") == PROSE


@pytest.mark.qt_log_ignore("Cannot find font directory", extend=True)
def test_pdf_from_qt(tmp_path, qapp):
    if not QFontDatabase.families():
        pytest.skip("Qt has no font to print with")
    QTextDocument(PROSE).print_(QPdfWriter(str(tmp_path / "a.pdf")))
    assert prose_of(tmp_path / "a.pdf").startswith(PROSE)  # then the page number


@pytest.mark.parametrize("algorithm", ["AES-128", "AES-256"])
def test_an_encrypted_pdf_is_read_if_it_needs_no_password(tmp_path, algorithm):
    for name, password in (("open.pdf", ""), ("locked.pdf", "secret")):
        writer = PdfWriter()
        page, content = writer.add_blank_page(200, 200), ContentStream(None, writer)
        content.set_data(b"BT /F1 12 Tf 10 100 Td (We like it.) Tj ET")
        page.replace_contents(content)
        font = b"<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>  "
        page[NameObject("/Resources")] = read_object(io.BytesIO(font), writer)
        writer.encrypt(password, "owner", algorithm=algorithm)
        writer.write(tmp_path / name)
    assert prose_of(tmp_path / "open.pdf") == "We like it."
    assert "needs a password" in imported(tmp_path / "locked.pdf")[1].skipped[0]
