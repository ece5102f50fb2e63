"""The numbered suggestions. No word ever moves or resizes a slot, and none takes focus."""

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFont,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QMenu, QSizePolicy, QWidget

from nplm_keyboard.frontends.widgets.picking import key_label
from nplm_keyboard.frontends.widgets.plain import menu_text
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.profile.settings import MAX_SUGGESTIONS, Settings
from nplm_keyboard.system.translation import tr

_MIN_HEIGHT = 48
_MIN_SLOT_CHARACTERS, _MAX_ROWS = 11, 3
_PAUSE_MS = 700
_Role = QPalette.ColorRole


def _note(suggestion: Suggestion) -> str | None:
    notes = {
        SuggestionKind.CORRECTION: tr("spelling"),
        SuggestionKind.ABBREVIATION: tr("abbreviation"),
    }
    return notes.get(suggestion.kind)


def announce(widget: QWidget, text: str) -> None:
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class Slot(QAbstractButton):
    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place
        self.key = ""
        self.suggestion: Suggestion | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    @property
    def description(self) -> str:
        if not self.suggestion:
            return ""
        note = _note(self.suggestion)
        return f"{self.place + 1} {self.suggestion.word}" + (f" ({note})" if note else "")

    def sizeHint(self) -> QSize:
        return QSize(100, max(_MIN_HEIGHT, round(2.5 * self.fontMetrics().height())))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, box = self.palette(), QRectF(self.rect()).adjusted(1, 1, -1, -1)
        lit = self.suggestion and (self.place == 0 or self.underMouse())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.color(_Role.Highlight if lit else _Role.Mid), 1.5))
            painter.setBrush(palette.color(_Role.Mid if self.isDown() else _Role.Base))
            painter.drawRoundedRect(box, 7, 7)

            small = QFont(self.font())
            small.setPointSizeF(max(8, self.font().pointSizeF() * 0.65))
            painter.setFont(small)
            painter.setPen(palette.color(_Role.PlaceholderText))
            box.adjust(8, 2, -8, -4)
            note = _note(self.suggestion) if self.suggestion else None
            painter.drawText(
                box, Qt.AlignmentFlag.AlignTop, f"{self.key} · {note}" if note else self.key
            )
            if not self.suggestion:
                return

            word, font = " ".join(self.suggestion.word.split()), QFont(self.font())
            # The end of a long word is what tells it from its neighbours, so shrink before cutting.
            fit = box.width() / max(1.0, QFontMetricsF(font).horizontalAdvance(word) + 4)
            font.setPointSizeF(font.pointSizeF() * min(1, max(0.7, fit)))
            painter.setFont(font)
            painter.setPen(palette.color(_Role.Text))
            word = QFontMetricsF(font).elidedText(word, Qt.TextElideMode.ElideMiddle, box.width())
            painter.drawText(
                box, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, word
            )


class Strip(QWidget):
    picked = Signal(int)
    hide_asked = Signal(str)
    announced = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Suggestions"))
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(10, 8, 10, 4)
        self._count = MAX_SUGGESTIONS
        self.slots = [Slot(place) for place in range(MAX_SUGGESTIONS)]
        for slot in self.slots:
            self._grid.addWidget(slot, 0, slot.place)
            slot.clicked.connect(lambda *, slot=slot: self.picked.emit(slot.place))
            slot.customContextMenuRequested.connect(lambda at, slot=slot: self._menu(slot, at))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._announce)
        self.announced.connect(lambda text: announce(self.window(), text))
        # The next list usually comes within a frame, so blanking at once would only flicker.
        self._blank = QTimer(self, singleShot=True, interval=16)
        self._blank.timeout.connect(self.update)

    @property
    def words(self) -> list[str]:
        return [slot.suggestion.word for slot in self.slots if slot.suggestion]

    def configure(self, settings: Settings, font: QFont) -> None:
        self.setVisible(settings.placement != "inline")
        for slot in self.slots:
            slot.setFont(font)
            slot.key = key_label(slot.place, settings)
            slot.setVisible(slot.place < settings.suggestions)
        self._count = settings.suggestions
        self._arrange()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Many slots, or large type, take more rows rather than cut the words."""
        least = _MIN_SLOT_CHARACTERS * self.slots[0].fontMetrics().horizontalAdvance("x")
        rows = min(_MAX_ROWS, -(-self._count // max(1, self.width() // least)))
        columns = -(-self._count // rows)
        for slot in self.slots:
            self._grid.removeWidget(slot)
            self._grid.addWidget(slot, *divmod(slot.place, columns))
            self._grid.setColumnStretch(slot.place, int(slot.place < columns))

    def show_suggestions(self, suggestions: list[Suggestion]) -> None:
        if suggestions == [slot.suggestion for slot in self.slots if slot.suggestion]:
            return
        for slot in self.slots:
            slot.suggestion = suggestions[slot.place] if slot.place < len(suggestions) else None
            slot.setAccessibleName(slot.description or tr("{0} empty", slot.place + 1))
        if suggestions:
            self._pause.start()
            self.update()
        else:
            self._pause.stop()
            self._blank.start()

    def _announce(self) -> None:
        self.announced.emit(", ".join(slot.description for slot in self.slots if slot.suggestion))

    def _menu(self, slot: Slot, at: QPoint) -> None:
        if slot.suggestion and slot.suggestion.kind is not SuggestionKind.ABBREVIATION:
            word, menu = slot.suggestion.word, QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            action = menu.addAction(tr("&Hide “{0}”", menu_text(word)))
            action.triggered.connect(lambda: self.hide_asked.emit(word))
            menu.popup(slot.mapToGlobal(at))
