"""What Find takes for a whole word, and the capitals that a replacement gets."""

import regex

from nplm_keyboard.text.casing import Shape, key_of, reshape, shape_of
from nplm_keyboard.text.language import all_clitics
from nplm_keyboard.text.marks import APOSTROPHES

_WORD = regex.compile(r"\w+")
_JOINED_BEFORE = regex.compile(rf"\w+[{APOSTROPHES}]\Z")
_JOINED_AFTER = regex.compile(rf"[{APOSTROPHES}]\w+")


def is_inside_word(before: str, found: str, after: str) -> bool:
    """Whether an apostrophe makes `found` part of another word, as in don't but not in Don's."""
    joined = (
        found[0].isalnum() and _JOINED_BEFORE.search(before),
        found[-1].isalnum() and _JOINED_AFTER.match(after),
    )
    parts = {key_of(part[0]) for part in joined if part}
    return not parts <= all_clitics()


def cased_like(found: str, wanted: str, replacement: str) -> str:
    """With the capitals that `found` has and `wanted` lacks, unless capitals are what it mends."""
    if shape_of(found) == shape_of(wanted) or key_of(found) == key_of(replacement):
        return replacement
    if shape_of(found) == Shape.UPPER:
        return _WORD.sub(lambda word: reshape(word[0], Shape.UPPER), replacement)
    first_word = replacement.partition(" ")[0]
    if found[0].isupper() and shape_of(first_word) == Shape.LOWER:  # iPhone keeps its own
        return reshape(first_word, Shape.CAPITAL) + replacement[len(first_word) :]
    return replacement
