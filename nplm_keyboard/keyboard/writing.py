"""The rules that change text: accepting, undoing that, the automatic space and capitals."""

from dataclasses import dataclass, replace

from nplm_keyboard.assistant import Suggestion
from nplm_keyboard.assistant.events import Event
from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.keyboard.capitals import capitalise
from nplm_keyboard.keyboard.echo import echo
from nplm_keyboard.keyboard.editing import SPACES, Space, accept, rest_of_word, starts_with_elision
from nplm_keyboard.keyboard.field import Edit, Origin
from nplm_keyboard.keyboard.pages import Page
from nplm_keyboard.keyboard.spacing import Spacing
from nplm_keyboard.text.caret import MAX_CHUNK, TAIL_CHARACTERS, Caret, read_caret
from nplm_keyboard.text.detection import language_at
from nplm_keyboard.text.language import Language, installed_languages, languages_in_use

_LONGEST_ECHO = 1000  # characters


@dataclass(frozen=True)
class _Undo:
    edit: Edit
    saved: int


@dataclass(frozen=True)
class _InFront:
    """Words put right in front of another, which a pick must not take for their own end."""

    starts: range = range(0)
    other: str = ""

    def spares(self, start: int | None, typed: str, rest: str) -> bool:
        if typed + rest == self.other:  # what was put there is gone again
            return False
        # An arrow key may have added to what follows the caret, and Delete taken from it.
        follows = rest.endswith(self.other) or self.other.endswith(rest)
        return self.other != "" and start in self.starts and follows


class Writing:
    def __init__(self, page: Page, preferences: Preferences) -> None:
        self._page, self._preferences = page, preferences
        self.keys_saved: Event[int] = Event()
        self.finished_words: Event[str] = Event()  # to say aloud, if the writer wants that
        self._in_front = _InFront()
        self._spacing: Spacing | None = None
        self._pick: _Undo | None = None
        self._capital: Edit | None = None  # what gives the small letter back

    def interrupt(self) -> None:
        """Something else has changed the text or moved the caret."""
        self._spacing = self._pick = self._capital = None

    @property
    def word_start(self) -> int | None:
        """None where no word is being typed, as in an address."""
        caret = self._read_caret()
        return self._page.caret - len(caret.typed) if caret else None

    @property
    def _typed_word(self) -> str:
        caret = self._read_caret()
        return caret.typed if caret else ""

    def _read_caret(self) -> Caret | None:
        return read_caret(self._page.around(MAX_CHUNK, 0)[0])

    @property
    def owed_space(self) -> str:
        """What the last pick has left to be put in if another word begins."""
        return self._spacing.owed if self._spacing else ""

    def _echo(self, added: str) -> None:
        settings = self._preferences.now
        wanted = settings.speak_typing != "off"
        if wanted and (words := echo(self._page.around(_LONGEST_ECHO, 0)[0], added, settings)):
            self.finished_words.emit(words)

    def note_typed(self, text: str) -> None:
        self._echo(text)
        start = self._page.caret - len(text)
        if text.isalpha() and self.word_start == start:
            self._note_word(start, text)

    def _note_word(self, start: int, text: str, replaced_ahead: int = 0) -> None:
        ahead = self._page.around(0, MAX_CHUNK)[1][replaced_ahead:]
        self._in_front = _InFront(range(start, start + len(text)), rest_of_word(ahead))

    def _language(self) -> Language:
        settings, before = self._preferences.now, self._page.around(TAIL_CHARACTERS, 0)[0]
        in_use = languages_in_use(installed_languages().values(), settings.languages)
        found = language_at(Caret(before + " ", ""), in_use, settings.opening_language)
        return found or Language()

    def _accepting(self, suggestion: Suggestion) -> tuple[Edit, Space]:
        before, after = self._page.around(MAX_CHUNK + suggestion.replaces, MAX_CHUNK)
        start = self.word_start
        # Another program may tell what follows the caret only after the word has begun.
        begun_here = self._page.host is not None and start is not None and start >= 0
        spared = self._in_front.spares(start, self._typed_word, rest_of_word(after))
        edit, space = accept(
            before,
            after,
            suggestion.word,
            suggestion.replaces,
            automatic_space=self._preferences.now.automatic_space,
            typed_in_front=begun_here or spared,
        )
        if space is Space.PASSED and not self._page.can(Edit(move=1)):
            return replace(edit, move=0), Space.OWED if edit.move else Space.ADDED
        return edit, space

    def can_accept(self, suggestion: Suggestion) -> bool:
        return self._page.host is None or self._page.can(self._accepting(suggestion)[0])

    def accept(self, suggestion: Suggestion) -> None:
        if self._spacing and (
            join := self._spacing.before_pick(suggestion.word, suggestion.replaces)
        ):
            self._try(join)
            # An ending such as the `m` of `I'm` has now become part of the word before it.
            if not suggestion.replaces and (begun := self._typed_word):
                suggestion = replace(suggestion, word=begun + suggestion.word, replaces=len(begun))
        edit, space = self._accepting(suggestion)
        undo = edit.inverse(*self._page.around(edit.before, edit.after + edit.move))
        self.interrupt()
        self._note_word(self._page.caret - edit.before, edit.text, edit.after)
        self._page.apply(edit, reach=undo.before)
        self._pick = _Undo(undo, max(0, len(edit.text) - edit.before - edit.after - 1))
        line = self._page.around(TAIL_CHARACTERS, 0)[0].rpartition("\n")[2]
        if space is Space.OWED:
            self._spacing = Spacing(space, line, " ", self._language, joined=True)
        elif space is not Space.NONE and line[-1:] in SPACES:
            self._spacing = Spacing(space, line[:-1], line[-1], self._language)
        self.keys_saved.emit(self._pick.saved)
        self._echo(edit.text + " " * edit.move + self.owed_space)

    def correct(self, start: int, end: int, text: str) -> None:
        edit = Edit(self._page.caret - start, end - self._page.caret, text)
        undo = edit.inverse(*self._page.around(edit.before, edit.after))
        self.interrupt()
        self._page.apply(edit)
        self._pick = _Undo(undo, 0)

    def type_shifted(self, entry: Suggestion) -> None:
        """A mark goes in as if it were typed, and a word as if it were picked."""
        if entry.replaces:
            self.accept(entry)
        elif not self.enter(entry.word):
            self._page.apply(Edit(text=entry.word))
            self._echo(entry.word)

    def undo_pick(self) -> bool:
        pick = self._pick
        if not pick or not self._page.can(pick.edit):
            return False
        self.interrupt()
        self._page.apply(pick.edit, Origin.RESTORED)
        self.keys_saved.emit(-pick.saved)
        return True

    def undo_capital(self) -> bool:
        edit = self._capital
        self.interrupt()
        return edit is not None and self._try(edit)

    def enter(self, text: str) -> bool:
        """Type `text` if a rule has a say in it. False leaves it to be typed as usual."""
        spacing, capital = self._spacing, self._capital
        self.interrupt()
        if capital and starts_with_elision(self._page.around(2, 0)[0] + text):
            self._try(capital)  # `'s ochtends` keeps its small letter
        if text == "\n" and self._page.host and self._page.host.keys_overtake_edits:
            return False  # a deletion would take the line break
        if spacing and text == "\n":
            if (closing_up := spacing.before_enter()) and self._try(closing_up):
                return False
            spacing = None
        edit, following = spacing.after(text) if spacing else (None, None)
        if edit and self._try(edit, following.reach if following else 0):
            self._spacing = following
            self.note_typed("" if spacing and text == " " and not spacing.tail else text)
            return True
        return self._preferences.now.automatic_capitals and self._capitalise(text)

    def _capitalise(self, text: str) -> bool:
        before = self._page.around(MAX_CHUNK, 0)[0]
        edit = capitalise(before, text, self._language) if self._page.wants_capitals else None
        if not edit or not self._try(edit, len(edit.text)):
            return False
        if text == "\n":
            return False
        self._capital = Edit(len(edit.text), 0, before[len(before) - edit.before :] + text)
        self.note_typed(text)
        return True

    def _try(self, edit: Edit, reach: int = 0) -> bool:
        if possible := self._page.can(edit):
            self._page.apply(edit, reach=reach)
        return possible
