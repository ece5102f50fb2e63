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


def test_names_of_columns_inside_a_plain_list_are_words(tmp_path):
    words = ["Velmora", "word, the", "Lee, Ann", "Term"]
    assert read(tmp_path / "a.txt", "\n".join(words)) == WordList(words)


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


PAIRS = 'omw,on my way\nsry,"Sorry, I am late"'


@pytest.fixture(params=[(",", "\n"), (";", "\r\n"), ("\t", "\n")], ids=repr)
def table(request, tmp_path):
    """Reads a table with commas, saved with one of the usual separators."""
    separator, line_end = request.param

    def save_and_read(text):
        with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=separator, lineterminator=line_end)
            writer.writerows(csv.reader(text.split("\n")))
        return read_word_list(tmp_path / "a.csv")

    return save_and_read


@pytest.mark.parametrize("title", ["", "My list,\n", "Abbreviations\n\n"])
@pytest.mark.parametrize(
    "headings",
    [
        "Kürzel,Bedeutung",
        "Raccourci,Expression",
        "atajo,frase",
        "Acronym,Definition",
        "SHORTCUT,CONTENT",
        "Abbreviation,Description",
        "Abbreviation,Stands for",
    ],
)
def test_headings_of_abbreviations(table, title, headings):
    assert table(f"{title}{headings}\n{PAIRS}") == WordList([], SHORT)


@pytest.mark.parametrize("title", ["", "My words,\n", "Words\n", "From the novel\n\n"])
@pytest.mark.parametrize(
    "headings", ["Word,Notes", "term,definition,page", "Wort,Bedeutung", "Word,"]
)
def test_a_column_beside_words_only_explains_them(table, title, headings):
    rows = "".join(f"\n{word},my note" for word in WORDS)
    assert table(title + headings + rows) == WordList(WORDS)


@pytest.mark.parametrize(
    "headings", ["Shortcut,What I mean", "Skrót,Pełna forma", "Lyhenne,Teksti", "Typed,Text"]
)
def test_unknown_headings_are_named_and_left_out(table, headings):
    expected = WordList([], SHORT, [], ["Line 1 was taken for headings."])
    assert table(f"{headings}\n{PAIRS}") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Email\nAnna Kowalczyk,anna@example.org", "headings in line 1"),
        ("Friends\nfirst name,last name\nAnna,Kowalczyk", "headings in line 2"),
        ("Abbreviation,English,German\nomw,on my way,unterwegs", "headings in line 1"),
        ("Name,Email,Firm\nAnna,anna@example.org,Acme", "headings in line 1"),
        ("Name,Description\nVelmora,a town", "headings in line 1"),
        ("Abbreviation,Count\nomw,12", "headings in line 1"),
        ("Abbreviation\nomw\nbrb", "headings in line 1"),
        ("Velmora,120\nTarnowick,33", "numbers"),
        ('słowo,liczba\nNew York,"1,200"\nTarnowick,0.5', "numbers"),
        ("1,omw,on my way\n2,ty,thank you", "numbers"),
    ],
)
def test_a_table_with_unclear_columns_is_refused_with_the_remedy(table, text, cause):
    found = table(text)
    (problem,) = found.problems
    assert (found.words, found.abbreviations) == ([], {})
    assert cause in problem
    assert "“Word”" in problem


def test_an_address_is_not_made_the_abbreviation_of_a_name(table):
    assert "anna@example.org" not in table("Anna Kowalczyk,anna@example.org").abbreviations


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"omw,on my way\nname,Anna Kowalczyk\n{row}\nttyl,talk to you later"
            for row in ["short,long", "key,text", "abbr,word", "TEXT,KEY", "word,my word"]
        ),
        *(
            f"{row}\nomw,on my way"
            for row in ["name,Anna Lee", "wd,word", "sc,shortcut", "Txt,Text", "Thx,Thanks", "n,12"]
        ),
        "tel,5551234567\nfax,020 7946 0000",
    ],
)
def test_entries_that_resemble_headings_or_counts_are_imported(table, text):
    assert table(text) == WordList([], dict(line.split(",") for line in text.split("\n")))


@pytest.mark.parametrize(
    ("top", "lines"),
    [
        ("brb,be right back\nty,thank you\nShortcut,Phrase", [1, 2, 3]),
        ("Author,Anna\n\nkey,text", [1, 3]),
        ("Exported,2024-01-05\nkey,text", [1]),
        ("My list\nVelmora\nShortcut,Phrase", [2]),
        ("Abbreviations,", [1]),
        ("Words,", [1]),
        ("# mine,old\nShortcut,Phrase", []),
    ],
)
def test_rows_left_out_above_a_table_are_named(table, top, lines):
    found = table(f"{top}\n{PAIRS}")
    assert (found.words, found.abbreviations) == ([], SHORT)
    assert [int(problem.split()[1]) for problem in found.problems] == lines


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


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("MOT,annual car test\nomw,on my way", {"MOT": "annual car test", "omw": "on my way"}),
        ("Term,Acronym,Definition\nHuman Resources,HR,They hire", {"HR": "Human Resources"}),
    ],
)
def test_an_acronym_keeps_its_own_expansion(table, text, pairs):
    assert table(text) == WordList([], pairs)


@pytest.mark.parametrize("row", ["Sign,Kind regards", "Home,Back by six", "Gruß,Bis bald"])
def test_a_capitalised_first_row_with_a_phrase_is_an_entry(table, row):
    assert table(f"{row}\n{PAIRS}") == WordList([], dict([row.split(",")]) | SHORT)


@pytest.mark.parametrize("row", ["From,To", "Typo,Correction", "Trigger,What it types"])
def test_a_first_row_of_labels_is_no_entry(table, row):
    assert table(f"{row}\n{PAIRS}") == WordList([], SHORT, [], ["Line 1 was taken for headings."])
