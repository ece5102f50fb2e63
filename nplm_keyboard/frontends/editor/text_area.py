"""A plain-text widget that gives back exactly what was put in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import (
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import (
    QApplication,
    QTextEdit,
)

from nplm_keyboard.documents.document import too_large_to_edit
from nplm_keyboard.frontends.editor.code_points import CodePoints
from nplm_keyboard.frontends.editor.line_ends import PARAGRAPH, LineEnds
from nplm_keyboard.frontends.editor.page_view import PageView
from nplm_keyboard.frontends.editor.word_count import WordCount
from nplm_keyboard.system.reading import MAX_DOCUMENT_BYTES, MEGABYTE
from nplm_keyboard.system.translation import tr

_KEEP = QTextCursor.MoveMode.KeepAnchor


class Change(NamedTuple):
    start: int
    removed: int
    added: str


def dropped_files(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


@contextmanager
def undo_step(cursor: QTextCursor, *, joins: bool = False) -> Iterator[None]:
    """A step of its own, unless it `joins` the last. Qt merges any text put in outside one."""
    cursor.joinPreviousEditBlock() if joins else cursor.beginEditBlock()
    try:
        yield
    finally:
        cursor.endEditBlock()


class TextArea(PageView):
    refused = Signal(str)
    files_dropped = Signal(list)
    copying = Signal()
    changed = Signal(object)  # a Change

    def __init__(self) -> None:
        super().__init__()
        self.word_count = WordCount(self.document())
        self.places = CodePoints()
        self.document().contentsChange.connect(self._follow_change)
        self.line_ends = LineEnds("")
        self._marks: dict[str, list[QTextEdit.ExtraSelection]] = {}

    def load(self, text: str) -> None:
        document = self.document()
        self.line_ends = LineEnds(text)
        document.setUndoRedoEnabled(False)
        self.suit_wrapping(text, whole=True)
        self.setPlainText(text)
        self.line_ends.mark(document)
        document.setUndoRedoEnabled(True)
        document.setModified(False)

    def exact_text(self) -> str:
        return self.line_ends.text_of(self.document())

    @property
    def caret(self) -> int:
        return self.places.from_qt(self.textCursor().position())

    def span(self, start: int, end: int) -> QTextCursor:
        """A selection between two places, in code points."""
        cursor = QTextCursor(self.document())
        cursor.setPosition(self.places.to_qt(min(max(0, start), self.places.length)))
        cursor.setPosition(self.places.to_qt(min(max(0, end), self.places.length)), _KEEP)
        return cursor

    def between(self, start: int, end: int) -> str:
        return self.span(start, end).selectedText().replace(PARAGRAPH, "\n")

    def around(self, before: int, after: int) -> tuple[str, str]:
        caret = self.caret
        return self.between(caret - before, caret), self.between(caret, caret + after)

    def _follow_change(self, position: int, _removed: int, added: int) -> None:
        # Qt's counts may take in the end of the last paragraph, which is no character.
        end = self.document().characterCount() - 1
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, end))
        cursor.setPosition(min(position + added, end), _KEEP)
        old_end = self.places.to_qt(self.places.length)
        start = self.places.from_qt(cursor.anchor())
        removed = self.places.from_qt(cursor.position() + old_end - end) - start
        change = Change(start, removed, cursor.selectedText().replace(PARAGRAPH, "\n"))
        self.places.replace(*change)
        self.changed.emit(change)

    def visible_span(self) -> range:
        if not self.isVisible():
            return range(0)
        corners = self.viewport().rect().topLeft(), self.viewport().rect().bottomRight()
        first, last = (self.cursorForPosition(corner) for corner in corners)
        first.movePosition(QTextCursor.MoveOperation.StartOfLine)
        last.movePosition(QTextCursor.MoveOperation.EndOfLine)
        return range(self.places.from_qt(first.position()), self.places.from_qt(last.position()))

    def scroll_to(self, place: int) -> None:
        """Bring a place into view, and leave the caret where it is."""
        if place not in self.visible_span():
            block = self.document().findBlock(position := self.places.to_qt(place))
            self.blockBoundingRect(block)  # this lays it out
            line = block.layout().lineForTextPosition(position - block.position())
            self.verticalScrollBar().setValue(block.firstLineNumber() + line.lineNumber())

    def mark(self, layer: str, spans: list[tuple[int, int, QTextCharFormat]]) -> None:
        """Draw spans in another style, in place of that layer's last. The text is not touched."""
        self._marks[layer] = []
        for start, end, style in spans:
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = self.span(start, end), style
            self._marks[layer].append(selection)
        self.setExtraSelections([one for some in self._marks.values() for one in some])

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
        cursor = self.textCursor()
        first, last = (
            self.document().findBlock(end)
            for end in (cursor.selectionStart(), cursor.selectionEnd())
        )
        before = self.between(
            *map(self.places.from_qt, (first.position(), cursor.selectionStart()))
        )
        line_end = last.position() + last.length() - 1
        after = self.between(*map(self.places.from_qt, (cursor.selectionEnd(), line_end)))
        problem = too_large_to_edit(before + text + after)
        if self.document().characterCount() + len(text) >= MAX_DOCUMENT_BYTES:
            problem = tr("the document would reach {0} MB", MAX_DOCUMENT_BYTES // MEGABYTE)
        if problem:
            self.refused.emit(tr("Cannot paste that: {0}.", problem))
        elif text:
            self.suit_wrapping(text, whole=False)
            with undo_step(cursor):
                cursor.insertText(text)
            self.setTextCursor(cursor)
