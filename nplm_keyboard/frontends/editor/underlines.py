"""Showing what proofreading has found, and going from one finding to the next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QMenu

from nplm_keyboard.assistant import Finding, FindingKind
from nplm_keyboard.assistant.events import Event
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.assistant.preferences import MAX_SUGGESTIONS
from nplm_keyboard.frontends.editor.text_area import TextArea
from nplm_keyboard.frontends.widgets.loop import listen
from nplm_keyboard.frontends.widgets.plain import menu_text
from nplm_keyboard.frontends.widgets.theme import error_colour
from nplm_keyboard.keyboard import Keyboard
from nplm_keyboard.keyboard.listing import Choices
from nplm_keyboard.keyboard.proofing import Proofing
from nplm_keyboard.system.translation import tr


def _style(finding: Finding, colour: QColor) -> QTextCharFormat:
    """The line's shape tells the kinds apart, so no colour has to."""
    style, shapes = QTextCharFormat(), QTextCharFormat.UnderlineStyle
    misspelt = finding.kind is FindingKind.SPELLING
    style.setUnderlineStyle(shapes.WaveUnderline if misspelt else shapes.DashUnderline)
    style.setUnderlineColor(colour)
    return style


class Underlines:
    def __init__(self, area: TextArea, jobs: Jobs, keyboard: Callable[[], Keyboard]) -> None:
        self._area, self._preferences, self._keyboard = area, jobs.preferences, keyboard
        self.proofing = proofing = Proofing(jobs, area.between, area.visible_span)
        self.told: Event[str] = Event()
        self._listed: Finding | None = None
        proofing.changed.connect(self._draw)
        area.changed.connect(lambda change: proofing.edited(*change))
        area.cursorPositionChanged.connect(lambda: proofing.moved(area.caret))
        area.exposed.connect(proofing.look_again)
        listen(area, jobs.profile_changed, proofing.reset)
        listen(area, jobs.preferences.changed, proofing.reset)
        area.destroyed.connect(lambda: proofing.stop())

    def _draw(self) -> None:
        area, colour = self._area, error_colour(self._area.palette())
        area.mark("findings", [(f.start, f.end, _style(f, colour)) for f in self.proofing.findings])
        if self.proofing.at(area.caret) != self._listed:
            self._keyboard().renew()

    def choices(self) -> Choices:
        old, self._listed = self._listed, self.proofing.at(self._area.caret)
        if self._listed and self._listed != old:  # a screen reader is told of no underline
            self._describe(self._listed)
        return self._choices(self._area.caret, self._preferences.now.suggestions)

    def _choices(self, place: int, most: int) -> Choices:
        return self.proofing.choices(place, self._keyboard().correct, most)

    def fill_menu(self, menu: QMenu, clicked: int) -> None:
        """For the finding that was clicked, or else the one at the caret."""
        area = self._area
        place = clicked if self.proofing.at(clicked) else area.caret
        there = area.span(place, place)

        def choose(act: Callable[[], object]) -> None:
            area.setTextCursor(there)
            act()

        if not area.textCursor().hasSelection():  # which Cut and Copy still need
            area.setTextCursor(there)
        for choice, act in self._choices(place, MAX_SUGGESTIONS):
            menu.addAction(menu_text(choice.word.strip("[]")), partial(choose, act))
        menu.addSeparator()

    def _describe(self, finding: Finding) -> None:
        self.told.emit(f"{finding.message}: {self._area.between(finding.start, finding.end)}")

    def go_to_next(self) -> None:
        area = self._area

        def show(finding: Finding | None) -> None:
            if finding is None:
                self.told.emit(tr("No errors were found."))
                return
            area.setTextCursor(area.span(finding.end, finding.end))
            self._draw()
            self._describe(finding)

        self.told.emit(tr("Checking…"))
        self.proofing.find_next(area.caret, area.places.length, show)
