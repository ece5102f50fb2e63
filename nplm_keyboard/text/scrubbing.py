"""Taking numbers, addresses, codes and forgotten words out of text before it is stored."""

import re
from typing import Protocol

import regex

from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import as_seen
from nplm_keyboard.text.marks import without_marks
from nplm_keyboard.text.segmenting import UNSPACED_RUN, is_unspaced
from nplm_keyboard.text.tokeniser import Kind, chunk_tokens, chunks

# Each stand-in reads as the kind of token that it replaces, so the words around it still count.
_ADDRESS, _NUMBER, ANY_CODE, FORGOTTEN = "@", "0", "x0", "□"
_JOINERS = re.compile(r"[-–—]+|\.{2,}|…|[/,'’]")
_KEYED_MARK = regex.compile(r"[!-~\p{Sc}§¶°¬¦±×÷]")  # such as keyboards have, and passwords use
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}[.&])+[^\W\d_]{1,2}")
_SHORT_ADDRESS = re.compile(r"[a-z]{1,2}\.[a-z]{2}")  # which would pass for initials
_ODD_DIGIT = regex.compile(r"\p{Numeric_Type=Digit}")  # raised or circled
_NUMERIC = re.compile(r"[\W\d]*(?:st|nd|rd|th|s|am|pm)?")
_CASE_CHANGE = re.compile(r"[a-z][A-Z]")
# Markdown's footnote marks, and its pairs of marks round a word.
_MARKUP = re.compile(r"\[\^\w{1,20}\]:?|\A(?:==|~~)|(?:==|~~)(?=\W{0,4}\Z)")
_HAN_DIGIT = "[〇○零一幺二三四五六七八九壹贰叁肆伍陆柒捌玖]"
_DIGITS_IN_HAN = re.compile(rf"{_HAN_DIGIT}(?:[\s\-，,、]?{_HAN_DIGIT}){{5,}}")
# An input method in full-width mode writes an address or password in these forms.
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


class ForgottenWords(Protocol):
    def covers(self, word: str) -> bool:
        """Whether a word, as it is written, is forgotten or made from a forgotten name."""

    def spans_in(self, run: str) -> list[range]:
        """Where forgotten words lie in a run of Han, however it would be cut into words."""


class Blanker(dict[str, str]):
    """Remembers each chunk's verdict, so make a new one when the forgotten words change."""

    def __init__(self, forgotten: ForgottenWords) -> None:
        self._forgotten = forgotten

    def without_forgotten(self, text: str) -> str:
        return re.sub(r"\S+", lambda run: self[run[0]], text)

    def __missing__(self, run: str) -> str:
        self[run] = result = "".join(map(self._blank, chunks(run)))
        return result

    def _blank(self, chunk: str) -> str:
        if not is_unspaced(chunk):
            chunk = "".join(
                FORGOTTEN if t.kind is Kind.WORD and self._forgotten.covers(t.text) else t.text
                for t in chunk_tokens(chunk)
            )
        return chunk if chunk.isascii() else UNSPACED_RUN.sub(self._blank_han, chunk)

    def _blank_han(self, match: regex.Match[str]) -> str:
        characters = list(match[0])
        for span in self._forgotten.spans_in(match[0]):
            characters[span.start : span.stop] = [FORGOTTEN] * len(span)
        return re.sub(f"{FORGOTTEN}+", FORGOTTEN, "".join(characters))


class Scrubber(dict[str, str]):
    """Puts stand-ins for numbers, addresses and codes. Remembers each chunk's verdict."""

    def scrub(self, line: str) -> str:
        """For text with no secret's cue, since a sentence with one is not stored at all."""
        if not line.isascii():
            line = _DIGITS_IN_HAN.sub(_NUMBER, as_seen(line))
        return " ".join(map(self.__getitem__, line.split()))

    def _scrub_chunk(self, chunk: str) -> str:
        if stand_in := stand_in_for(chunk):
            # Only a sentence's punctuation survives; other marks may be part of the secret.
            return stand_in + (chunk[-1] if chunk[-1] in ".,;:!?" else "")
        return _MARKUP.sub("", chunk) or chunk

    def __missing__(self, run: str) -> str:
        self[run] = result = "".join(map(self._scrub_chunk, chunks(run)))
        return result


def stand_in_for(chunk: str) -> str | None:
    """What takes the place of a run that may be a secret; None for ordinary words."""
    if is_unspaced(chunk):
        return None
    core = without_marks(_MARKUP.sub("", chunk.translate(_NARROW)))
    if len(core) > 2 * MAX_WORD or _ODD_DIGIT.search(chunk):
        return ANY_CODE
    tokens = chunk_tokens(core)
    kinds = {token.kind for token in tokens}
    if Kind.ADDRESS in kinds or _SHORT_ADDRESS.fullmatch(core):
        return _ADDRESS
    if Kind.NUMBER in kinds:
        return _NUMBER if _NUMERIC.fullmatch(core) else ANY_CODE
    words = [token.text for token in tokens if token.kind is Kind.WORD]
    if any(len(word) > MAX_WORD or len(_CASE_CHANGE.findall(word)) > 2 for word in words):
        return ANY_CODE
    if _INITIALS.fullmatch(core):
        return None
    marks = [token.text for token in tokens if token.kind is Kind.MARK]
    odd = any(_KEYED_MARK.match(mark) and not _JOINERS.fullmatch(mark) for mark in marks)
    return ANY_CODE if words and (odd or marks.count("/") > 1) else None
