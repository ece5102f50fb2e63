import json

import pytest
from typer.testing import CliRunner

from nplm_keyboard import Assistant
from nplm_keyboard.cli.commands import make_app

LETTER = "Dear Sam,\n\nIt is nesesery to go. Thanks alot.\n"


@pytest.fixture
def check(english, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Assistant, "open", lambda **_: english)
    return lambda *arguments, **options: CliRunner().invoke(
        make_app(), ["check", *arguments], **options
    )


def places(result):
    return [(one["line"], one["column"], one["text"]) for one in json.loads(result.stdout)]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_findings_are_printed_as_linters_print_them(check, tmp_path, encoding, line_end):
    (tmp_path / "letter.txt").write_text(LETTER, encoding=encoding, newline=line_end)
    result = check("letter.txt")
    first, second = result.stdout.splitlines()
    assert first.startswith("letter.txt:3:7: spelling: nesesery -> necessary")
    assert second.startswith("letter.txt:3:30: missing-space: alot -> a lot")
    assert result.exit_code == 1


def test_standard_input_as_json(check):
    one = json.loads(check("-", "--json", input=LETTER).stdout)[0]
    assert (one["file"], one["kind"], one["replacements"][0]) == ("-", "spelling", "necessary")
    assert LETTER[one["start"] : one["end"]] == "nesesery"


def test_right_text_passes_in_silence(check):
    result = check("-", input="All is well.")
    assert (result.exit_code, result.output) == (0, "")


@pytest.mark.parametrize(
    ("name", "source", "line", "column"),
    [
        ("a.md", "# Plan\n\n    nesesery = go()\n\nIt is **nesesery** to go.\n", 5, 9),
        ("a.html", '<pre>nesesery</pre>\n<p id="nesesery">It is\n<b>nesesery</b> to go.', 3, 4),
        ("a.rtf", r"{\rtf1 Dear Sam,\par It is nesesery to go.}", 2, 7),
        ("a.eml", "From: a@example.org\n\nIt is nesesery to go.\n\n> Teh end\n", 1, 7),
    ],
)
def test_only_prose_is_checked_and_placed(check, tmp_path, name, source, line, column):
    (tmp_path / name).write_text(source, encoding="utf-8")
    assert places(check(name, "--json")) == [(line, column, "nesesery")]


@pytest.mark.parametrize(
    "source",
    [
        "Copy `a` and `b` and `c` here.",
        "Every page needs a <title> tag.",
        "| Password | Owner |\n|-|-|\n| the same | same as before |",
    ],
)
def test_markup_neither_makes_nor_hides_a_finding(check, tmp_path, source):
    (tmp_path / "a.md").write_text(f"{source}\n\nIt is nesesery to go.", encoding="utf-8")
    assert places(check("a.md", "--json")) == [(source.count("\n") + 3, 7, "nesesery")]


def test_a_bad_file_is_named_and_stops_no_other(check, tmp_path):
    (tmp_path / "letter.txt").write_text(LETTER, encoding="utf-8")
    result = check("missing.txt", "letter.txt", "--json")
    assert (result.exit_code, len(places(result))) == (2, 2)
    assert "missing.txt" in result.stderr


def test_a_picture_in_a_folder_is_no_failure(check, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "note.txt").write_text("All is well.", encoding="utf-8")
    (tmp_path / "work" / "cat.png").write_bytes(b"\x89PNG")
    assert check("work").exit_code == 0
