"""What sets Chinese apart: its characters, its marks, and words with no spaces between them."""

from unicodedata import bidirectional

import regex

#: Both are for use inside a character class. `re` takes a millisecond to compile each such class,
#: which start-up would feel, so most patterns with them use `regex`.
UNSPACED = "々〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
WIDE_MARKS = "，。、！？；：（）《》〈〉「」『』【】～"
MAX_UNSPACED_WORD = 16

UNSPACED_RUN = regex.compile(f"[{UNSPACED}]+")
_SPACE_IN_CHINESE = regex.compile(f"(?<=[{UNSPACED}{WIDE_MARKS}]) (?=[{UNSPACED}{WIDE_MARKS}])")


def is_unspaced(word: str) -> bool:
    return not word.isascii() and UNSPACED_RUN.fullmatch(word) is not None


def has_right_to_left(text: str) -> bool:
    return any(bidirectional(character) in ("R", "AL") for character in set(text))


def has_unspaced(text: str) -> bool:
    return not text.isascii() and UNSPACED_RUN.search(text) is not None


def takes_no_space(character: str) -> bool:
    """Whether it is one of those that are written with no space beside them."""
    return is_unspaced(character) or (character != "" and character in WIDE_MARKS)


def last_unspaced_run(text: str, longest: int) -> str:
    """The Han characters that `text` ends with."""
    match = UNSPACED_RUN.match(text[-longest:][::-1])
    return match.group()[::-1] if match else ""


def close_up(text: str) -> str:
    """Take out the spaces that joining wrapped lines leaves in Chinese."""
    return _SPACE_IN_CHINESE.sub("", text)


def segment(run: str) -> list[str]:
    """The words of a run of Han characters."""
    import rjieba  # its dictionary takes 30 MB, which other languages should not pay

    return rjieba.cut(run)
