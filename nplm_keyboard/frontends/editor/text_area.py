"""A plain-text widget that gives back exactly what was put in it."""

from PySide6.QtCore import QMargins, QMimeData, Qt, Signal
from PySide6.QtGui import QFont, QPalette, QResizeEvent, QTextCharFormat, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QPlainTextEdit

from nplm_keyboard.documents.document import too_large_to_edit
from nplm_keyboard.frontends.editor.authorship import Authorship
from nplm_keyboard.frontends.editor.editing import Edit
from nplm_keyboard.frontends.editor.line_ends import PARAGRAPH, LineEnds
from nplm_keyboard.frontends.editor.word_count import WordCount
from nplm_keyboard.system.reading import MAX_DOCUMENT_BYTES, MEGABYTE
from nplm_keyboard.system.translation import tr

_COLUMN_CHARACTERS = 90
_KEEP = QTextCursor.MoveMode.KeepAnchor


def qt_length(text: str) -> int:
    """Qt counts UTF-16 units, so an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def dropped_files(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


class TextArea(QPlainTextEdit):
    refused = Signal(str)
    files_dropped = Signal(list)
    zoomed = Signal(int)
    copying = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Document"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.setCursorWidth(2)
        self.word_count = WordCount(self.document())
        self.authorship = Authorship(self.document())
        self.line_ends = LineEnds("")
        self._wheel = 0

    def load(self, text: str) -> None:
        document = self.document()
        self.line_ends = LineEnds(text)
        document.setUndoRedoEnabled(False)
        self.setCurrentCharFormat(QTextCharFormat())
        self.setPlainText(text)
        self.line_ends.mark(document)
        document.setUndoRedoEnabled(True)
        document.setModified(False)

    def exact_text(self) -> str:
        return self.line_ends.text_of(self.document())

    def text_around(self, characters: int) -> str:
        """Up to this many characters after the caret, or before it if negative."""
        cursor = self.textCursor()
        cursor.clearSelection()
        end = cursor.position() + 2 * characters
        cursor.setPosition(min(max(end, 0), self.document().characterCount() - 1), _KEEP)
        text = cursor.selectedText().replace(PARAGRAPH, "\n")
        return text[characters:] if characters < 0 else text[:characters]

    def apply(self, edit: Edit, style: QTextCharFormat) -> None:
        """Make the edit as one step of undo."""
        cursor = self.textCursor()
        place = cursor.position()
        cursor.beginEditBlock()
        cursor.setPosition(place - qt_length(self.text_around(-edit.before)))
        cursor.setPosition(place + qt_length(self.text_around(edit.after)), _KEEP)
        cursor.insertText(edit.text, style)
        cursor.endEditBlock()
        cursor.setPosition(cursor.position() + edit.move)
        self.setTextCursor(cursor)

    def copy_selection(self, *, cut: bool = False) -> None:
        if self.textCursor().hasSelection():
            self.copying.emit()
            self.cut() if cut else self.copy()

    def copy_all(self) -> None:
        self.copying.emit()
        QApplication.clipboard().setText(self.document().toRawText().replace(PARAGRAPH, "\n"))

    def createMimeDataFromSelection(self) -> QMimeData:
        # Qt's own would turn no-break spaces into plain ones.
        data = super().createMimeDataFromSelection()
        if "\u00a0" in (selected := self.textCursor().selectedText()):
            data.text()  # fills the lazy object, which would otherwise overwrite this later
            data.clear()
            data.setText(selected.replace(PARAGRAPH, "\n"))
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasUrls()

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := dropped_files(source):
            self.files_dropped.emit(files)
            return
        text = source.text().replace("\0", "")
        problem = too_large_to_edit(text)
        if self.document().characterCount() + len(text) >= MAX_DOCUMENT_BYTES:
            problem = tr("the document would reach {0} MB", MAX_DOCUMENT_BYTES // MEGABYTE)
        if problem:
            self.refused.emit(tr("Cannot paste that: {0}.", problem))
        elif text:
            cursor = self.textCursor()
            cursor.insertText(text, QTextCharFormat())
            self.setTextCursor(cursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() != Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._wheel += event.angleDelta().y()
        if steps := int(self._wheel / 120):
            self._wheel = 0
            self.zoomed.emit(steps)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._centre_column()

    def use_font(self, font: QFont) -> None:
        if font != self.font():
            self.setFont(font)
            self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance("x"))
            self._centre_column()

    def _centre_column(self) -> None:
        """Long lines are hard to read, so a wide window gets margins."""
        column = _COLUMN_CHARACTERS * self.fontMetrics().horizontalAdvance("x")
        side = max(24, (self.width() - column) // 2)
        if (margins := QMargins(side, 18, side, 4)) != self.viewportMargins():
            self.setViewportMargins(margins)
