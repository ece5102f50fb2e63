import csv
import sys
import zipfile
from itertools import permutations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nplm_keyboard.documents.word_lists import WordList, read_word_list, write_word_list
from nplm_keyboard.system.errors import DocumentError

WORDS = ["Velmora", "Håkansson", "i.e."]
SHORT = {"omw": "on my way", "sry": "Sorry, I am late"}
GBOARD = '# Gboard Dictionary version:1\nomw\ton my way\ten-US\n\tVelmora\t\nq\t"Hi" I said\t\n'


def read(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return read_word_list(path)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", "Velmora\nHåkansson\ni.e.", "utf-8"),
        ("a.txt", "# names\r\n\r\n Velmora \r\n- Ha\u030akansson\r\ni.e.\r\nVelmora", "utf-8-sig"),
        ("CUSTOM.DIC", "#LID 1033\r\nVelmora\r\nHåkansson\r\ni.e.\r\n", "utf-16"),
        ("a.dic", "3\nVelmora/SM\nHåkansson/a1\tpo:noun\ni.e.\n", "utf-8"),
        (".hunspell_en_GB", "Velmora/London\nHåkansson\ni.e.\n", "utf-8"),
        (".aspell.en.pws", "personal_ws-1.1 en 3 iso8859-1\nVelmora\nHåkansson\ni.e.\n", "latin-1"),
        (".aspell.en.pws", "personal_ws-1.1 en 3\nVelmora\nHåkansson\ni.e.\n", "utf-8"),
        ("a.dic", "OOoUserDict1\ntype: positive\n---\nVel=mora\nHåkansson\ni.e.\n", "utf-8"),
        ("a.csv", 'Word\n"Velmora"\nHåkansson\ni.e.\n', "utf-8"),
        ("a.csv", "Velmora,\nHåkansson,\n,\ni.e.,\n", "cp1252"),
    ],
)
def test_lists_of_words(tmp_path, name, text, encoding):
    assert read(tmp_path / name, text, encoding) == WordList(WORDS)


def test_marks_in_a_plain_list_are_part_of_its_words(tmp_path):
    words = ["and/or", "AC/DC", "Lee, Ann", "#launch", "B12", "New York"]
    assert read(tmp_path / "a.txt", "\n".join([*words, "*teh"])) == WordList(words, hidden=["teh"])


@pytest.mark.parametrize(
    "top", ["Names\n", "Friends\n\n", "Friends:\n", "Friends\n=======\n", "My own words\n"]
)
def test_a_title_above_a_list_is_named_and_left_out(tmp_path, top):
    expected = WordList(WORDS, problems=["Line 1 was taken for a title."])
    assert read(tmp_path / "a.txt", top + "\n".join(WORDS)) == expected


def test_a_list_with_gaps_has_no_title(tmp_path):
    assert read(tmp_path / "a.txt", "\n\n".join(WORDS)) == WordList(WORDS)


@pytest.mark.parametrize("order", [*permutations(range(3))])
@pytest.mark.parametrize("is_named", [False, True])
def test_gboards_columns_in_any_order(tmp_path, order, is_named):
    rows = [("omw", "on my way", "en-US"), ("", "Velmora", "en-US"), ("ty", "thanks", "")]
    rows[:0] = [("shortcut", "word", "language_tag")] * is_named
    top = "# Gboard Dictionary version:2\n" + "# Gboard Dictionary format:" * is_named
    text = top + "\n".join("\t".join(row[place] for place in order) for row in rows)
    expected = WordList(["Velmora"], {"omw": "on my way", "ty": "thanks"})
    assert read(tmp_path / "dictionary.txt", text) == expected


def test_gboard_with_words_alone(tmp_path):
    text = "# Gboard Dictionary version:1\n" + "".join(f"\t{word}\ten-US\n" for word in WORDS)
    assert read(tmp_path / "dictionary.txt", text) == WordList(WORDS)


def test_gboard_as_text_and_as_it_is_shared(tmp_path):
    expected = WordList(["Velmora"], {"omw": "on my way", "q": '"Hi" I said'})
    assert read(tmp_path / "dictionary.txt", GBOARD) == expected
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("dictionary.txt", GBOARD)
    assert read_word_list(tmp_path / "a.zip") == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'omw,on my way\nsry,"Sorry, I am late"'),
        ("a.csv", "omw;on my way\r\n;\r\nsry;Sorry, I am late\r\n"),
        ("a.csv", "sep=;\nKürzel;Text\nomw;on my way\nsry;Sorry, I am late"),
        ("a.csv", 'Mine,\n,\nABBREVIATION, Expansion\nomw, on my way\nsry, "Sorry, I am late"'),
        ("a.csv", 'Phrase,Note,Shortcut\non my way,old,omw\n"Sorry, I am late",,sry'),
        ("a.csv", ',omw,on my way,\n,sry,"Sorry, I am late",'),
        ("a.csv", 'on my way,omw\n"Sorry, I am late",sry'),
        ("a.csv", 'omw,on\xa0my way,from work\nsry,"Sorry, I am late",'),
        ("a.csv", '```csv\nomw,on my way\nsry,"Sorry, I am late"\n```\n'),
        ("a.txt", "# Gboard Dictionary version:1;;\nomw;on my way;en-US\nsry;Sorry, I am late;"),
        ("a.txt", "omw\ton my way\nsry\tSorry, I am late"),
        ("a.txt", 'omw,on my way\nsry,"Sorry, I am late"'),
        ("a.prepl", "personal_repl-1.1 en 0\nomw on my way\nsry Sorry, I am late"),
    ],
)
def test_tables_of_abbreviations(tmp_path, name, text):
    assert read(tmp_path / name, text) == WordList([], SHORT)


def test_a_bad_line_is_named_and_stops_no_other(tmp_path):
    text = 'omw,on my way\naddr,12 Elm Road, Leeds\nomw,oh my word\nq,"open\nty,thank you'
    found = read(tmp_path / "a.csv", text)
    assert found.abbreviations == {"omw": "on my way", "ty": "thank you"}
    assert [problem[:6] for problem in found.problems] == ["Line 2", "Line 3", "Line 4"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("My short forms\nomw,on my way", "Line 1 was taken for a title."),
        ("Shortcut,Phrase\nomw,on my way\nty,", "Line 3 has no expansion for “ty”."),
    ],
)
def test_a_lone_cell_that_may_be_no_word_is_named(tmp_path, text, problem):
    assert read(tmp_path / "a.csv", text) == WordList([], {"omw": "on my way"}, [], [problem])


@pytest.mark.parametrize(("first", "second"), [("US", "us"), ("é", "É"), ("o'c", "O’C")])
def test_spellings_that_are_stored_as_one_have_one_meaning(tmp_path, first, second):
    found = read(tmp_path / "a.csv", f"{first},my text\n{second},my text\n{second},other text")
    problem = f"Line 3 gives “{second}” a second meaning. The first was kept."
    assert found == WordList([], {first: "my text"}, [], [problem])


def test_a_workbook_is_refused_with_the_remedy(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(DocumentError, match="as CSV"):
        read_word_list(tmp_path / "a.xlsx")


def test_an_export_stays_text_in_a_spreadsheet(tmp_path):
    risky = ["=1+1", "+44 20", "-x", "@sam", "007", "1/2", "1E5", "MARCH1", "TRUE", "'=1"]
    write_word_list(tmp_path / "a.csv", WordList([*risky, "B12", "'tis"], {"sum": "=A1"}))
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    guarded = [f"'{text}" for text in risky]
    assert cells == ["word", "expansion", *guarded, "B12", "'tis", "sum", "'=A1"]


def test_an_export_is_private_and_replaces_a_file_only_when_told(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(DocumentError, match="exists already"):
        write_word_list(path, WordList(WORDS))
    write_word_list(path, WordList(WORDS), overwrite=True)
    assert path.read_text("utf-8").splitlines() == WORDS
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600


PIECES = st.sampled_from([*"aZé好 \xa01,;|\t\n\"'=@#*/-", "word", "sep=", "# Gboard", "text"])
CELLS = st.lists(PIECES, max_size=5).map("".join).map(str.strip).filter(bool)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(
    st.lists(CELLS, unique=True, max_size=4),
    st.dictionaries(CELLS, CELLS, max_size=3),
    st.sampled_from([".csv", ".tsv", ".txt", ".dic"]),
)
def test_an_export_imports_unchanged(tmp_path, words, abbreviations, suffix):
    write_word_list(tmp_path / f"a{suffix}", WordList(words, abbreviations), overwrite=True)
    assert read_word_list(tmp_path / f"a{suffix}") == WordList(words, abbreviations)
