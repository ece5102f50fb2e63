"""When a list shows, what it holds and which of it is highlighted."""

from collections.abc import Callable

from nplm_keyboard.assistant import Suggestion
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.bindings import PHRASE, Bindings
from nplm_keyboard.keyboard.marks import marks_page
from nplm_keyboard.keyboard.offers import Offers
from nplm_keyboard.keyboard.pages import Page
from nplm_keyboard.keyboard.scanning import Scanner
from nplm_keyboard.keyboard.view import View, grey_text
from nplm_keyboard.keyboard.writing import Writing
from nplm_keyboard.text.caret import MAX_CHUNK, TAIL_CHARACTERS


class Listing:
    def __init__(
        self, jobs: Jobs, page: Page, writing: Writing, changed: Callable[[], None]
    ) -> None:
        self._jobs, self._page, self._writing, self._changed = jobs, page, writing, changed
        self.offers = Offers(jobs, self._context, writing.can_accept, self._received)
        self.scanner = Scanner(jobs, changed)
        self.suspended = False
        self._marks: int | None = None  # the page of them that is on show
        self._dismissed: int | None = None  # where the word starts that Esc was pressed in
        self._scanned: list[Suggestion] = []

    @property
    def shows_marks(self) -> bool:
        return self._marks is not None

    @property
    def is_wanted(self) -> bool:
        """Whether a list belongs at the caret, though it may be empty or not there yet."""
        if self.suspended or self._jobs.failed or not self._page.wants_list:
            return False
        start = self._writing.word_start
        if start != self._dismissed:
            self._dismissed = None
        return self.shows_marks or (start is not None and self._dismissed is None)

    @property
    def at_line_start(self) -> bool:
        return not self._page.around(MAX_CHUNK, 0)[0].rpartition("\n")[2].strip()

    def _context(self) -> str | None:
        return self._page.around(TAIL_CHARACTERS, 0)[0] if self.is_wanted else None

    def _received(self) -> None:
        if self.offers.suggestions is not self._scanned:
            self._scanned = self.offers.suggestions
            self.scanner.restart(len(self._scanned))
        self._changed()

    def renew(self) -> None:
        self._marks = None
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
        if marks := marks_page(self._page.around(1, 0)[0], self._marks, size):
            self.offers.fix(marks)
            self._received()
        else:
            self.renew()

    def at(self, place: int) -> Suggestion | None:
        if place == PHRASE:
            return self.offers.longest
        return dict(enumerate(self.offers.suggestions)).get(place)

    def view(self, bindings: Bindings, accepts: Callable[[], bool]) -> View:
        suggestions, longest = tuple(self.offers.suggestions), self.offers.longest
        if not longest:
            return View(pending=self.offers.pending)
        grey = ""
        if not (self.shows_marks or self.at_line_start or self._jobs.preferences.now.scanning):
            grey = grey_text(longest, self._page.around(MAX_CHUNK, 0)[0])
        highlighted = self.scanner.place if accepts() else None
        labels = bindings.labels[: len(suggestions)]
        return View(suggestions, labels, highlighted, longest, bindings.phrase_label, grey)
