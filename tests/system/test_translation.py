import string
import sys

import pytest

from nplm_keyboard.system.translation import CATALOGUES, system_locale, tr, tr_count, use_locale
from tests.catalogues import read_catalogue, source_messages

PATHS = sorted(CATALOGUES.glob("*.po"))


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    use_locale("")


class Blank:
    def __format__(self, _):
        return "_"


def fields(text):
    return {part[1:3] for part in string.Formatter().parse(text) if part[1]}


@pytest.mark.parametrize(
    ("name", "is_chinese"),
    [("zh_CN", True), ("zh_SG", True), ("zh-Hans-HK", True), ("zh_TW", False), ("", False)],
)
def test_a_locale_finds_its_catalogue(name, is_chinese):
    assert use_locale(name) == is_chinese
    assert tr("&File") == ("文件(&F)" if is_chinese else "&File")


@pytest.mark.parametrize(
    ("name", "expected"), [("en", "1,234 words"), ("de", "1.234 Wörter"), ("fr", "1\xa0234 mots")]
)
def test_numbers_are_written_as_the_language_has_them(name, expected):
    use_locale(name)
    assert tr_count(1234, "{0} word", "{0:,} words") == expected
    assert tr("{0}", "a.txt, b.txt") == "a.txt, b.txt"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such variables")
@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "zh_SG.UTF-8"}, "zh_SG"),
        ({"LANG": "de_DE@euro", "LANGUAGE": "en:zh_CN"}, "en"),
        ({"LANG": "de_DE", "LC_ALL": "C.UTF-8"}, ""),
    ],
)
def test_the_system_names_its_first_language(monkeypatch, variables, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_locale() == expected


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_catalogue_holds_every_message(path):
    translated = {m.id for m in read_catalogue(path) if m.id and m.string and all(m.string)}
    assert translated == {message.id for message in source_messages() if message.id}


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_catalogue_keeps_each_field_and_is_compiled(path):
    use_locale(path.stem)
    for message in read_catalogue(path):
        if message.pluralizable and all(message.string):
            assert fields(message.id[1]) == fields(message.string[-1])
            assert tr_count(5, *message.id) == message.string[-1].format(5)
        elif message.id and not message.pluralizable and message.string:
            assert fields(message.id) == fields(message.string)
            assert tr(message.id, *[Blank()] * 9) == message.string.format(*[Blank()] * 9)
