import pytest

from nplm_keyboard.text.secrets import secret_spans
from tests.documents.importing import prose_of
from tests.documents.mails import KIM, OWN, THEIRS, html, message, multipart
from tests.documents.test_office import ODF, archive, docx, paragraph

BEFORE, AFTER = "Here is what we have so far.", "We leave for the coast at noon."


def joined(template, parts):
    return "".join(map(template.format, parts))


def nested(rows, row, cell, line):
    cells = (joined(cell, (joined(line, text.splitlines()) for text in one)) for one in rows)
    return joined(row, cells)


def typed(rows, separator="\t"):
    lines = (separator.join(cell.replace("\n", " ") or "-" for cell in row) for row in rows)
    return "\n".join(lines)


def text(table):
    return f"{BEFORE}\n\n{table}\n\n{AFTER}"


def markdown(rows):
    lines = typed([rows[0], ["-"] * len(rows[0]), *rows[1:]], " | ").splitlines()
    return text(joined("| {} |\n", lines))


def page(rows):
    table = nested(rows, "<tr>\n\t{}</tr>", "<td>{}</td>\n\t", "<p>{}</p>")
    return f"<p>{BEFORE}</p><table>{table}</table><p>{AFTER}</p>"


def word(rows):
    table = nested(rows, "<w:tr>{}</w:tr>", "<w:tc>{}</w:tc>", paragraph("{}"))
    return docx(f"{paragraph(BEFORE)}<w:tbl>{table}</w:tbl>{paragraph(AFTER)}")


def writer(rows):
    line = "<text:p>{}</text:p>"
    table = nested(rows, "<table-row>{}</table-row>", "<table-cell>{}</table-cell>", line)
    body = f"{line.format(BEFORE)}<table>{table}</table>{line.format(AFTER)}"
    return archive({"content.xml": f"<office:content {ODF}>{body}</office:content>"})


def rtf(rows):
    table = nested(rows, r"\trowd\cellx9 {}\trowd\row ", r"\pard\intbl {}\cell ", r"{}\par ")
    return rf"{{\rtf1 {BEFORE}\par {table}\pard {AFTER}}}"


def beside_plain_text(rows):
    parts = ["Content-Type: text/plain\n\n>", f"Content-Type: text/html\n\n{page(rows)}"]
    return multipart("mixed", *parts)


TABLES = {
    "a.md": markdown,
    "a.html": page,
    "a.docx": word,
    "a.odt": writer,
    "a.rtf": rtf,
    "html.eml": lambda rows: html(page(rows)),
    "layout.eml": lambda rows: html(f"<table><tr><td></td><td>{page(rows)}</td></tr></table>"),
    "mixed.eml": beside_plain_text,
}
TYPED = {
    "a.txt": lambda rows: text(typed(rows)),
    "tabs.md": lambda rows: text(typed(rows)),
    "plain.eml": lambda rows: message(text(typed(rows))),
    "pre.eml": lambda rows: html(f"<pre>{text(typed(rows))}</pre>"),
    "span.html": lambda rows: text(typed(rows, "<span>\t</span>")).replace("\n", "<br>"),
    "tabs.docx": lambda rows: docx(
        joined(paragraph("{}"), text(typed(rows, "</w:t><w:tab/><w:t>")).splitlines())
    ),
}


def without_secrets(prose):
    for span in reversed(secret_spans(prose)):
        prose = prose[: span.start] + prose[span.stop :]
    return prose.split()


@pytest.mark.parametrize("name", TABLES | TYPED)
@pytest.mark.parametrize(
    "rows",
    [
        [["Wifi", "sunflower meadow"]],
        [
            ["Site", "User", "Password", "Notes"],
            ["My bank", "anna", "Sunflower", "We opened it in May.\nIt is for the rent."],
            ["", "", "", ""],
            ["Those that we have in the old town", "", "", ""],
            ["the library by the river", "anna", "Marigold", "shared with all of the family"],
            ["the club", "anna", "Bluebell", "It closes in June."],
            ["", "", "the red poppy by the gate", ""],
        ],
    ],
    ids=["label", "column"],
)
def test_a_table_of_secrets_is_recognised(tmp_path, name, rows):
    prose = prose_of(tmp_path / name, (TABLES | TYPED)[name](rows))
    awaits_line = len(rows) == 1  # a label takes the next line too, as it does in typed text
    assert without_secrets(prose) == (BEFORE if awaits_line else f"{BEFORE} {AFTER}").split()


@pytest.mark.parametrize("name", TABLES)
def test_each_cell_of_another_table_is_a_paragraph(tmp_path, name):
    rows = [["Town", "Plan"], ["By the sea"], ["Leeds", "We stay two nights."]]
    lines = prose_of(tmp_path / name, TABLES[name](rows)).splitlines()
    assert lines == [BEFORE, *(cell for row in rows for cell in row), AFTER]


def test_long_rows_with_commas_are_not_joined(tmp_path):
    table = "the library by the river in the old town,anna,Marigold\nthe club,anna,Bluebell"
    assert prose_of(tmp_path / "a.txt", table) == table


def test_wrapped_speech_is_no_table(tmp_path):
    speech = '"We shall go by the early train," she said, and then he\nsaid "no," and sat down.'
    assert prose_of(tmp_path / "a.txt", speech) == speech.replace("\n", " ")


def test_a_reply_that_is_laid_out_in_columns(tmp_path):
    reply = f"<p>Hi Kim,<p>{OWN}<p>On 3 March 2025 10:12, {KIM} wrote:<p>{THEIRS}"
    body = f"<table><tr><td>Acme</td><td>{reply}</td></tr></table>"
    assert prose_of(tmp_path / "a.eml", html(body)) == f"Acme\nHi Kim,\n{OWN}"


def test_a_dash_in_a_cell_starts_no_signature(tmp_path):
    assert prose_of(tmp_path / "a.eml", html(page([["--", "Leeds"]]))).endswith(AFTER)
