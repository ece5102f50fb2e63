"""Where a word is sure to take a capital. A wrong one costs the writer more than a missed one."""

import re
from collections.abc import Callable

from nplm_keyboard.text.language import Language
from nplm_keyboard.text.sentences import CLOSERS, ends_sentence, is_one_line, last_word

_LONGEST_OPENING = 80
# Spaces, and then whatever may stand before a first word: opening marks, bullets and emoji.
_LEAD_IN = re.compile(r"(?:\A|\s)[^\w.,;:!?»]*\Z")
_DOTTED_LETTERS = re.compile(r"(?:[^\W\d_]\.-?){2,}")
_SHORT_NUMBER = re.compile(r"(?<!\d)\d\d?(?!\d)")
_SPEECH_ENDS = re.compile(rf"[?!](?:\s?»|[{re.escape(CLOSERS)}]|\s+[-–—])")


def opens_sentence(before: str, language: Callable[[], Language]) -> bool:
    """Of a word after this text. The `language` is found only if the answer depends on it."""
    tail = before[-_LONGEST_OPENING:]
    if not (lead_in := _LEAD_IN.search(tail)):
        return False
    if not (rest := tail[: lead_in.start()]):
        return True
    if not is_one_line(lead_in[0]):
        return not (rest.endswith(",") and language().small_after_greeting)
    if not ends_sentence(rest):
        return False
    if rest.endswith("."):
        return not _may_go_on(rest, language())
    # “Why?” she asked.
    return not _SPEECH_ENDS.search(tail, max(0, len(rest) - 4))


def _may_go_on(text: str, language: Language) -> bool:
    """Whether the stop at its end may be that of an abbreviation or an ordinal."""
    word = last_word(text)
    if word[:1].isdigit() and text.splitlines()[-1].strip() == word:
        return False  # an item's number
    short = _SHORT_NUMBER.sub("0", word.lower()).removesuffix(".")
    return bool(_DOTTED_LETTERS.fullmatch(word)) or short in map(str.lower, language.doubtful_ends)
