"""Checking the words and abbreviations that the writer enters."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar, cast

from nplm_keyboard.profile.forms import MAX_PARTS, parts_of
from nplm_keyboard.profile.screening import storable
from nplm_keyboard.profile.words import WordReport
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import Shape, key_of, shape_of, tidy
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, is_unspaced

MAX_ENTRY = 100
MAX_EXPANSION = 2000

T = TypeVar("T")


def as_entry(word: str) -> str:
    """A word of any shape, as it is stored."""
    word = tidy(storable(" ".join(word.split())))
    if not word:
        raise ProfileError(tr("An empty entry is not a word."))
    if len(word) > MAX_ENTRY:
        raise ProfileError(
            tr("“{0}…” is too long: an entry may have {1} characters.", word[:20], MAX_ENTRY)
        )
    if not word.isprintable() and any(unicodedata.category(one) == "Cc" for one in word):
        raise ProfileError(tr("{0} holds a control character.", ascii(word)))
    if len(word) > MAX_UNSPACED_WORD and is_unspaced(word):
        raise ProfileError(tr("A Chinese word may have up to {0} characters.", MAX_UNSPACED_WORD))
    return word


def as_word(word: str) -> str:
    word = as_entry(word)
    if not any(map(str.isalnum, word)):
        raise ProfileError(tr("“{0}” is not a word: it has no letter or digit.", word))
    return word


def as_forgettable(word: str) -> str:
    word = as_word(word)
    if len(parts_of(word)) > MAX_PARTS:
        raise ProfileError(tr("“{0}” has too many parts; forget them one by one.", word))
    return word


def as_abbreviation(pair: tuple[str, str]) -> tuple[str, str]:
    short, expansion = as_entry(pair[0]), "\n".join(storable(pair[1]).strip().splitlines())
    if " " in short or len(short) > MAX_WORD:
        raise ProfileError(
            tr(
                "“{0}” cannot be an abbreviation: use up to {1} characters and no space.",
                short,
                MAX_WORD,
            )
        )
    if not 0 < len(expansion) <= MAX_EXPANSION:
        raise ProfileError(
            tr("The expansion of “{0}” needs from 1 to {1:,} characters.", short, MAX_EXPANSION)
        )
    return short if shape_of(short) == Shape.UPPER else key_of(short), expansion


def sift(entries: Iterable[T], check: Callable[[T], T]) -> tuple[list[T], WordReport]:
    good, problems = [], []
    # One word is not a batch of its letters.
    for entry in cast("list[T]", [entries]) if isinstance(entries, str) else entries:
        try:
            good.append(check(entry))
        except ProfileError as error:
            problems.append(str(error))
    return good, WordReport(len(good), problems)
