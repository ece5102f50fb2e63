"""Capitals with no Shift."""

from collections.abc import Callable

from nplm_keyboard.keyboard.field import Edit
from nplm_keyboard.text.caret import last_chunk
from nplm_keyboard.text.language import Language, joint_capitals
from nplm_keyboard.text.marks import APOSTROPHES, CLOSING_MARKS, without_marks
from nplm_keyboard.text.openings import opens_sentence


def capitalise(before: str, typed: str, language: Callable[[], Language]) -> Edit | None:
    """What typing this does if it calls for a capital. A line end is left for the field to add."""
    if typed.islower():
        is_due = opens_sentence(before, language) or _is_joint(before, typed[0], language)
        return Edit(text=typed[0].title() + typed[1:]) if is_due else None
    # `i.e.` and a list's `i)` begin as the word does.
    if typed.isspace() or typed in {*APOSTROPHES, *CLOSING_MARKS} - {*".)"}:
        word = last_chunk(before).lstrip('"“')
        if word.islower() and len(word) == 1 and word.upper() in language().capital_words:
            return Edit(1, 0, word.upper() + typed.strip("\n"))
    return None


def _is_joint(before: str, letter: str, language: Callable[[], Language]) -> bool:
    """As the second of IJssel is in Dutch."""
    first = without_marks(last_chunk(before))
    pair = first + letter.upper()
    return before.endswith(first) and pair in joint_capitals() and pair in language().joint_capitals
