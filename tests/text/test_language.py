import json
import re
from collections import Counter
from pathlib import Path

import pytest

from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.text.caret import read_caret
from nplm_keyboard.text.detection import language_at
from nplm_keyboard.text.fingerprint import FINGERPRINT_FILE, fingerprint_bytes
from nplm_keyboard.text.language import (
    Language,
    installed_languages,
    language_problems,
    read_language,
)
from nplm_keyboard.text.secrets import secret_spans
from nplm_keyboard.text.sentences import ends_sentence
from tests.helpers import run

FINNISH = "hyvää huomenta minä en tiedä missä hän on tänään mutta kiitos paljon kysymästä"


@pytest.fixture
def own(home):
    def add(name, rules, **files):
        folder = home / "languages" / name
        folder.mkdir(parents=True)
        (folder / "language.toml").write_bytes(rules.encode() if isinstance(rules, str) else rules)
        for stem, text in files.items():
            (folder / f"{stem}.toml").write_text(text, encoding="utf-8")
        return folder

    return add


def test_a_new_language_is_a_folder(own):
    rules = 'scripts = ["Latin"]\nabbreviations = ["esim"]\nsecret_cues = ["salasana*"]'
    folder = own("fi", rules, word_filter='barred = "perkele*"')
    (folder / FINGERPRINT_FILE).write_bytes(fingerprint_bytes(Counter(FINNISH.split())))
    finnish = installed_languages()["fi"]
    assert language_at(read_caret("Minä en tie"), installed_languages().values()) is finnish
    assert finnish.word_filter.bars("perkeleen")
    assert secret_spans("Salasanani on aurinko.")
    assert not ends_sentence("Ota mukaan esim.")


def test_a_users_language_takes_the_bundled_ones_place_and_keeps_its_guards(own):
    folder = own("mine", '\ufeffcode = "DE"\r\nsecret_cues = ["sesam"]\r\ntitles = ["Mag"]\r\n')
    german = installed_languages()["de"]
    assert (german.name, german.titles, german.folders[0]) == ("Deutsch", ("Mag",), str(folder))
    assert german.word_filter.bars("neger")
    assert secret_spans("Sesam öffne dich.")
    assert secret_spans("Das Kennwort fehlt.")
    assert language_at(read_caret("Ich habe n"), installed_languages().values()) is german


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("name = Suomi", "line 1"),
        ('titels = ["Dr"]', "unknown field `titels`"),
        ('titles = "Dr"', "expected `array`, got `str` - at `$.titles`"),
        ('scripts = ["Klingon"]', "no script named “Klingon”"),
        ('clitics = ["s"]', "$.clitics[0]"),
        ('secret_cues = ["*"]', "$.secret_cues[0]"),
        ('segmenter = "mecab"', "$.segmenter"),
        ('name = "Français"'.encode("cp1252"), "UTF-8"),
    ],
)
def test_bad_rules_are_named_and_stop_no_other_language(own, rules, cause):
    folder = own("fi", rules)
    with pytest.raises(ModelError, match=f"language.toml.*{re.escape(cause)}"):
        read_language(folder)
    assert "fi" not in installed_languages()
    assert "en" in installed_languages()
    assert cause in language_problems()[0]


def test_a_damaged_fingerprint_or_filter_is_named(own):
    (own("fi", "") / FINGERPRINT_FILE).write_bytes(b"cut short")
    own("sv", "", word_filter="barred = 3")
    fingerprint, word_filter = language_problems()
    assert FINGERPRINT_FILE in fingerprint
    assert "$.barred" in word_filter


def test_french_keeps_a_space_before_some_marks():
    french, english = (installed_languages()[code].marks for code in ("fr", "en"))
    assert [french.touches_word_before(mark) for mark in ".,?:"] == [True, True, False, False]
    assert english.touches_word_before("?")


def test_the_command_lists_languages_and_names_a_bad_one(own, assistant):
    assistant.change_settings(languages=("zh",))
    own("fi", "name = Suomi")
    result = run("languages", "--json")
    listed = {row["code"]: (row["name"], row["in_use"]) for row in json.loads(result.stdout)}
    assert (listed["en"], listed["zh"]) == (("English", False), ("中文", True))
    assert result.returncode == 1
    assert "language.toml" in result.stderr


def test_every_rule_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "languages.md").read_text(encoding="utf-8")
    names = set(Language.__struct_fields__) - {"folders", "marks"}
    assert [name for name in names if f"`{name}`" not in manual] == []
