"""One place in the list."""

import unicodedata

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QEnterEvent,
    QFont,
    QFontMetrics,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from nplm_keyboard.assistant import Suggestion, SuggestionKind
from nplm_keyboard.system.translation import tr

_MIN_HEIGHT = 48
_USUAL_CHARACTERS = 14
_Role = QPalette.ColorRole


def _note(suggestion: Suggestion) -> str | None:
    notes = {
        SuggestionKind.CORRECTION: tr("spelling"),
        SuggestionKind.ABBREVIATION: tr("abbreviation"),
    }
    return notes.get(suggestion.kind)


def slot_size(metrics: QFontMetrics, scale: float = 1) -> QSize:
    width = _USUAL_CHARACTERS * metrics.horizontalAdvance("x")
    return QSize(round(scale * width), max(_MIN_HEIGHT, round(scale * 2.5 * metrics.height())))


class Slot(QAbstractButton):
    pointed_at = Signal(str)

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place
        self.key = ""
        self.suggestion: Suggestion | None = None
        self.highlighted = self.scanned = False
        self.dwell_seconds: float | None = None
        self._pointer: QPointF | None = None
        self._has_dwelt = False  # the pointer must leave before it can pick here again
        self.dwell = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.dwell.valueChanged.connect(lambda: self.update())
        self.dwell.finished.connect(self._pick_by_dwell)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setMouseTracking(True)

    @property
    def spoken(self) -> str:
        """A voice would pass over a lone mark in silence."""
        word = self.suggestion.word if self.suggestion else ""
        return (
            unicodedata.name(word, word).lower() if len(word) == 1 and not word.isalnum() else word
        )

    @property
    def description(self) -> str:
        if not self.suggestion:
            return ""
        note = _note(self.suggestion)
        return f"{self.place + 1} {self.spoken}" + (f" ({note})" if note else "")

    def offer(self, suggestion: Suggestion | None) -> None:
        if suggestion != self.suggestion:
            self.suggestion = suggestion
            self.dwell.stop()
        self.setAccessibleName(self.description or tr("{0} empty", self.place + 1))

    def sizeHint(self) -> QSize:
        return slot_size(self.fontMetrics())

    def minimumSizeHint(self) -> QSize:
        return QSize(_MIN_HEIGHT, self.sizeHint().height())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        # A list that appears under a pointer which lies still is not being pointed at.
        moved, self._pointer = self._pointer != event.globalPosition(), event.globalPosition()
        if self.dwell_seconds and self.suggestion and moved and not self._has_dwelt:
            self.dwell.setDuration(round(1000 * self.dwell_seconds))
            self.dwell.start()  # one that is running goes on

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._has_dwelt = True
        self.dwell.stop()
        super().mousePressEvent(event)

    def enterEvent(self, event: QEnterEvent) -> None:
        if self.suggestion:
            self.pointed_at.emit(self.spoken)

    def leaveEvent(self, event: QEvent) -> None:
        self._has_dwelt = False
        self.dwell.stop()
        self.update()

    def _pick_by_dwell(self) -> None:
        self._has_dwelt = True
        self.click()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, box = self.palette(), QRectF(self.rect()).adjusted(1, 1, -1, -1)
        lit = self.suggestion and (self.highlighted or self.underMouse())
        filled = self.highlighted and self.scanned
        ground = _Role.Highlight if filled else _Role.Mid if self.isDown() else _Role.Base
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.color(_Role.Highlight if lit else _Role.Mid), 1.5))
            painter.setBrush(palette.color(ground))
            painter.drawRoundedRect(box, 7, 7)
            if self.dwell.state() is QVariantAnimation.State.Running:
                width = (box.width() - 12) * self.dwell.currentValue()
                bar = QRectF(box.left() + 6, box.bottom() - 4, width, 3)
                painter.fillRect(bar, palette.color(_Role.Text if filled else _Role.Highlight))
            box.adjust(8, 2, -8, -4)
            painter.setPen(
                palette.color(_Role.HighlightedText if filled else _Role.PlaceholderText)
            )
            self._paint_key(painter, box)
            if self.suggestion:
                painter.setPen(palette.color(_Role.HighlightedText if filled else _Role.Text))
                self._paint_word(painter, box, " ".join(self.suggestion.word.split()))

    def _paint_key(self, painter: QPainter, box: QRectF) -> None:
        small = QFont(self.font())
        small.setPointSizeF(max(8, self.font().pointSizeF() * 0.65))
        painter.setFont(small)
        note = _note(self.suggestion) if self.suggestion else None
        painter.drawText(box, Qt.AlignmentFlag.AlignTop, " · ".join(filter(None, [self.key, note])))

    def _paint_word(self, painter: QPainter, box: QRectF, word: str) -> None:
        font = QFont(self.font())
        # The end of a long word is what tells it from its neighbours, so shrink before cutting.
        fit = box.width() / max(1.0, QFontMetricsF(font).horizontalAdvance(word) + 4)
        font.setPointSizeF(font.pointSizeF() * min(1, max(0.7, fit)))
        painter.setFont(font)
        word = QFontMetricsF(font).elidedText(word, Qt.TextElideMode.ElideMiddle, box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, word)
