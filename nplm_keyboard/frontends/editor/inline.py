"""The grey suggestion at the caret. It is only painted, so it is never part of the document."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QPlainTextEdit

from nplm_keyboard.frontends.editor.editing import accept
from nplm_keyboard.prediction.suggestion import Suggestion

_PADDING = 6


def rest_of(suggestion: Suggestion, before: str) -> str:
    """What accepting would add, or an arrow and the word where it would replace what is typed."""
    whole = accept(before, "", suggestion.word, suggestion.replaces, automatic_space=False).text
    typed = before[len(before) - suggestion.replaces :]
    return whole[len(typed) :] if whole.lower().startswith(typed.lower()) else f"  → {whole}"


@dataclass(frozen=True)
class Inline:
    text: str
    below: bool  # in a box under the caret, as text follows it on the line

    def paint(self, editor: QPlainTextEdit) -> None:
        palette, metrics, area = editor.palette(), editor.fontMetrics(), editor.cursorRect()
        text, room = self.text.partition("\n")[0], editor.viewport().rect()
        with QPainter(editor.viewport()) as painter:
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
                area.setLeft(area.left() + 1)
                area.setRight(room.right())
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop, text)
