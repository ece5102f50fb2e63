"""What sets Chinese apart: its characters, its marks, and words with no spaces between them."""

import regex

#: Both are for use inside a character class. `re` takes a millisecond to compile each such class,
#: which start-up would feel, so most patterns with them use `regex`.
HAN = "々〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
WIDE_MARKS = "，。、！？；：（）《》〈〉「」『』【】～"
MAX_HAN_WORD = 16

HAN_RUN = regex.compile(f"[{HAN}]+")
_SPACE_IN_CHINESE = regex.compile(f"(?<=[{HAN}{WIDE_MARKS}]) (?=[{HAN}{WIDE_MARKS}])")


def is_han(word: str) -> bool:
    return not word.isascii() and HAN_RUN.fullmatch(word) is not None


def has_han(text: str) -> bool:
    return not text.isascii() and HAN_RUN.search(text) is not None


def is_chinese(character: str) -> bool:
    """Whether it is one of those that are written with no space beside them."""
    return is_han(character) or (character != "" and character in WIDE_MARKS)


def last_han_run(text: str, longest: int) -> str:
    """The Han characters that `text` ends with."""
    match = HAN_RUN.match(text[-longest:][::-1])
    return match.group()[::-1] if match else ""


def close_up(text: str) -> str:
    """Take out the spaces that joining wrapped lines leaves in Chinese."""
    return _SPACE_IN_CHINESE.sub("", text)


def segment(run: str) -> list[str]:
    """The words of a run of Han characters."""
    import rjieba  # its dictionary takes 30 MB, which other languages should not pay

    return rjieba.cut(run)
