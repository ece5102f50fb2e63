"""The grey suggestion at the caret. It is only painted, so it is never part of the document."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QPlainTextEdit

_PADDING = 6


@dataclass(frozen=True)
class Inline:
    text: str
    below: bool  # in a box under the caret, as text follows it on the line

    def paint(self, editor: QPlainTextEdit) -> None:
        palette, metrics, area = editor.palette(), editor.fontMetrics(), editor.cursorRect()
        text, room = self.text.partition("\n")[0], editor.viewport().rect()
        caret = editor.textCursor()
        leftwards = caret.block().textDirection() is Qt.LayoutDirection.RightToLeft
        side = Qt.AlignmentFlag.AlignLeft
        with QPainter(editor.viewport()) as painter:
            painter.setFont(editor.font())
            painter.setPen(palette.color(QPalette.ColorRole.PlaceholderText))
            if self.below:
                area.setWidth(metrics.horizontalAdvance(text) + 2 * _PADDING)
                fits = area.bottom() + area.height() < room.bottom()
                overhang = max(0, area.right() + 2 - room.right())
                area.translate(-overhang, area.height() if fits else -area.height())
                painter.setBrush(palette.base())
                painter.drawRoundedRect(area, 4, 4)
                area.translate(_PADDING, 0)
            else:
                # A taller font in the line, as Han's is, lowers its baseline.
                line = caret.block().layout().lineForTextPosition(caret.positionInBlock())
                if line.isValid():
                    area.translate(0, round(line.ascent()) - metrics.ascent())
                if leftwards:
                    area.setCoords(room.left(), area.top(), area.left() - 2, area.bottom())
                    painter.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
                    side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute
                else:
                    area.setCoords(area.left() + 1, area.top(), room.right(), area.bottom())
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, side | Qt.AlignmentFlag.AlignTop, text)
