"""The edit that accepting a word makes, and how much typing one undo takes back."""

from enum import Enum, auto

import regex

from nplm_keyboard.keyboard.field import Edit
from nplm_keyboard.text.caret import last_chunk
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.language import all_clitics, all_contractions
from nplm_keyboard.text.marks import APOSTROPHES, CLOSING_MARKS, OPENING_MARKS
from nplm_keyboard.text.segmenting import is_unspaced, takes_no_space
from nplm_keyboard.text.sentences import ends_with_abbreviation, ends_with_initials
from nplm_keyboard.text.slips import may_be_slip_for
from nplm_keyboard.text.tokeniser import CLOSING_QUOTE, Kind, chunk_tokens

SPACES = frozenset(" \u00a0")
_ELISION = regex.compile(rf"[{APOSTROPHES}]\w(?=[ -])")
_OPENING_GUILLEMET = regex.compile(r"(?<![\w.,!?…])«")
_TELLING_REST = 3  # fewer letters after the caret are as likely a word of their own


class Space(Enum):
    """What an accepted word left just before the caret."""

    NONE = auto()
    ADDED = auto()
    PASSED = auto()  # the text had a space there already
    OWED = auto()  # none yet, but a next word would need one


def rest_of_word(after: str) -> str:
    """The part of `after` that would join a word typed at the caret."""
    chunk = after.split(None, 1)[0] if after[:1].strip() else ""
    token = chunk_tokens("a" + chunk)[0]
    return token.text[1:] if token.kind is Kind.WORD else ""


def starts_with_elision(text: str) -> bool:
    """As `'s ochtends` and `'t is` do, where the apostrophe opens no quotation."""
    word = _ELISION.match(text)
    return word is not None and key_of(word[0]) in all_clitics() | all_contractions()


def is_misspelt_across(before: str, after: str, word: str, replaces: int) -> bool:
    """Whether the letters on both sides of the caret are one misspelling of `word`."""
    rest = rest_of_word(after)
    whole = key_of(before[len(before) - replaces :] + rest)
    return len(rest) >= _TELLING_REST and may_be_slip_for(whole, key_of(word))


def accept(
    before: str,
    after: str,
    word: str,
    replaces: int,
    *,
    automatic_space: bool = True,
    typed_in_front: bool = False,
) -> tuple[Edit, Space]:
    """Put `word` in place of the word at the caret.

    `typed_in_front` says that the writer began this word right in front of another, which must
    then survive, unless it is plainly the end of `word`.
    """
    if not replaces and (is_unspaced(word[:1]) or _continues_initials(before, word)):
        return Edit(text=word), Space.NONE
    rest = rest_of_word(after) if replaces else ""
    if typed_in_front and not (len(rest) > 1 and key_of(word).endswith(key_of(rest))):
        rest = ""
    if replaces and word.endswith(tuple(APOSTROPHES)) and after.startswith(word[-1], len(rest)):
        rest += word[-1]  # as in po'
    following = after[len(rest) :][:1]
    text = " " + word if not replaces and _needs_space(before) else word
    bare = Edit(replaces, len(rest), text), Space.NONE
    # A writer who sets a Latin word tight against Chinese does so on both sides.
    tight = takes_no_space(word[-1:]) or is_unspaced(before[: len(before) - replaces][-1:])
    if tight and (takes_no_space(following) or not following.isalnum()):
        return bare
    if following.isalnum():
        return Edit(replaces, len(rest), text + " "), Space.PASSED
    if not automatic_space or word[-1:].isspace():
        return bare
    if following in SPACES:
        return Edit(replaces, len(rest), text, move=1), Space.PASSED
    if following.strip() and following not in OPENING_MARKS:
        return Edit(replaces, len(rest), text), Space.OWED
    return Edit(replaces, len(rest), text + " "), Space.ADDED


def shares_undo(last: str, typed: str) -> bool:
    """Whether `typed` is undone with the character before it: a step is a word and its space."""
    if "\n" in (last, typed):
        return False
    return typed.isspace() or not (last.isspace() or takes_no_space(last))


def _continues_initials(before: str, word: str) -> bool:
    """As in `U.S.` and `i.e.`"""
    if len(word) != 1 or not before.endswith("."):
        return False
    return ends_with_initials(before) or ends_with_abbreviation(f"{before}{word}.")


def _needs_space(before: str) -> bool:
    if takes_no_space(before[-1:]):
        return False
    if last_chunk(before) == "»":  # it opens in German, and closes what « opened in French
        return _OPENING_GUILLEMET.search(before) is not None
    tokens = chunk_tokens(last_chunk(before))
    return bool(tokens) and (before[-1] in CLOSING_MARKS or tokens[-1].key == CLOSING_QUOTE)
