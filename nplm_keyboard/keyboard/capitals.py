"""Capitals with no Shift."""

from collections.abc import Callable

from nplm_keyboard.keyboard.field import Edit
from nplm_keyboard.text.caret import APOSTROPHES, last_chunk
from nplm_keyboard.text.language import Language
from nplm_keyboard.text.sentences import sentences


def capitalise(before: str, typed: str, language: Callable[[], Language]) -> Edit | None:
    """What typing this does if it calls for a capital. A line end is left for the field to add."""
    if typed.islower():
        due = not last_chunk(before).strip("\"'(“‘¿¡") and (
            not before.rpartition("\n")[2].strip() or [*sentences(before + "X")][-1][1:] == "X"
        )
        return Edit(text=typed[0].title() + typed[1:]) if due else None
    # A full stop is no end of the word: `i.e.` begins so.
    if typed.isspace() or typed in (*APOSTROPHES, *",;:!?"):
        word = last_chunk(before).lstrip('"“')
        if word in getattr(language(), "capital_words", ()):
            return Edit(len(word), 0, word.capitalize() + typed.strip("\n"))
    return None
