"""The edits that accepting a word makes, and what the next key does to its space."""

from dataclasses import dataclass
from enum import Enum, auto

from nplm_keyboard.text.caret import last_chunk
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.segmenting import WIDE_MARKS, is_unspaced, takes_no_space
from nplm_keyboard.text.tokeniser import CLOSING_QUOTE, Kind, chunk_tokens

_CLOSING_MARKS = frozenset(".,!?;:)]}…”»")
_TAKES_SPACE_BACK = _CLOSING_MARKS | frozenset(WIDE_MARKS)
_SPACES = frozenset(" \u00a0")


class Space(Enum):
    """What an accepted word left just before the caret."""

    NONE = auto()
    ADDED = auto()
    PASSED = auto()  # the text had a space there already


@dataclass(frozen=True)
class Edit:
    """Replace some characters on each side of the caret, then move it."""

    before: int = 0
    after: int = 0
    text: str = ""
    move: int = 0
    space: Space = Space.NONE

    def apply(self, before: str, after: str) -> tuple[str, str]:
        """The text on each side of the caret afterwards."""
        start = before[: len(before) - self.before] + self.text
        whole, caret = start + after[self.after :], len(start) + self.move
        return whole[:caret], whole[caret:]


def rest_of_word(after: str) -> str:
    """The part of `after` that would join a word typed at the caret."""
    chunk = after.split(None, 1)[0] if after[:1].strip() else ""
    token = chunk_tokens("a" + chunk)[0]
    return token.text[1:] if token.kind is Kind.WORD else ""


def accept(
    before: str,
    after: str,
    word: str,
    replaces: int,
    *,
    automatic_space: bool = True,
    typed_in_front: bool = False,
) -> Edit:
    """Put `word` in place of the word at the caret.

    `typed_in_front` says that the writer began this word right in front of another, which must
    then survive, unless it is plainly the end of `word`.
    """
    if is_unspaced(word[:1]) and not replaces:
        return Edit(text=word)
    rest = rest_of_word(after) if replaces else ""
    if typed_in_front and not (len(rest) > 1 and key_of(word).endswith(key_of(rest))):
        rest = ""
    following = after[len(rest) :][:1]
    text = " " + word if not replaces and _needs_space(before) else word
    # A writer who sets a Latin word tight against Chinese does so on both sides.
    tight = takes_no_space(word[-1:]) or is_unspaced(before[: len(before) - replaces][-1:])
    if tight and (takes_no_space(following) or not following.isalnum()):
        return Edit(replaces, len(rest), text)
    if following.isalnum():
        return Edit(replaces, len(rest), text + " ", space=Space.PASSED)
    if not automatic_space:
        return Edit(replaces, len(rest), text)
    if following in _SPACES:
        return Edit(replaces, len(rest), text, move=1, space=Space.PASSED)
    if following.strip() and following not in "([{“«":
        return Edit(replaces, len(rest), text)
    return Edit(replaces, len(rest), text + " ", space=Space.ADDED)


def _needs_space(before: str) -> bool:
    if takes_no_space(before[-1:]):
        return False
    tokens = chunk_tokens(last_chunk(before))
    return bool(tokens) and (before[-1] in _CLOSING_MARKS or tokens[-1].key == CLOSING_QUOTE)


def after_accepting(space: Space, before: str, key: str) -> Edit | None:
    """What a key does straight after an accepted word; None if it acts as usual."""
    if space is Space.NONE:
        return None
    if key == " ":
        return Edit()  # the writer has now chosen the space, so it stays
    if key == "\n":
        return Edit(before=1, text=key)
    closes_quote = key == '"' and before.rpartition("\n")[2].count('"') % 2 == 1
    if key not in _TAKES_SPACE_BACK and not closes_quote:
        return None
    if space is Space.PASSED:
        return Edit(before=1, text=key + before[-1], move=-1)
    return Edit(before=1, text=key)
