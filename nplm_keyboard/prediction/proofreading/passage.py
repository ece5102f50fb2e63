"""A stretch of text as tokens with their places, and which of them are the writer's prose."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from nplm_keyboard.prediction.proofreading.fences import fenced_code
from nplm_keyboard.system.arrays import Ids
from nplm_keyboard.text.tokeniser import (
    LINE,
    SENTENCE_BREAKS,
    START,
    Kind,
    Token,
    chunk_tokens,
    find_chunks,
)

Flags = NDArray[np.bool_]
_LONGEST_WORD = 40
_SHORTEST_WRAPPED_LINE = 50
# Repeats that can fail are bounded, or start only where a chunk does, which keeps this linear.
# A backtick that touches a word on its outer side is more likely an apostrophe.
_CODE = regex.compile(
    r"""
      (?<![\p{LC}\p{M}\d`]) `++ (?:
          [^`\s]{1,200}+ `++ | [^`\n]{1,200}+ `++ (?!\p{LC})
      )
    | </?[A-Za-z][^<>\n]{0,200}> | &[a-z]{2,8};
    | \[\^[\w-]{1,40}\] | (?<=\])\[[\w-]{1,40}\] | (?<!\w):[a-z][\w+-]{0,40}:
    | (?<![^\s(\[“"']) (?=(?:(?!\]\()\S){0,80}? (?:
          [\p{L}\d]_+[\p{L}\d] | \p{Ll}\p{Lu} | \p{L}\.\p{Ll} | \p{L}(?:\(\)|::|[={\\]) | /\S{1,40}/
      ) | (?:--?|[\#$\\/.~])\p{L} ) [^\s]*[\p{L}\d]
    """,
    regex.VERBOSE,
)
_BACKTICK_IN_WORD = regex.compile(r"(?<=[\p{LC}\p{M}\d])`(?=\p{LC})")


def stand_in(text: str) -> str:
    """As long as `text`, and read as one code."""
    return "x".ljust(len(text), "0") if len(text) > 1 else "0"


def mask_code(text: str) -> str:
    """Code, markup, paths and the like become stand-ins of the same length."""
    parts: list[str] = []
    start = 0
    for span in fenced_code(text):
        parts += _mask_inline(text[start : span.start]), stand_in(text[span.start : span.stop])
        start = span.stop
    return "".join(parts) + _mask_inline(text[start:])


def _mask_inline(text: str) -> str:
    masked = _CODE.sub(lambda match: stand_in(match[0]), text)
    return _BACKTICK_IN_WORD.sub("'", masked)


@dataclass(frozen=True)
class Passage:
    text: str
    tokens: list[Token]  # from START
    starts: list[int]
    shapes: Ids
    is_word: Flags
    opens_sentence: Flags
    follows_space: Flags  # spaces alone part it from the word before
    is_attached: Flags  # by a hyphen, slash or apostrophe, to more than a word

    def end(self, place: int) -> int:
        return self.starts[place] + len(self.tokens[place].text)


def read_passage(text: str) -> Passage:
    tokens, starts = map(list, zip((Token(START, "", Kind.MARK), 0), *_tokens(text), strict=True))
    is_word = np.array([t.kind is Kind.WORD and len(t.text) <= _LONGEST_WORD for t in tokens])
    joins = np.array([token.text in ("-", "/", "'", "’", "\u00ad") for token in tokens])
    ends = np.add(starts, [len(token.text) for token in tokens])
    touches = np.roll(ends, 1) == starts
    return Passage(
        text,
        tokens,
        starts,
        np.array([token.shape for token in tokens], np.intp),
        is_word,
        np.roll([token.key in SENTENCE_BREAKS for token in tokens], 1),
        is_word & np.roll(is_word, 1) & ~touches,
        (touches & np.roll(joins, 1)) | np.roll(touches & joins, -1),
    )


def _tokens(text: str) -> Iterator[tuple[Token, int]]:
    line_start = 0
    for chunk in find_chunks(text):
        start = chunk.start()
        for token in chunk_tokens(chunk[0]):
            if token.key == LINE:
                is_long, line_start = start - line_start >= _SHORTEST_WRAPPED_LINE, chunk.end()
                is_single = token.text.count("\n") <= 1
                if is_long and is_single and text[line_start : line_start + 1].islower():
                    continue  # the sentence goes on
            yield token, start
            start += len(token.text)
