"""The list at the caret. It never takes the focus, even when it is clicked."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent, QPalette, QScreen
from PySide6.QtWidgets import QAbstractButton, QFrame, QLayout, QVBoxLayout

from nplm_keyboard.frontends.windows.sight import Box
from nplm_keyboard.keyboard import PHRASE, View
from nplm_keyboard.system.translation import tr

_GAP, _MARGIN = 4, 10
_NARROWEST, _WIDEST = 14, 40  # in letters
_PATIENCE_MS = 60
_Role = QPalette.ColorRole


class Row(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.place, self.key, self.word, self.lit = 0, "", "", False
        self.key_width = 0
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        letter, word = metrics.horizontalAdvance("x"), metrics.horizontalAdvance(self.word) + 2
        width = min(max(word, _NARROWEST * letter), _WIDEST * letter)
        return QSize(self.key_width + width + 3 * _MARGIN, round(1.5 * metrics.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, box = self.palette(), self.rect().adjusted(_MARGIN, 0, -_MARGIN, 0)
        ground = _Role.AlternateBase if self.underMouse() else _Role.Base
        align = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.color(_Role.Highlight if self.lit else ground))
            painter.setPen(
                palette.color(_Role.HighlightedText if self.lit else _Role.PlaceholderText)
            )
            painter.drawText(box, align, self.key)
            box.adjust(self.key_width + _MARGIN, 0, 0, 0)
            painter.setPen(palette.color(_Role.HighlightedText if self.lit else _Role.Text))
            word = self.fontMetrics().elidedText(
                self.word, Qt.TextElideMode.ElideMiddle, box.width()
            )
            painter.drawText(box, align, word)


class FloatingList(QFrame):
    picked = Signal(int, object)  # the place, in this View

    def __init__(self) -> None:
        super().__init__(
            None,
            Qt.WindowType.Tool
            | Qt.WindowType.FramelessWindowHint
            | Qt.WindowType.WindowStaysOnTopHint
            | Qt.WindowType.WindowDoesNotAcceptFocus,
        )
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setFrameShape(QFrame.Shape.Box)
        self.setWindowTitle(tr("Suggestions"))
        self.rows: list[Row] = []
        self._view = View()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        # The next list usually comes within a frame, so hiding at once would only flicker.
        self._hide_soon = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._hide_soon.timeout.connect(lambda: self.show_view(View(), None))

    def show_view(self, view: View, caret: Box | None) -> None:
        if view.pending and not view.suggestions:
            if not self._hide_soon.isActive():
                self._hide_soon.start()
            return
        self._hide_soon.stop()
        self._view = view
        self._fill(view)
        if view.suggestions and caret:
            self._column.activate()
            self.move(beside(caret, self.size(), QGuiApplication.screens()))
            self.show()
        else:
            self.hide()

    def _fill(self, view: View) -> None:
        entries = [
            (place, view.labels[place], one.word) for place, one in enumerate(view.suggestions)
        ]
        if view.longest and view.longest not in view.suggestions:
            entries.append((PHRASE, view.phrase_label, view.longest.word))
        while len(self.rows) < len(entries):
            self.rows.append(row := Row())
            row.clicked.connect(lambda *, row=row: self.picked.emit(row.place, self._view))
            self._column.addWidget(row)
        key_width = max((self.fontMetrics().horizontalAdvance(e[1]) for e in entries), default=0)
        for number, row in enumerate(self.rows):
            row.place, row.key, word = entries[number] if number < len(entries) else (0, "", "")
            row.word, row.key_width = " ".join(word.split()), key_width
            row.lit = row.place == view.highlighted
            row.setFont(self.font())  # under a style sheet it is not inherited
            row.setAccessibleName(f"{row.key} {row.word}")
            row.setVisible(bool(word))
            row.updateGeometry()
            row.update()


def beside(caret: Box, size: QSize, screens: list[QScreen]) -> QPoint:
    """Below the caret, or above it where the screen ends."""

    # Qt scales each screen about its top left corner, which it leaves in the screen's own pixels.
    def scaled(screen: QScreen, x: int, y: int) -> QPoint:
        corner = screen.geometry().topLeft()
        return corner + (QPoint(x, y) - corner) / screen.devicePixelRatio()

    screen = next(
        (one for one in screens if one.geometry().contains(scaled(one, caret.left, caret.top))),
        screens[0],
    )
    line = QRect(scaled(screen, caret.left, caret.top), scaled(screen, caret.right, caret.bottom))
    room, top = screen.availableGeometry(), line.bottom() + _GAP
    if top + size.height() > room.bottom():
        top = min(line.top(), room.bottom()) - _GAP - size.height()
    left = min(line.left(), room.right() - size.width())
    return QPoint(max(left, room.left()), max(top, room.top()))
