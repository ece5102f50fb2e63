import pytest

from nplm_keyboard import UserError
from tests.helpers import invoke, run, words, write

SHAPES = ["Anne-Solveig", "B12", "i.e.", "New Velmora", "LS6 2QT", "sam@example.org", "C++"]


def test_words_of_any_shape_are_added_and_a_bad_one_stops_no_other(assistant):
    report = assistant.add_words(["", *SHAPES, "--", "x" * 101, "a\0b"])
    assert (report.done, len(report.problems)) == (len(SHAPES), 4)
    assert sorted(assistant.word_choices().added.values()) == sorted(SHAPES)
    assistant.hide_words("b12")
    assistant.forget_words(["SAM@example.org", "Anne-Solveig"])
    listed = {entry.word: entry.status for entry in assistant.word_list()}
    assert listed == {"B12": "hidden"} | dict.fromkeys(
        ["i.e.", "New Velmora", "LS6 2QT", "C++"], "added"
    )


@pytest.mark.parametrize(
    ("short", "expansion", "text", "offered"),
    [
        ("brb", "be right back", "ok brb", "be right back"),
        ("brb", "be right back", "(Brb", "Be right back"),
        ("addr1", "12 Elm Road", "at addr1", "12 Elm Road"),
        (";sig", "Kind regards,\r\nMarta", "Bye.\n;sig", "Kind regards,\nMarta"),
        ("@@", "sam@example.org", "Mail @@", "sam@example.org"),
        ("eml", "sam@example.org", "Eml", "sam@example.org"),
        ("iph", "iPhone case", "Iph", "iPhone case"),
        ("2mw", "tomorrow", "see you 2mw", "tomorrow"),
    ],
)
def test_an_abbreviation_is_offered_first(assistant, short, expansion, text, offered):
    assistant.abbreviate(short, expansion)
    first = assistant.suggest(text)[0]
    assert (first.word, first.replaces, first.kind) == (offered, len(short), "abbreviation")
    assistant.unabbreviate(short.upper())
    assert offered not in words(assistant, text, 1)


def test_an_abbreviation_does_not_begin_inside_something_else(assistant):
    assistant.abbreviate("st", "street")
    for text in ("the best", "the 1st", "www.example.org/st"):
        assert "abbreviation" not in [one.kind for one in assistant.suggest(text)]
    with pytest.raises(UserError, match="no space"):
        assistant.abbreviate("two words", "text")


@pytest.mark.parametrize("name", ["words.csv", "words.txt"])
def test_an_export_of_words_imports_unchanged(assistant, tmp_path, name):
    assistant.add_words(SHAPES)
    assistant.abbreviate(";sig", '=Regards, "Marta"\nLeeds')
    before = assistant.word_choices()
    invoke("words", "export", tmp_path / name)
    assistant.erase()
    assert "8 entries" in invoke("words", "import", tmp_path / name)
    after = assistant.word_choices()
    assert (after.added, after.abbreviations) == (before.added, before.abbreviations)


def test_a_list_brings_back_no_hidden_or_forgotten_word(assistant, tmp_path):
    assistant.profile.forget(["Velmora"], ())
    assistant.hide_words("Quenby")
    path = write(tmp_path / "words.txt", "Velmora\nVelmora-Berg\nQuenby\nTarnowick\n")
    result = run("words", "import", path)
    assert (result.returncode, result.stderr.count("Skipped")) == (0, 3)
    assert "Tarnowick" in words(assistant, "Ask Tarnow")
    assert assistant.word_choices().added == {"tarnowick": "Tarnowick"}


def test_a_list_replaces_no_abbreviation(assistant, tmp_path):
    assistant.abbreviate("omw", "on my way")
    assistant.abbreviate("ty", "thank you")
    path = write(tmp_path / "a.csv", "OMW,oh my word\nty,thank you\nbrb,be right back\n")
    result = run("words", "import", path)
    assert result.stdout == "Took in 2 entries; skipped 1.\n"
    assert "“omw”: you have it with another text" in result.stderr
    expected = {"omw": "on my way", "ty": "thank you", "brb": "be right back"}
    assert assistant.abbreviations() == expected


def test_an_abbreviation_in_capitals_does_not_displace_a_word(assistant, tmp_path):
    def expands(typed):
        return assistant.suggest(f"We like {typed}")[0].kind == "abbreviation"

    assistant.import_words(write(tmp_path / "a.csv", "IT,information technology\nThx,thanks\n"))
    assert [*filter(expands, ["it", "It", "IT", "thx", "THX"])] == ["IT", "thx", "THX"]
    assistant.export_words(tmp_path / "b.csv")
    assistant.unabbreviate("it")
    assistant.import_words(tmp_path / "b.csv")
    assert assistant.abbreviations() == {"IT": "information technology", "thx": "thanks"}
    assistant.abbreviate("it", "Italy")
    assert assistant.abbreviations() == {"it": "Italy", "thx": "thanks"}


def test_an_abbreviation_in_capitals_needs_no_shift(assistant):
    assistant.abbreviate("IT", "information technology")
    assistant.abbreviate("XQZ", "see you there")
    assert assistant.suggest("We like xqz")[0].word == "see you there"
    found = assistant.suggest("We like it")
    assert [one.word == "information technology" for one in found] == [False] * 4 + [True]
    assert found == sorted(found, key=lambda one: -one.probability)
    assert assistant.suggest("We like it", 1)[0].kind == "completion"


def test_an_imported_profile_adds_no_abbreviation_in_another_case(assistant, tmp_path):
    assistant.abbreviate("IT", "information technology")
    assistant.export_profile(tmp_path / "a.profile")
    assistant.abbreviate("it", "Italy")
    assistant.import_profile(tmp_path / "a.profile")
    assert assistant.abbreviations() == {"it": "Italy"}
