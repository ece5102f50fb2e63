"""Where sentences end. The abbreviations of every installed language apply to all text."""

import re
from collections.abc import Iterator, Sequence

from nplm_keyboard.text.language import Language, for_all_languages, installed_languages
from nplm_keyboard.text.marks import (
    OPENING_MARKS,
    SENTENCE_ENDS,
    SPACED_SENTENCE_ENDS,
    TWO_WAY_MARKS,
    WIDE_CLOSING_MARKS,
    WIDE_SENTENCE_ENDS,
)

#: What may close between a sentence's last mark and its end.
CLOSERS = f")]”“»«{TWO_WAY_MARKS}{WIDE_CLOSING_MARKS}"
_LONGEST_ABBREVIATION = 24
_ONE_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*")
_LINE = re.compile(rf"\S(?:{_ONE_LINE.pattern}\S)?")
_POSSIBLE_END = re.compile(
    rf"""
      [{SPACED_SENTENCE_ENDS}] [{re.escape(CLOSERS)}]{{0,3}}+ (?:\s»)?+ (?P<gap> \s++ )
    | [{WIDE_SENTENCE_ENDS}] [”{WIDE_CLOSING_MARKS}]?+ (?P<wide_gap> \s*+ )
      (?= [^{WIDE_SENTENCE_ENDS}”{WIDE_CLOSING_MARKS}] )
    """,
    re.VERBOSE,
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)+")


@for_all_languages
def _titles(languages: Sequence[Language]) -> set[str]:
    return {f"{title.lower()}." for one in languages for title in one.titles}


@for_all_languages
def _abbreviations(languages: Sequence[Language]) -> set[str]:
    return {f"{word.lower()}." for one in languages for word in one.abbreviations}


def last_word(text: str) -> str:
    words = text[-_LONGEST_ABBREVIATION:].split()
    return words[-1].lstrip(OPENING_MARKS + TWO_WAY_MARKS) if words else ""


def ends_with_title(text: str) -> bool:
    """As `Dr.` does: a name comes next."""
    return last_word(text).lower() in _titles()


def ends_with_initials(text: str) -> bool:
    """As `U.` and `U.S.` do. A word of one letter, such as `I`, ends its sentence."""
    word = last_word(text)
    if not word.isupper() or not _INITIALS.fullmatch(word):
        return False
    return not any(word[:-1] in one.capital_words for one in installed_languages().values())


def ends_with_abbreviation(text: str) -> bool:
    """As `approx.` and `e.g.` do."""
    return last_word(text).lower() in _abbreviations()


def ends_sentence(text: str) -> bool:
    """Whether `text`, with or without spaces after it, ends with the end of a sentence."""
    text = text.rstrip()
    last = text.rstrip(CLOSERS + " \u00a0\u202f")[-1:]
    if not last or last not in SENTENCE_ENDS or text.endswith(".."):
        return False
    return not (ends_with_title(text) or ends_with_abbreviation(text) or ends_with_initials(text))


def is_one_line(text: str) -> bool:
    return _ONE_LINE.fullmatch(text) is not None


def line_spans(text: str) -> Iterator[range]:
    """The lines that are not empty, without the spaces round them."""
    return (range(*line.span()) for line in _LINE.finditer(text))


def sentence_spans(line: str) -> Iterator[range]:
    """The sentences of one line that has no spaces round it."""
    start = 0
    for match in _POSSIBLE_END.finditer(line):
        end, following = match.span("wide_gap" if match["gap"] is None else "gap")
        if match["gap"] is not None:
            last_words = line[max(start, end - _LONGEST_ABBREVIATION) : end]
            if line[following : following + 1].islower() or not ends_sentence(last_words):
                continue
        yield range(start, end)
        start = following
    yield range(start, len(line))


def sentences(text: str) -> Iterator[str]:
    """The first of each line opens with a line end, and the rest with a space."""
    for place in line_spans(text):
        line = text[place.start : place.stop]
        for span in sentence_spans(line):
            yield (" " if span.start else "\n") + " ".join(line[span.start : span.stop].split())
