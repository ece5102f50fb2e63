"""The numbered suggestions. No word ever moves or resizes a slot, and none takes focus."""

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from nplm_keyboard.assistant import Settings
from nplm_keyboard.assistant.preferences import MAX_SUGGESTIONS
from nplm_keyboard.frontends.widgets.plain import announce, menu_text
from nplm_keyboard.frontends.widgets.slot import Slot, slot_size
from nplm_keyboard.frontends.widgets.theme import text_font
from nplm_keyboard.keyboard import View
from nplm_keyboard.keyboard.bindings import Bindings
from nplm_keyboard.system.translation import tr

_MAX_ROWS = 3
_SQUEEZE = 0.78  # the least of its usual width that a slot in a row is given
# The shares of the window that the list may take, by its direction.
_HEIGHT_ACROSS, _HEIGHT_DOWN, _WIDTH_DOWN = 0.4, 0.7, 0.5
_PAUSE_MS = 700


class Strip(QWidget):
    picked = Signal(int)
    hide_asked = Signal(str)
    announced = Signal(str)
    indicated = Signal(str)  # a word was pointed at, or the scan has stepped to it
    filled = Signal()  # with a list, or with the news that there is none

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Suggestions"))
        self._grid = QGridLayout(self)
        self._settings, self._view = Settings(), View()
        self._font = text_font(self._settings)
        self.slots = [Slot(place) for place in range(MAX_SUGGESTIONS)]
        for slot in self.slots:
            self._grid.addWidget(slot, 0, slot.place)
            slot.offer(None)
            slot.pointed_at.connect(self.indicated)
            slot.clicked.connect(lambda *, slot=slot: self.picked.emit(slot.place))
            slot.customContextMenuRequested.connect(lambda at, slot=slot: self._menu(slot, at))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._announce)
        self.announced.connect(lambda text: announce(self.window(), text))
        # The next list usually comes within a frame, so blanking at once would only flicker.
        self._blank = QTimer(self, singleShot=True, interval=16)
        self._blank.timeout.connect(self._redraw)

    @property
    def words(self) -> list[str]:
        return [suggestion.word for suggestion in self._view.suggestions]

    @property
    def is_filled(self) -> bool:
        return bool(self._view.suggestions)

    @property
    def predicts(self) -> bool:
        """Whether it lists predicted words, rather than marks or replacements."""
        return self._view.longest is not None

    def configure(self, settings: Settings) -> None:
        self._settings, self._font = settings, text_font(settings)
        floats = settings.list_position == "caret"
        self._grid.setContentsMargins(*((2, 4, 2, 4) if floats else (10, 8, 10, 4)))
        self._grid.setSpacing(2 if floats else 6)
        for slot, label in zip(self.slots, Bindings(settings).labels, strict=True):
            slot.key, slot.scanned = label, settings.scanning
            slot.dwell_seconds = settings.dwell_seconds if settings.dwell else None
            slot.setVisible(slot.place < settings.suggestions)
        self.arrange()
        self.update()

    def _plan(self, size: int) -> tuple[int, bool]:
        """The columns for type of this size, and whether they leave the text enough room."""
        count, room = self._settings.suggestions, self.parentWidget() or self
        slot = slot_size(QFontMetrics(self._font), size / self._font.pointSize())
        down = self._settings.list_direction == "down"
        most_rows = int((_HEIGHT_DOWN if down else _HEIGHT_ACROSS) * room.height()) // slot.height()
        if down:
            columns = -(-count // max(1, most_rows))
            return columns, most_rows > 0 and columns * slot.width() <= _WIDTH_DOWN * room.width()
        rows = min(_MAX_ROWS, -(-count // max(1, int(room.width() / (_SQUEEZE * slot.width())))))
        return -(-count // max(1, min(rows, most_rows))), rows <= most_rows

    def arrange(self) -> None:
        """To suit the parent's size: more rows rather than cut words, and then smaller type."""
        font = QFont(self._font)
        size = font.pointSize()
        while size > Settings().font_size and not self._plan(size)[1]:
            size -= 1
        font.setPointSize(size)
        columns = self._plan(size)[0]
        for slot in self.slots:
            slot.setFont(font)
            self._grid.removeWidget(slot)
            self._grid.addWidget(slot, *divmod(slot.place, columns))
            self._grid.setColumnStretch(slot.place, int(slot.place < columns))
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)

    def show_view(self, view: View) -> None:
        old, self._view = self._view, view
        for slot in self.slots:
            slot.offer(dict(enumerate(view.suggestions)).get(slot.place))
            slot.highlighted = slot.place == view.highlighted
        if not view.suggestions:
            self._pause.stop()
            self._blank.start()
            return
        if view.suggestions != old.suggestions:
            self._pause.start()
        elif view.highlighted not in (old.highlighted, None) and self.isActiveWindow():
            self.announced.emit(self.slots[view.highlighted or 0].description)
        stepped = (view.suggestions, view.highlighted) != (old.suggestions, old.highlighted)
        if stepped and self._settings.scanning and self.isActiveWindow():
            self.indicated.emit(self.slots[view.highlighted or 0].spoken)
        self._redraw()

    def _redraw(self) -> None:
        self.update()
        self.filled.emit()

    def _announce(self) -> None:
        self.announced.emit(", ".join(slot.description for slot in self.slots if slot.suggestion))

    def _menu(self, slot: Slot, at: QPoint) -> None:
        if slot.suggestion and slot.suggestion in self._view.hideable:
            word, menu = slot.suggestion.word, QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            action = menu.addAction(tr("&Hide “{0}”", menu_text(word)))
            action.triggered.connect(lambda: self.hide_asked.emit(word))
            menu.popup(slot.mapToGlobal(at))
