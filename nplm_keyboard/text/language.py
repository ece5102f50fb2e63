"""A language's rules, as the files in a model's folder give them."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeVar

import regex
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from nplm_keyboard.system.bundled import MODELS
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.system.home import data_home
from nplm_keyboard.text.fingerprint import FINGERPRINT_FILE, Fingerprint
from nplm_keyboard.text.marks import Marks
from nplm_keyboard.text.rule_files import read_toml
from nplm_keyboard.text.word_filter import FILTER_FILE, WordFilter, read_filter

LANGUAGE_FILE = "language.toml"
#: In the data home, with a folder in it for each of the user's own languages.
OWN_FOLDER = "languages"
#: A user's rules add to these, so that no secret or slur gets through for want of copying them.
_ADDED_TO = ("secret_cues", "secret_labels", "secret_links", "folders")

Built = TypeVar("Built")
_Code = Annotated[str, Meta(pattern=r"^[\w-]*$")]
_Clitic = Annotated[str, Meta(pattern=r"^('\w+|\w+')$")]
_Contraction = Annotated[str, Meta(pattern=r"^\w*'\w+$")]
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
    #: Endings that look like clitics, but make another word: can't. Or such words whole: zo'n.
    contractions: tuple[_Contraction, ...] = ()
    #: The clitic that any name may take.
    possessive: str = ""
    #: What a name takes on when there are several of it.
    plurals: _Words = ()
    #: For each kind of name that changes with its case, all the endings that it may have.
    declensions: tuple[tuple[str, ...], ...] = ()
    #: The full stop after one of these ends no sentence, and a name comes next.
    titles: _Words = ()
    #: Nor does it after these, which are written without their last stop.
    abbreviations: _Words = ()
    #: It may or may not after these, so automatic capitals hold back. 0 is one or two digits.
    doubtful_ends: _Words = ()
    #: Whether the line after a greeting's comma goes on in small letters.
    small_after_greeting: bool = False
    #: Words that are wrong without a capital wherever they stand, though they are no names.
    capital_words: _Words = ()
    #: Capitalised words that are no one's name, so that their misspellings do not pass as names.
    proper_words: _Words = ()
    #: Pairs of fragments that two standards of spelling write differently.
    spelling_variants: tuple[tuple[str, str], ...] = ()
    #: Pairs of letters that take a capital together, as in IJssel.
    joint_capitals: _Words = ()
    #: Words that end in an apostrophe and join no other: po'.
    shortened: tuple[_Clitic, ...] = ()
    #: A combining accent that may be put on any word to stress it.
    stress_accent: str = ""
    #: Whether the words before often settle a word's ending.
    inflects: bool = False
    capitalises_nouns: bool = False
    #: What may stand between the parts of a compound. Empty if words do not compound.
    compound_links: tuple[str, ...] = ()
    key_rows: _Words = ()
    secret_cues: _Words = ()
    secret_labels: _Words = ()
    secret_links: _Words = ()
    #: Set on reading: its own folder, then any others whose word filters apply.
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

    def fingerprint(self) -> Fingerprint | None:
        paths = (Path(folder, FINGERPRINT_FILE) for folder in self.folders)
        return next((Fingerprint(path) for path in paths if path.exists()), None)

    @property
    def word_filter(self) -> WordFilter:
        """Keep it where it is used often: to find it, all the rules may have to be compared."""
        return _filter_of(self)


@cache
def _filter_of(language: Language) -> WordFilter:
    return read_filter([Path(folder, FILTER_FILE) for folder in language.folders], language.clitics)


@cache
def _letter_of(script: str) -> regex.Pattern[str]:
    return regex.compile(rf"\p{{Script_Extensions={script}}}")


def _is_script(name: str) -> bool:
    try:
        return name.isidentifier() and bool(_letter_of(name))
    except regex.error:
        return False


def _read_rules(folder: Path) -> Language:
    path = folder / LANGUAGE_FILE
    language = read_toml(path, Language)
    for script in language.scripts:
        if not _is_script(script):
            raise ModelError(f"Cannot read {path}: Unicode has no script named “{script}”.")
    return replace(language, code=(language.code or folder.name).lower(), folders=(str(folder),))


@cache
def _bundled() -> dict[str, Language]:
    paths = sorted(MODELS.glob(f"*/{LANGUAGE_FILE}"))
    return {language.code: language for language in (_read_rules(path.parent) for path in paths)}


def read_language(folder: Path) -> Language:
    """The rules in a model's folder. What they leave out is as in the bundled ones of that code.

    A folder with no rules is of no known language.
    """
    if not (folder / LANGUAGE_FILE).exists():
        return unnamed_language()
    own, neutral = _read_rules(folder), Language()
    base = _bundled().get(own.code, Language(name=own.code))
    changes = {
        name: value for name, value in asdict(own).items() if value != getattr(neutral, name)
    }
    for name in _ADDED_TO:
        changes[name] = tuple(dict.fromkeys(getattr(own, name) + getattr(base, name)))
    return replace(base, **changes)


class _Installed(NamedTuple):
    by_code: dict[str, Language]
    languages: tuple[Language, ...]
    problems: list[str]


@lru_cache(1)
def _installed(home: Path) -> _Installed:
    found, problems = dict(_bundled()), []
    for folder in sorted((home / OWN_FOLDER).glob("*/")):
        try:
            _read_rules(folder)
            language = read_language(folder)
            _filter_of(language)
            language.fingerprint()
            found[language.code] = language
        except ModelError as error:
            problems.append(str(error))
    return _Installed(found, tuple(found.values()), problems)


def installed_languages() -> dict[str, Language]:
    """By their codes: the bundled ones, and the user's own, which may take their places.

    A folder may hold rules before it holds a model. Each process lists them once.
    """
    return _installed(data_home()).by_code


def language_problems() -> list[str]:
    """Why any of the user's own languages is left out."""
    return _installed(data_home()).problems


def languages_in_use(languages: Iterable[Language], codes: Iterable[str]) -> tuple[Language, ...]:
    """Those that the `languages` setting names, or all if it names none of them."""
    languages, wanted = tuple(languages), {code.strip().lower() for code in codes}
    return tuple(one for one in languages if one.code in wanted) or languages


def for_all_languages(build: Callable[[tuple[Language, ...]], Built]) -> Callable[[], Built]:
    """Decorates what is worked out once from the rules of every installed language."""
    remembered = lru_cache(1)(build)
    return lambda: remembered(_installed(data_home()).languages)


def default_language() -> Language:
    """That of an empty page when nothing else decides, and of text that could be in any."""
    return _bundled()["en"]


@cache
def unnamed_language() -> Language:
    """For a model that names no language: English rules, and the Chinese word filter as well."""
    english = default_language()
    folders = english.folders + _bundled()["zh"].folders
    return replace(english, code="", name="", scripts=(), folders=folders)


@for_all_languages
def all_clitics(languages: Iterable[Language]) -> frozenset[str]:
    return frozenset(one for language in languages for one in language.clitics)


@for_all_languages
def all_contractions(languages: Iterable[Language]) -> frozenset[str]:
    return frozenset(one for language in languages for one in language.contractions)


@for_all_languages
def joint_capitals(languages: Iterable[Language]) -> frozenset[str]:
    return frozenset(one for language in languages for one in language.joint_capitals)
