"""The marks that need Shift on most keyboards, as a list to pick from."""

from nplm_keyboard.assistant import Suggestion, SuggestionKind
from nplm_keyboard.text.segmenting import takes_no_space

_MARKS = '?!:"()@&%*_+$£€#¿¡'
_WIDE_MARKS = "？！：“”（）《》…"


def marks_page(before: str, page: int, size: int) -> list[Suggestion]:
    """Past the last page it is empty."""
    marks = _WIDE_MARKS if takes_no_space(before[-1:]) else _MARKS
    return [Suggestion(mark, 0, 1.0, SuggestionKind.NEXT) for mark in marks[page * size :][:size]]
