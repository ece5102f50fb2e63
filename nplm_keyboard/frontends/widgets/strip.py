"""The numbered suggestions. No word ever moves or resizes a slot, and none takes focus."""

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from nplm_keyboard.assistant import Settings
from nplm_keyboard.assistant.preferences import MAX_SUGGESTIONS
from nplm_keyboard.frontends.widgets.plain import announce, menu_text
from nplm_keyboard.frontends.widgets.slot import Slot
from nplm_keyboard.keyboard import View
from nplm_keyboard.keyboard.bindings import Bindings
from nplm_keyboard.system.translation import tr

_MIN_SLOT_CHARACTERS, _MAX_ROWS = 11, 3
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

    def configure(self, settings: Settings, font: QFont) -> None:
        self._settings = settings
        floats = settings.list_position == "caret"
        self._grid.setContentsMargins(*((2, 4, 2, 4) if floats else (10, 8, 10, 4)))
        self._grid.setSpacing(2 if floats else 6)
        for slot, label in zip(self.slots, Bindings(settings).labels, strict=True):
            slot.setFont(font)
            slot.key, slot.scanned = label, settings.scanning
            slot.dwell_seconds = settings.dwell_seconds if settings.dwell else None
            slot.setVisible(slot.place < settings.suggestions)
        self._arrange()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _columns(self) -> int:
        """Many slots, or large type, take more rows rather than cut the words."""
        count, parent = self._settings.suggestions, self.parentWidget() or self
        least = _MIN_SLOT_CHARACTERS * self.slots[0].fontMetrics().horizontalAdvance("x")
        if self._settings.list_direction == "down":
            fit = max(1, int(0.7 * parent.height()) // self.slots[0].sizeHint().height())
            return -(-count // fit)
        rows = min(_MAX_ROWS, -(-count // max(1, parent.width() // least)))
        return -(-count // rows)

    def _arrange(self) -> None:
        columns = self._columns()
        for slot in self.slots:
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
