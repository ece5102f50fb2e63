import io
import re
from itertools import chain

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, NameObject, read_object
from PySide6.QtGui import QFontDatabase, QPdfWriter, QTextDocument

from nplm_keyboard.assistant import open_upkeep
from nplm_keyboard.profile.documents import joined as stored_text
from nplm_keyboard.profile.documents import read_document
from nplm_keyboard.text.secrets import secret_spans
from tests.documents.importing import prose_of
from tests.documents.mails import KIM, OWN, THEIRS, html, message, multipart
from tests.documents.test_office import ODF, archive, docx, paragraph

BEFORE, AFTER = "Here is what we have so far.", "We leave for the coast at noon."
LONG = (
    "It had been a long day at the office and nobody wanted to stay, so we went down to the river "
    "and sat on the wall until the light had gone from the water, talking about extraordinarily "
    "uncharacteristic circumstances in which somebody might conceivably have wanted to go back."
)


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


def markdown(*tables):
    ruled = (typed([rows[0], ["-"] * len(rows[0]), *rows[1:]], " | ") for rows in tables)
    return text("\n".join(joined("| {} |\n", one.splitlines()) for one in ruled))


def page(*tables):
    rows = (nested(one, "<tr>\n\t{}</tr>", "<td>{}</td>\n\t", "<p>{}</p>") for one in tables)
    return f"<p>{BEFORE}</p>{joined('<table>{}</table>', rows)}<p>{AFTER}</p>"


def word(*tables):
    rows = (nested(one, "<w:tr>{}</w:tr>", "<w:tc>{}</w:tc>", paragraph("{}")) for one in tables)
    return docx(paragraph(BEFORE) + joined("<w:tbl>{}</w:tbl>", rows) + paragraph(AFTER))


def writer(*tables):
    line = "<text:p>{}</text:p>"
    rows = (
        nested(one, "<table-row>{}</table-row>", "<table-cell>{}</table-cell>", line)
        for one in tables
    )
    body = line.format(BEFORE) + joined("<table>{}</table>", rows) + line.format(AFTER)
    return archive({"content.xml": f"<office:content {ODF}>{body}</office:content>"})


def rtf(*tables):
    parts = r"\trowd\cellx9 {}\trowd\row ", r"\pard\intbl {}\cell ", r"{}\par "
    table = r"\pard\par ".join(nested(rows, *parts) for rows in tables)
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
    "html.eml": lambda *tables: html(page(*tables)),
    "layout.eml": lambda rows: html(f"<table><tr><td></td><td>{page(rows)}</td></tr></table>"),
    "mixed.eml": beside_plain_text,
}
TYPED = {
    "a.txt": lambda *tables: text("\n\n".join(map(typed, tables))),
    "tabs.md": lambda rows: text(typed(rows)),
    "plain.eml": lambda rows: message(text(typed(rows))),
    "pre.eml": lambda rows: html(f"<pre>{text(typed(rows))}</pre>"),
    "span.html": lambda rows: text(typed(rows, "<span>\t</span>")).replace("\n", "<br>"),
    "tabs.docx": lambda rows: docx(
        joined(paragraph("{}"), text(typed(rows, "</w:t><w:tab/><w:t>")).splitlines())
    ),
}


def stored_lines(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    upkeep = open_upkeep()
    assert upkeep.learn_files(path).skipped == []
    document = upkeep.profile.database.read(lambda connection: read_document(connection, 1))
    return stored_text(document.values()).strip().splitlines()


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
    lines = stored_lines(tmp_path / name, TABLES[name](rows))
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
    assert prose_of(tmp_path / "a.eml", html(body)).splitlines() == ["Acme", "Hi Kim,", OWN]


def test_a_dash_in_a_cell_starts_no_signature(tmp_path):
    assert prose_of(tmp_path / "a.eml", html(page([["--", "Leeds"]]))).endswith(AFTER)


@pytest.mark.parametrize("name", TABLES | TYPED)
@pytest.mark.parametrize(
    "row",
    [
        ["Login", "Marigold", "Done"],
        ["Marigold", "Login", "Done"],
        ["Password", "Marigold", "Done"],
        ["Marigold", "Reset the password", "Done"],
        ["Marigold", "Change the password for the shop", "It is done."],
    ],
    ids=" ".join,
)
def test_a_cue_further_down_costs_only_its_row(tmp_path, name, row):
    first = [["Page", "Owner", "State"], ["Home", "Ann", "Open"]]
    later = [["Search", "Bo", "Waits for a new plan"], ["Help", "Kim", "Done"]]
    lines = stored_lines(tmp_path / name, (TABLES | TYPED)[name]([*first, row, *later]))
    assert " ".join(lines) == " ".join([BEFORE, *chain(*first, *later), AFTER])


@pytest.mark.parametrize("name", TABLES | TYPED)
@pytest.mark.parametrize(
    "top",
    [
        [["Site", "Owner", "Pin"]],
        [["Password", "Owner", "Site"]],
        [["Our own", "Kept by Ann", "May"], ["Site", "Owner", "Mot de passe"]],
        [["Town", "Day", "Plan"], ["Leeds", "Monday", "Rest"], ["Site", "Wifi password", "Owner"]],
    ],
    ids=["label", "first column", "below a title", "second part"],
)
def test_headings_anywhere_protect_the_rows_below(tmp_path, name, top):
    rows = [*top, *[["the library by the river", "Sunflower", "Sunflower"]] * 3]
    lines = stored_lines(tmp_path / name, (TABLES | TYPED)[name](rows))
    assert "Sunflower" not in str(lines)
    assert lines[-1] == AFTER


@pytest.mark.parametrize(
    "name", ["a.md", "a.html", "a.docx", "a.odt", "a.rtf", "html.eml", "a.txt"]
)
def test_a_table_straight_after_another_has_its_own_headings(tmp_path, name):
    plans = [["Town", "Day"], ["Leeds", "Monday"]]
    secrets = [["Key", "Network"], ["Sunflower", "at home"], ["Sunflower", "at work"]]
    assert "Sunflower" not in str(
        stored_lines(tmp_path / name, (TABLES | TYPED)[name](plans, secrets))
    )


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("What is the password?", "Oh yes, Sunflower."),
        ("whats the password", "Sunflower"),
        ("the password is", "big red Sunflower field"),
        ("I changed the password.", "The new one is Sunflower."),
    ],
)
def test_an_answer_in_the_next_row_of_a_chat_is_left_out(tmp_path, asked, answer):
    rows = [["Bo", "Hello"], ["Ann", asked], ["Bo", answer], ["Ann", AFTER]]
    assert stored_lines(tmp_path / "a.txt", typed(rows)) == ["Bo Hello", f"Ann {AFTER}"]


def test_long_rows_with_commas_are_protected(tmp_path):
    table = "Site,User,Password\n" + "the library by the river in town,anna,Sunflower\n" * 3
    assert stored_lines(tmp_path / "a.txt", text(table)) == [BEFORE, AFTER]


@pytest.fixture
def printed(tmp_path, qapp):
    """What is stored of a page that is printed to PDF."""
    if not QFontDatabase.families():
        pytest.skip("Qt has no font to print with")

    def print_and_learn(source):
        document = QTextDocument()
        document.setHtml(source.replace("<table>", '<table cellpadding="8" width="100%">'))
        document.print_(QPdfWriter(str(tmp_path / "a.pdf")))
        return stored_lines(tmp_path / "a.pdf", (tmp_path / "a.pdf").read_bytes())

    return print_and_learn


@pytest.mark.qt_log_ignore("Cannot find font directory", extend=True)
@pytest.mark.parametrize("user", ["User", "User<br>name"])
def test_a_column_of_secrets_in_a_pdf(printed, user):
    rows = [
        ["Site", user, "Password", "Notes"],
        ["My bank", "anna", "Marigold", "We opened it in May."],
        ["the library<br>by the river", "anna", "Marigold", "It is shared.<br>All of us use it."],
        ["", "", "Marigold", ""],
        *[["Club", "anna", "Marigold", "It closes in June."]] * 40,
    ]
    lines = printed(page(rows).replace(AFTER, LONG))
    assert "Marigold" not in str(lines)
    assert lines[0] == BEFORE
    assert LONG in lines


@pytest.mark.qt_log_ignore("Cannot find font directory", extend=True)
def test_other_tables_and_justified_prose_in_a_pdf_are_kept(printed):
    rows = [["Page", "Owner"], ["Login", "Ann"], ["Search", "Bo"]]
    lines = printed(f'<p align="justify">{LONG}</p>{page(rows)}')
    assert lines[:5] == [LONG, BEFORE, "Page", "Owner", "Search"]
    assert lines[5].startswith("Bo")


@pytest.mark.qt_log_ignore("Cannot find font directory", extend=True)
def test_a_tab_for_a_space_makes_no_table_in_a_pdf(printed):
    lines = printed(f"<p>Note: the password is Marigold, for now.<p>{BEFORE} {AFTER}")
    assert lines[0] == f"{BEFORE} {AFTER}"


@pytest.mark.parametrize("name", TABLES | TYPED)
@pytest.mark.parametrize(
    "top",
    [
        [["Site", "Login name"]],
        [["Our accounts", "May"], ["Site", "PIN"]],
        [["Our accounts", "May"], ["Site", "Online banking password"]],
        [["Thing", "Value"], ["Town", "Leeds"], ["Passwords", ""]],
    ],
    ids=["label first", "label below a title", "long name below a title", "section"],
)
def test_what_may_be_headings_protects_short_rows(tmp_path, name, top):
    rows = [*top, *[["Bank", "Sunflower"]] * 3]
    assert "Sunflower" not in str(stored_lines(tmp_path / name, (TABLES | TYPED)[name](rows)))


def test_what_may_be_headings_costs_no_row_of_prose(tmp_path):
    rows = [["Key findings", "Owner"], ["Sales rose in spring", "Ann"], ["Costs fell", "Bo"]]
    assert stored_lines(tmp_path / "a.md", markdown(rows)) == [BEFORE, *chain(*rows[1:]), AFTER]


@pytest.mark.parametrize("name", ["a.docx", "a.txt"])
@pytest.mark.parametrize(
    "top",
    [
        "Our accounts|May;Password|Site",
        "Our accounts|May;Name of the site or app|Password",
        "Our accounts|May;Site|Password (change every three months)",
        "Owner|Ann;Updated|May;Card|PIN",
        "Owner|Ann;Updated|May;Site|Current admin password",
        "Item|Detail;Bins|Tuesday;Passwords|see below",
        "Item|Detail;Bins|Tuesday;Recovery codes|Sunflower",
        "Site|What is the password?",
    ],
)
def test_short_rows_below_any_that_names_a_secret_are_left_out(tmp_path, name, top):
    rows = [*(row.split("|") for row in top.split(";")), *[["Bank of Leeds", "Sunflower"]] * 3]
    lines = stored_lines(tmp_path / name, (TABLES | TYPED)[name](rows))
    assert "Sunflower" not in str(lines)
    assert lines[-1] == AFTER


@pytest.mark.parametrize(
    "said",
    [
        ["PIN?", "Sunflower"],
        ["can you send me the password", "sure", "Sunflower"],
        ["here is the password", "big red Sunflower field"],
    ],
    ids=" ".join,
)
def test_a_chat_keeps_no_secret_that_was_announced(tmp_path, said):
    rows = [["Ann", one] for one in ("Hello", "Hi Bo", *said, AFTER)]
    lines = stored_lines(tmp_path / "a.txt", typed(rows))
    assert lines == ["Ann Hello", "Ann Hi Bo", f"Ann {AFTER}"]


def test_words_that_stand_evenly_apart_in_a_pdf_make_no_table(tmp_path):
    lines = [
        "All of us know that the",
        "password for our shared",
        "accounts has now become",
        "Marigold.",
    ]
    writer = PdfWriter()
    page, content = writer.add_blank_page(400, 200), ContentStream(None, writer)
    shown = joined("({}) Tj 0 -14 Td ", (line.replace(" ", "    ") for line in [BEFORE, *lines]))
    content.set_data(f"BT /F1 12 Tf 10 100 Td {shown}ET".encode())
    page.replace_contents(content)
    font = b"<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>  "
    page[NameObject("/Resources")] = read_object(io.BytesIO(font), writer)
    writer.write(tmp_path / "a.pdf")
    assert prose_of(tmp_path / "a.pdf") == f"{BEFORE}\n{' '.join(lines)}"


@pytest.mark.qt_log_ignore("Cannot find font directory", extend=True)
@pytest.mark.parametrize(
    ("above", "below"),
    [(["Site", "Password"], ["Club", "Marigold"]), (["Town", "Day"], ["Pin", "Card"])],
    ids=["same table", "new table"],
)
def test_a_line_across_the_columns_of_a_pdf_exposes_no_rows(printed, above, below):
    rows = [["the library by the river", "Marigold"]] * 3
    across = f'<tr><td colspan="2">{LONG[:80]}</td></tr>'
    source = page([above, ["Bank", "May"], ["ACROSS"], below, *rows])
    assert "Marigold" not in str(
        printed(re.sub(r"<tr>\s*<td><p>ACROSS.*?</tr>", across, source, flags=re.S))
    )


def test_a_long_row_does_not_end_what_a_label_in_the_headings_protects(tmp_path):
    rows = [["Site", "Login name", "Notes"], ["Club", "Sunflower", "We joined it last May."]]
    lines = stored_lines(tmp_path / "a.md", markdown([*rows, ["Bank", "Sunflower", "old"]]))
    assert lines == [BEFORE, AFTER]


def test_a_chat_keeps_no_secret_that_is_named_afterwards(tmp_path):
    said = ("Hello", "Sunflower", "that is the password.", AFTER)
    lines = stored_lines(tmp_path / "a.txt", typed([["Ann", one] for one in said]))
    assert lines == ["Ann Hello", f"Ann {AFTER}"]


@pytest.mark.parametrize("name", TABLES | TYPED)
def test_a_label_over_the_first_column_protects_long_rows(tmp_path, name):
    rows = [
        ["Login name", "Site", "Notes"],
        ["Sunflower", "Club", "We joined it last May."],
        ["Those of the old town", "None", "They have all been closed."],
        ["anna", "the library by the river", "Sunflower"],
    ]
    lines = stored_lines(tmp_path / name, (TABLES | TYPED)[name](rows))
    assert " ".join(lines) == " ".join([BEFORE, *rows[2], AFTER])
