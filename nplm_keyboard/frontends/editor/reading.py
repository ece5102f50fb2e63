"""Speech in the editor: reading aloud, and saying suggestions and what was typed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QPalette, QTextCharFormat

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.editor.workspace import Workspace
from nplm_keyboard.frontends.widgets.speaker import Speaker
from nplm_keyboard.frontends.widgets.strip import Strip
from nplm_keyboard.text.caret import MAX_CHUNK


class Reading(QObject):
    def __init__(
        self, tabs: Workspace, strip: Strip, preferences: Preferences, tell: Callable[[str], None]
    ) -> None:
        super().__init__(tabs)
        self._tabs, self._preferences = tabs, preferences
        self._reading: tuple[Tab, int] | None = None  # with where the text that is read starts
        self._stopped_by_held_key = False
        self.speaker = Speaker(self, preferences)
        self.speaker.speaking.connect(self._highlight)
        self.speaker.finished.connect(self._end)
        self.speaker.failed.connect(tell)
        strip.indicated.connect(self._say_suggestion)
        tabs.tab_added.connect(self._watch)
        tabs.currentChanged.connect(self.speaker.stop)

    def _watch(self, tab: Tab) -> None:
        tab.installEventFilter(self)
        tab.textChanged.connect(self._stop_reading)
        tab.keyboard.finished_words.connect(self._say)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress:
            self._stopped_by_held_key |= self._reading is not None
            self._stop_reading()
        elif event.type() in (QEvent.Type.KeyRelease, QEvent.Type.FocusOut):
            self._stopped_by_held_key = False
        return False

    def _stop_reading(self) -> None:
        """A word that is being echoed is left to end, or fast typing would be silent."""
        if self._reading:
            self.speaker.stop()

    @property
    def _context(self) -> str:
        return self._tabs.current.around(MAX_CHUNK, 0)[0] + " "

    def _say(self, text: str) -> None:
        self.speaker.say(text, self._context)

    def _say_suggestion(self, word: str) -> None:
        if self._preferences.now.speak_suggestions and not self._reading:
            self.speaker.mention(word, self._context)

    def toggle(self) -> None:
        """Read the selection, or from the caret on; at the text's end, all of it."""
        if self._reading or self._stopped_by_held_key:  # as by the Ctrl of this command's chord
            self.speaker.stop()
            return
        tab = self._tabs.current
        cursor = tab.textCursor()
        start, end = map(tab.places.from_qt, (cursor.selectionStart(), cursor.selectionEnd()))
        if start == end:
            start, end = (start if tab.around(0, MAX_CHUNK)[1].strip() else 0), tab.places.length
        self.speaker.stop()
        self._reading = (tab, start) if self.speaker.voices else None
        self.speaker.say(tab.between(start, end))

    def _highlight(self, start: int, end: int) -> None:
        if self._reading:
            (tab, offset), style = self._reading, QTextCharFormat()
            # The text's own colours swapped, so that it shows on a selection too.
            style.setBackground(tab.palette().color(QPalette.ColorRole.Text))
            style.setForeground(tab.palette().color(QPalette.ColorRole.Base))
            tab.mark("speech", [(offset + start, offset + end, style)])
            tab.scroll_to(offset + start)

    def _end(self) -> None:
        if self._reading:
            self._reading[0].mark("speech", [])
        self._reading = None
