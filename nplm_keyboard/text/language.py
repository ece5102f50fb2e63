"""A language's rules, as the files in a model's folder give them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import regex
from msgspec import Meta, Struct

from nplm_keyboard.system.bundled import MODELS
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.text.marks import Marks
from nplm_keyboard.text.rule_files import read_toml
from nplm_keyboard.text.word_filter import FILTER_FILE, WordFilter, read_filter

LANGUAGE_FILE = "language.toml"

_Code = Annotated[str, Meta(pattern=r"^[\w-]*$")]
_Clitic = Annotated[str, Meta(pattern=r"^('\w+|\w+')$")]
_Words = tuple[Annotated[str, Meta(pattern=r"\w")], ...]


class Language(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """Every field has a neutral default. docs/languages.md explains each."""

    code: _Code = ""
    name: str = ""
    #: Unicode's names for them.
    scripts: tuple[str, ...] = ()
    segmenter: Literal["jieba"] | None = None
    marks: Marks = Marks()
    #: What joins a word's front (l') or its end ('s).
    clitics: tuple[_Clitic, ...] = ()
    #: The clitic that any name may take.
    possessive: str = ""
    #: What a name takes on when there are several of it.
    plurals: _Words = ()
    #: The full stop after one of these ends no sentence, and a name comes next.
    titles: _Words = ()
    #: Nor does it after these, which are written without their last stop.
    abbreviations: _Words = ()
    #: Words that are wrong without a capital wherever they stand, though they are no names.
    capital_words: _Words = ()
    #: Capitalised words that are no one's name, so that their misspellings do not pass as names.
    proper_words: _Words = ()
    #: Pairs of fragments that two standards of spelling write differently.
    spelling_variants: tuple[tuple[str, str], ...] = ()
    capitalises_nouns: bool = False
    #: What may stand between the parts of a compound. Empty if words do not compound.
    compound_links: tuple[str, ...] = ()
    key_rows: _Words = ()
    secret_cues: _Words = ()
    secret_labels: _Words = ()
    secret_links: _Words = ()
    #: Set on reading: the folders whose word filters apply. The first is the language's own.
    folders: tuple[str, ...] = ()

    @property
    def front_clitics(self) -> tuple[str, ...]:
        return tuple(clitic for clitic in self.clitics if clitic.endswith("'"))

    @property
    def end_clitics(self) -> tuple[str, ...]:
        return tuple(clitic for clitic in self.clitics if clitic.startswith("'"))

    def writes(self, letter: str) -> bool:
        """Whether a letter is of its scripts. A language that names none writes any."""
        return not self.scripts or any(_letter_of(name).match(letter) for name in self.scripts)

    def bars(self, key: str) -> bool:
        """Whether it is a slur or an obscenity, which is offered only if the writer adds it."""
        return _filter_of(self).bars(key)

    def withholds(self, key: str, typed: str = "", before: Sequence[str] = ()) -> bool:
        """Whether to keep a word out of the list, given the keys of the words before it."""
        return _filter_of(self).withholds(key, typed, before)


@cache
def _filter_of(language: Language) -> WordFilter:
    return read_filter([Path(folder, FILTER_FILE) for folder in language.folders], language.clitics)


def read_language(folder: Path) -> Language:
    """The rules in a model's folder. One that has none is of no known language."""
    path = folder / LANGUAGE_FILE
    if not path.exists():
        return unnamed_language()
    language = read_toml(path, Language)
    for script in language.scripts:
        if not _is_script(script):
            raise ModelError(f"Cannot read {path}: Unicode has no script named “{script}”.")
    code = language.code or folder.name
    name = language.name or code
    return msgspec.structs.replace(language, code=code, name=name, folders=(str(folder),))


@cache
def _letter_of(script: str) -> regex.Pattern[str]:
    return regex.compile(rf"\p{{Script_Extensions={script}}}")


def _is_script(name: str) -> bool:
    try:
        return name.isidentifier() and bool(_letter_of(name))
    except regex.error:
        return False


@cache
def installed_languages() -> dict[str, Language]:
    """By the name of each one's folder, which may hold rules before it holds a model."""
    return {
        path.parent.name: read_language(path.parent)
        for path in sorted(MODELS.glob(f"*/{LANGUAGE_FILE}"))
    }


def default_language() -> Language:
    """That of an empty page when nothing else decides, and of text that could be in any."""
    return installed_languages()["en"]


@cache
def unnamed_language() -> Language:
    """For a model that names no language: English rules, and the Chinese word filter as well."""
    english, chinese = default_language(), installed_languages()["zh"]
    folders = english.folders + chinese.folders
    return msgspec.structs.replace(english, code="", name="", scripts=(), folders=folders)
