"""What the keys after a pick do to the space that it left."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import regex

from nplm_keyboard.keyboard.editing import Space, starts_with_elision
from nplm_keyboard.keyboard.field import Edit
from nplm_keyboard.text.caret import last_chunk
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.language import Language, installed_languages
from nplm_keyboard.text.marks import APOSTROPHES, CLOSING_MARKS
from nplm_keyboard.text.segmenting import WIDE_MARKS

_JOINERS = frozenset("-/–—·")
_NO_BREAK_SPACES = frozenset("\u00a0\u202f")
_QUOTES = frozenset(APOSTROPHES + '"')
#: Marks that close what they opened, and those that close what another did.
_OPENERS = {mark: mark for mark in "\"'*_`~"} | {"’": "‘", "“": "„", "‘": "‚", "›": "‹", ">": "<"}
_EYES = frozenset(":;")
_NOSE = regex.compile(r"[:;]['’]?-?")
_FACE = regex.compile(rf"{_NOSE.pattern}(?:\)+|\(+|[DPpOo/])")


def _closes(mark: str, line: str) -> bool:
    if mark not in _OPENERS:
        return False
    opener, closer = regex.escape(_OPENERS[mark]), regex.escape(mark)
    found = regex.finditer(rf"(?r)(?<![\w{opener}]){opener}+(?=[^\s{opener},;)—])(?!\.\s)", line)
    opened = next((one for one in found if not starts_with_elision(line[one.start() :])), None)
    return opened is not None and not regex.search(rf"\S{closer}(?!\w)", line[opened.end() :])


@dataclass(frozen=True)
class Spacing:
    """The space after a picked word, for as long as a key can still take it back.

    A dash or a quotation mark may join or open, and a colon may begin a face such as `:)`.
    Only the keys after it tell which.
    """

    space: Space
    line: str  # up to the end of the word
    gap: str  # the space itself
    language: Callable[[], Language]  # found only if a key calls for it
    tail: str = ""  # typed since
    joined: bool = False  # from the start, if the space is owed

    @property
    def owed(self) -> str:
        return self.gap if self.joined and not self.tail else ""

    @property
    def reach(self) -> int:
        """How many characters before the caret may still change."""
        return len(self.tail) + (not self.joined)

    @property
    def _clitics(self) -> tuple[str, ...]:
        language = self.language()
        return language.clitics + language.contractions

    def after(self, text: str) -> tuple[Edit | None, "Spacing | None"]:
        """What typing `text` does, or None for the usual; and what is still open after that."""
        if self.tail:
            return self._go_on(text)
        if text == " ":
            return Edit(text=self.owed), None  # the writer has now chosen the space, so it stays
        if text in _NO_BREAK_SPACES:
            return Edit(self.reach, 0, text), None
        if self._is_closing(text[0]):
            may_open_face = replace(self, tail=text, joined=True) if text in _EYES else None
            return self._write(text, joined=True), may_open_face
        if text in _JOINERS or text in _QUOTES:
            return Edit(text=text), replace(self, tail=text)
        return (Edit(text=self.owed + text) if self.owed else None), None

    def before_pick(self, word: str, replaces: int) -> Edit | None:
        """A picked word joins a mark, or gets the space that is owed, as a typed one would."""
        if self.tail[:1] in _EYES:
            return self._write(self.tail, joined=True) if replaces and not self.joined else None
        follows_mark = len(self.tail) == 1 + replaces and not (replaces and self.joined)
        if follows_mark and self._joins(self.tail[0] + word):
            return self._write(self.tail, joined=True)
        parts = self.joined and len(self.tail) < 2 and not replaces
        return self._write(self.tail, joined=False) if parts else None

    def before_enter(self) -> Edit | None:
        """Enter itself is left to the field, where it may send a message."""
        if not self.tail:
            return None if self.owed else Edit(before=1)
        joined = self._joins(self.tail + "\n")
        return None if joined == self.joined else self._write(self.tail, joined=joined)

    def _is_closing(self, mark: str) -> bool:
        if mark in WIDE_MARKS or _closes(mark, self.line):
            return True
        usage = {one.marks.touches_word_before(mark) for one in installed_languages().values()}
        return usage.pop() if len(usage) == 1 else self.language().marks.touches_word_before(mark)

    def _go_on(self, text: str) -> tuple[Edit | None, "Spacing | None"]:
        tail = self.tail + text
        joined = self._joins(tail)
        # `'s` is a clitic until it becomes `'so`.
        longest = max(map(len, self._clitics), default=0)
        undecided = tail[0] in APOSTROPHES and tail[1:].isalpha() and len(tail) <= longest
        undecided |= tail[0] in _QUOTES and tail[1:] == "."  # it may begin an ellipsis
        if tail[0] in _EYES:  # `:D` is a face until it becomes `:Do`
            undecided = bool(_NOSE.fullmatch(tail) or _FACE.fullmatch(tail))
        edit = Edit(text=text) if joined == self.joined else self._write(tail, joined=joined)
        if undecided:
            return edit, replace(self, tail=tail, joined=joined)
        return (None if joined == self.joined else edit), None

    def _joins(self, tail: str) -> bool:
        mark, following, word = tail[0], tail[1], last_chunk(self.line)
        if mark in _EYES:
            face = _FACE.match(tail)
            goes_on = tail[-1].isalnum() or tail.endswith("//")
            return not face or (goes_on and face[0] != tail and ")" not in tail)
        if mark in "–—" and mark in self.language().marks.bracketing:
            return following in CLOSING_MARKS
        if mark == "—":
            return not following.isspace()
        if mark in "-–" and following.isdigit():
            return not word.islower()  # a name's number, where the other is a minus
        if mark in _JOINERS:
            return following.isalnum()
        if tail[1:] in ("..", "…"):
            return False
        if not following.isalnum():
            return following.isspace() or following in CLOSING_MARKS + "—"  # no quotation opens so
        if mark not in APOSTROPHES:
            return False
        ending = regex.split(r"[^\w'’]", tail)[0]
        whole, elided = key_of(word + ending), key_of(word + mark)
        return any(
            clitic == elided or (len(clitic) >= len(ending) and whole.endswith(clitic))
            for clitic in self._clitics
        )

    def _write(self, tail: str, *, joined: bool) -> Edit:
        """Rewrite all since the word. Where text follows, the space moves behind the caret."""
        passed = self.space is Space.PASSED
        if not joined:
            return Edit(self.reach, int(passed), self.gap + tail)
        return Edit(self.reach, 0, tail + self.gap * passed, -passed)
