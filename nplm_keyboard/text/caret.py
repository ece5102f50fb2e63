"""What the text before the caret says about the word being typed."""

from dataclasses import dataclass

import regex

from nplm_keyboard.text.marks import APOSTROPHES
from nplm_keyboard.text.segmenting import UNSPACED, has_unspaced, is_unspaced, takes_no_space
from nplm_keyboard.text.tokeniser import Kind, chunk_tokens, chunks

#: How much settled text a prediction reads.
CONTEXT_CHARACTERS = 12_000
#: A longer run without a space is no word. It also bounds the work done for a key.
MAX_CHUNK = 200
MAX_WORD = 48
#: No more than this many characters before the caret can affect a suggestion.
TAIL_CHARACTERS = CONTEXT_CHARACTERS + MAX_CHUNK

_CURLY_APOSTROPHE = regex.compile(r"(?<=\w)’(?=\w)")
_HAN_THEN_NO_LETTER = regex.compile(rf"[{UNSPACED}][\W\d]*\Z")

# A letter comes first, or else one digit comes before more letters than a unit has.
_WORD_WITH_DIGIT = regex.compile(r"\p{L}[\p{L}\d]*|\d\p{L}{5,}|[2-9]\p{L}{4}(?<!s)")
_PATH = regex.compile(r"\W?(?:[~.]{0,2}/[\w.\-]+/|[~.]{1,2}/|[A-Za-z]:\\|\\\\)")
_FEWEST_LETTERS = 3


@dataclass(frozen=True)
class Caret:
    settled: str  # the text before the word being typed
    typed: str  # that word so far; empty between words, and in Chinese

    @property
    def is_code(self) -> bool:
        """Whether the word so far is like `B1`, and no word with a digit hit for a letter."""
        digits = sum(map(str.isdigit, self.typed))
        return digits > 1 or (digits == 1 and len(self.typed) - 1 < _FEWEST_LETTERS)

    @property
    def apostrophe(self) -> str:
        """The mark that this writer uses."""
        if "'" in self.typed:
            return "'"
        if "’" in self.typed:
            return "’"
        since_straight = self.settled.rfind("'") + 1
        curly = "’" in self.settled and _CURLY_APOSTROPHE.search(self.settled, since_straight)
        return "’" if curly else "'"


def last_chunk(text: str) -> str:
    tail = text[-MAX_CHUNK:]
    return "" if not tail or tail[-1].isspace() else chunks(tail.rsplit(None, 1)[-1])[-1]


def read_caret(text: str) -> Caret | None:
    """None inside an address, a path or a number, where nothing should be offered.

    In Chinese a word follows a number with no space, so a number there is no bar.
    """
    chunk = last_chunk(text)
    if len(chunk) == MAX_CHUNK and is_unspaced(chunk):
        return Caret(chunk, "")  # all of a longer run would be cut into words again at each key
    if not chunk or is_unspaced(chunk) or (takes_no_space(chunk[-1:]) and not has_unspaced(chunk)):
        return Caret(text[-CONTEXT_CHARACTERS:], "")
    tokens = chunk_tokens(chunk)
    is_address = _PATH.match(chunk) or any(token.kind is Kind.ADDRESS for token in tokens)
    if len(chunk) == MAX_CHUNK or is_address:
        return None
    kinds = [token.kind for token in tokens[-2:]]
    typed = ""
    if kinds[-1:] == [Kind.NUMBER]:
        if not _HAN_THEN_NO_LETTER.search(text[-MAX_CHUNK:].removesuffix(chunk)):
            typed = tokens[-1].text
            if not _WORD_WITH_DIGIT.fullmatch(typed):
                return None
    elif kinds[-1:] == [Kind.WORD]:
        typed = "" if is_unspaced(tokens[-1].text) else tokens[-1].text
    elif kinds == [Kind.NUMBER, Kind.MARK] and tokens[-1].text in ".,:'’":
        return None
    elif kinds == [Kind.WORD, Kind.MARK] and tokens[-1].text in APOSTROPHES:
        typed = tokens[-2].text + tokens[-1].text
    if len(typed) > MAX_WORD:
        return None
    end = len(text) - len(typed)
    return Caret(text[max(0, end - CONTEXT_CHARACTERS) : end], typed)
