"""What needs Shift on most keyboards, as a list to pick from."""

from nplm_keyboard.assistant import Suggestion, SuggestionKind
from nplm_keyboard.keyboard.editing import rest_of_word
from nplm_keyboard.text.caret import read_caret
from nplm_keyboard.text.casing import Shape, reshape
from nplm_keyboard.text.segmenting import takes_no_space

_MARKS = '?!:"()@&%*_+$£€#¿¡'
_WIDE_MARKS = "？！：“”（）《》…"


def shifted(before: str, after: str) -> list[Suggestion]:
    """The marks and, at the end of a word in small letters, that word with a capital."""
    marks = _WIDE_MARKS if takes_no_space(before[-1:]) else _MARKS
    listed = [Suggestion(mark, 0, 1.0, SuggestionKind.NEXT) for mark in marks]
    caret = read_caret(before)
    if caret and caret.typed.islower() and not rest_of_word(after):
        # A bracket seldom opens there, so it gives up its place and the other marks keep theirs.
        word, place = caret.typed, _MARKS.index("(")
        name = reshape(word, Shape.CAPITAL)
        listed.append(listed[place])
        listed[place] = Suggestion(name, len(word), 1.0, SuggestionKind.COMPLETION)
    return listed
