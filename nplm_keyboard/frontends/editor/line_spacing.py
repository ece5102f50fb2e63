"""Room between lines, which Qt's plain layout has no setting for."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTextBlock, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout


class SpacedLayout(QPlainTextDocumentLayout):
    def __init__(self, document: QTextDocument, spacing: float) -> None:
        super().__init__(document)
        self._spacing = spacing

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        box = super().blockBoundingRect(block)  # this lays the lines out, if they are not yet
        if box.isNull():
            return box
        layout, top = block.layout(), 0.0
        for line in map(layout.lineAt, range(layout.lineCount())):
            line.setPosition(QPointF(line.x(), top))
            top += round(line.height() * self._spacing)
        box.setHeight(top)
        return box
