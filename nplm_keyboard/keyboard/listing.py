"""When a list shows, what it holds, and which keys are its own."""

from collections.abc import Callable
from functools import partial

from nplm_keyboard.assistant import Suggestion
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.bindings import PHRASE, Bindings
from nplm_keyboard.keyboard.keys import Key, Modifier
from nplm_keyboard.keyboard.marks import shifted
from nplm_keyboard.keyboard.offers import Offers
from nplm_keyboard.keyboard.pages import Page
from nplm_keyboard.keyboard.scanning import Scanner
from nplm_keyboard.keyboard.view import View, grey_text
from nplm_keyboard.keyboard.writing import Writing
from nplm_keyboard.text.caret import MAX_CHUNK, TAIL_CHARACTERS

#: Entries that are no predictions, each with what picking it does.
Choices = list[tuple[Suggestion, Callable[[], object]]]


class Listing:
    def __init__(
        self,
        jobs: Jobs,
        page: Page,
        writing: Writing,
        choices: Callable[[], Choices],
        changed: Callable[[], None],
    ) -> None:
        self._jobs, self._page, self._writing = jobs, page, writing
        self._choices_at_caret, self._changed = choices, changed
        self.offers = Offers(jobs, self._question, writing.can_accept, self._received)
        self.scanner = Scanner(jobs, changed)
        self.suspended = False
        self._choices: Choices = []
        self._marks: int | None = None  # the page of them that is on show
        self._dismissed: int | None = None  # where the word starts that Esc was pressed in
        self._scanned: list[Suggestion] = []

    @property
    def shows_marks(self) -> bool:
        return self._marks is not None

    @property
    def _is_wanted(self) -> bool:
        """Whether a list belongs at the caret, though it may be empty or not there yet."""
        if self.suspended or self._jobs.failed or not self._page.wants_list:
            return False
        start = self._writing.word_start
        if start != self._dismissed:
            self._dismissed = None
        return self.shows_marks or (start is not None and self._dismissed is None)

    @property
    def _at_line_start(self) -> bool:
        return not self._page.around(MAX_CHUNK, 0)[0].rpartition("\n")[2].strip()

    def takes(self, key: Key) -> bool:
        """Whether a key that is bound to the list goes to it now, rather than to the field."""
        if not self._is_wanted or (key.name == "Tab" and not self._takes_tab(key)):
            return False
        if self._page.host is None:
            return True
        if key.name.isdigit() and Modifier.CTRL in key.modifiers:
            return False  # browsers change tabs with these
        is_near = self.offers.pending and self._jobs.assistant is not None
        return is_near or bool(self.offers.suggestions)

    def _takes_tab(self, key: Key) -> bool:
        """Tab indents at a line's start, and in a form it must move on."""
        host, settings = self._page.host, self._jobs.preferences.now
        named = host and host.program != "" and host.program in settings.tab_programs
        if host and not (host.several_lines or named):
            return False
        indents = not (key.modifiers or settings.scanning or self.shows_marks)
        return not (indents and self._at_line_start)

    def _question(self) -> str | list[Suggestion]:
        if not self._is_wanted:
            return []
        self._choices = self._choices_at_caret()
        before = self._page.around(TAIL_CHARACTERS, 0)[0] + self._writing.owed_space
        return [one for one, _ in self._choices] or before

    def _received(self) -> None:
        if self.offers.suggestions is not self._scanned:
            self._scanned = self.offers.suggestions
            self.scanner.restart(len(self._scanned))
        self._changed()

    def renew(self) -> None:
        self._marks, self._choices = None, []
        self.offers.renew() if self._page.wants_list and not self.suspended else self.offers.fix([])
        self._received()

    def dismiss(self) -> None:
        if not self.shows_marks:
            self._dismissed = self._writing.word_start
        self.renew()

    def forget_dismissal(self) -> None:
        self._dismissed = None

    def turn_marks(self) -> None:
        """Show the marks, then their next page, and after the last the words again."""
        self._marks = 0 if self._marks is None else self._marks + 1
        size = self._jobs.preferences.now.suggestions
        entries = shifted(*self._page.around(MAX_CHUNK, MAX_CHUNK))
        usable = [one for one in entries if not one.replaces or self._writing.can_accept(one)]
        if marks := usable[self._marks * size :][:size]:
            self._choices = [(mark, partial(self._writing.type_shifted, mark)) for mark in marks]
            self.offers.fix(marks)
            self._received()
        else:
            self.renew()

    def choose(self, place: int) -> bool:
        """False if that place is empty."""
        listed = self.offers.suggestions
        if place == PHRASE and self.offers.longest and not self._choices:
            self._writing.accept(self.offers.longest)
        elif not 0 <= place < len(listed):
            return False
        elif self._choices:
            self._choices[place][1]()
        else:
            self._writing.accept(listed[place])
        return True

    def view(self, bindings: Bindings) -> View:
        suggestions, longest = tuple(self.offers.suggestions), self.offers.longest
        if not longest:
            return View(pending=self.offers.pending)
        keys = map(Key.named, bindings.chords["accept"])
        accepts = any(key.name != "Tab" or self._takes_tab(key) for key in keys)
        labels, highlighted = (
            bindings.labels[: len(suggestions)],
            self.scanner.place if accepts else None,
        )
        if self._choices:
            return View(suggestions, labels, highlighted)
        grey = ""
        if not (self._at_line_start or self._jobs.preferences.now.scanning):
            owed = self._writing.owed_space
            grey = owed + grey_text(longest, self._page.around(MAX_CHUNK, 0)[0] + owed)
        return View(suggestions, labels, highlighted, longest, bindings.phrase_label, grey)
