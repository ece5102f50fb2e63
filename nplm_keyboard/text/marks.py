"""Punctuation: the marks that end a sentence, open, close and join."""

from msgspec import Struct

WIDE_SENTENCE_ENDS = "。！？"
SPACED_SENTENCE_ENDS = ".!?।॥؟۔"  # the last four are of Indian and Arabic scripts
SENTENCE_ENDS = SPACED_SENTENCE_ENDS + WIDE_SENTENCE_ENDS
#: Each of these touches the word before it, and each of the next the word after it.
CLOSING_MARKS = ".,!?;:)]}…”»"
OPENING_MARKS = "([{“„«¿¡"
#: Only its place shows whether one of these opens or closes.
TWO_WAY_MARKS = "\"'‘’*_`"
APOSTROPHES = "'’"
WIDE_CLOSING_MARKS = "」』）》】"
_STRAIGHT = dict.fromkeys("‘’‚", "'") | dict.fromkeys("“”„", '"')


class Marks(Struct, frozen=True, forbid_unknown_fields=True):
    """Where one language sets its marks."""

    closing: str = CLOSING_MARKS
    #: The closing marks that take a space before them.
    spaced: str = ""
    #: Those that no other language has.
    own: str = ""
    #: Dashes that are set like brackets, and so never join two words: la casa —la mía— es grande.
    bracketing: str = ""

    def touches_word_before(self, mark: str) -> bool:
        return mark != "" and mark in self.closing and mark not in self.spaced


def without_marks(chunk: str) -> str:
    """A chunk without the punctuation round it."""
    return chunk.lstrip(OPENING_MARKS + TWO_WAY_MARKS).rstrip(CLOSING_MARKS + TWO_WAY_MARKS)


def with_straight_quotes(text: str) -> str:
    """As they were typed, before a word processor curled them."""
    for curled, straight in _STRAIGHT.items():  # `translate` is far slower beyond ASCII
        text = text.replace(curled, straight)
    return text
