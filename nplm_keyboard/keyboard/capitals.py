"""Capitals with no Shift."""

from collections.abc import Callable

from nplm_keyboard.keyboard.field import Edit
from nplm_keyboard.text.caret import last_chunk
from nplm_keyboard.text.language import Language
from nplm_keyboard.text.marks import APOSTROPHES, CLOSING_MARKS
from nplm_keyboard.text.sentences import opens_sentence


def capitalise(before: str, typed: str, language: Callable[[], Language]) -> Edit | None:
    """What typing this does if it calls for a capital. A line end is left for the field to add."""
    if typed.islower():
        return Edit(text=typed[0].title() + typed[1:]) if opens_sentence(before) else None
    # `i.e.` and a list's `i)` begin as the word does.
    if typed.isspace() or typed in {*APOSTROPHES, *CLOSING_MARKS} - {*".)"}:
        word = last_chunk(before).lstrip('"“')
        if word.islower() and len(word) == 1 and word.upper() in language().capital_words:
            return Edit(1, 0, word.upper() + typed.strip("\n"))
    return None
