"""Completing an added entry that the tokeniser takes for several words, a number or an address."""

import numpy as np
import regex

from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.prediction.writer import Writer
from nplm_keyboard.text.caret import Caret
from nplm_keyboard.text.casing import key_of

_REACH, _STARTS, _MOST = 100, 4, 3
_START = regex.compile(r"(?<=\A|[\s(\[\"“‘«])[^\s(\[\"“‘«]")
# So that `the ` does not bring up every entry that begins with that word.
_TELLING = regex.compile(r"(?:\S\S|\d)\Z")


def entries_ending(text: str, caret: Caret | None, writer: Writer) -> list[Suggestion]:
    """Those whose start `text` ends with, where that is more than the word at the caret."""
    table, line = writer.added.table, text[-_REACH:].rpartition("\n")[2]
    if not table or not _TELLING.search(line):
        return []
    for start in [*_START.finditer(line)][-_STARTS:]:
        typed = line[start.start() :]
        span = table.starting_with(key_of(typed))
        if span and not (caret and caret.typed == typed):
            keys = table.keys(np.array(span[:_MOST]))
            return [
                Suggestion(
                    writer.added.spellings[key],
                    len(typed),
                    1 / len(span),
                    SuggestionKind.COMPLETION,
                )
                for key in keys
                if not writer.bars(key, ())
            ]
    return []
