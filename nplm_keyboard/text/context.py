"""A chunk's tokens as a predictor should read them."""

import regex

from nplm_keyboard.text.sentences import (
    ends_with_abbreviation,
    ends_with_initials,
    ends_with_title,
)
from nplm_keyboard.text.tokeniser import SENTENCE_BREAKS, SYMBOL, Kind, Token, chunk_tokens

_ORNAMENT = regex.compile(r"[\p{So}\p{Sk}\p{Mn}\p{Me}\p{Cf}•‣⁃∙·▪▫◾◽→⇒--□°^`´]", regex.V1)


def context_tokens(chunk: str) -> list[tuple[Token, bool]]:
    """Each token, and whether its sentence goes on after it.

    What would mislead is left out: emoji and bullets, which models know only as unknown symbols;
    the stop of an abbreviation; and all of one like `e.g.`, whose letters are no words.
    """
    tokens = [
        token
        for token in chunk_tokens(chunk)
        if token.key != SYMBOL or not _ORNAMENT.match(token.text)
    ]
    read: list[tuple[Token, bool]] = []
    so_far = ""
    for token in tokens:
        so_far += token.text
        if token.key != ".":
            read.append((token, token.key not in SENTENCE_BREAKS))
        elif ends_with_abbreviation(so_far):
            if so_far.count(".") > 1:
                read = [pair for pair in read if pair[0].kind is Kind.MARK and pair[0].key != "."]
        else:
            read.append((token, ends_with_title(so_far) or ends_with_initials(so_far)))
    return read
