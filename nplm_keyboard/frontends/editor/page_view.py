"""How the text looks: its type, spacing, tint, width and direction."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QMargins, Qt, Signal
from PySide6.QtGui import (
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QShowEvent,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QPlainTextDocumentLayout,
    QPlainTextEdit,
)

from nplm_keyboard.assistant import Settings
from nplm_keyboard.frontends.editor.line_spacing import SpacedLayout
from nplm_keyboard.frontends.widgets.theme import page_colour, text_font
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.segmenting import has_unspaced

_HUGE_WORD = 4000  # characters


def _has_huge_word(text: str) -> bool:
    pieces = (text[end - _HUGE_WORD : end] for end in range(_HUGE_WORD, len(text), _HUGE_WORD))
    return any(piece.split(None, 1) == [piece] and not has_unspaced(piece) for piece in pieces)


class PageView(QPlainTextEdit):
    zoomed = Signal(int)
    exposed = Signal()  # other text may have come into view

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Document"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.setCursorWidth(2)
        self._wheel = 0
        self._settings = Settings()
        self.verticalScrollBar().valueChanged.connect(self.exposed)

    def suit_wrapping(self, text: str, *, whole: bool) -> None:
        """Before `text` goes in. Wrapping between words takes the square of a word's length."""
        if _has_huge_word(text):
            self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        elif whole:
            self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._align_visible_lines()
        super().paintEvent(event)

    def _align_visible_lines(self) -> None:
        """Qt's plain layout leaves right-to-left lines on the left, each time that it runs."""
        block, offset, height = self.firstVisibleBlock(), self.contentOffset(), self.height()
        top = offset.y()
        while block.isValid() and top <= height:
            top += self.blockBoundingRect(block).height()
            if block.textDirection() is Qt.LayoutDirection.RightToLeft:
                option = block.layout().textOption()
                option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
                block.layout().setTextOption(option)
            block = block.next()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() != Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._wheel += event.angleDelta().y()
        if steps := int(self._wheel / 120):
            self._wheel = 0
            self.zoomed.emit(steps)

    @contextmanager
    def _keeping_caret_in_view(self, old_height: int) -> Iterator[None]:
        """Unless the writer had scrolled away from it."""
        was_in_view = 0 < self.cursorRect().center().y() < old_height
        yield
        if was_in_view:
            self.ensureCursorVisible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._keeping_caret_in_view(event.oldSize().height()):
            super().resizeEvent(event)
            self._centre_column()
        self.exposed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.exposed.emit()

    def configure(self, settings: Settings) -> None:
        if (font := text_font(settings)) != self.font():
            with self._keeping_caret_in_view(self.viewport().height()):
                self.setFont(font)
            self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance("x"))
        palette = QApplication.palette()
        palette.setColor(QPalette.ColorRole.Base, page_colour(settings))
        for part in (self, self.viewport()):  # under a style sheet, neither passes it on
            part.setPalette(palette)
        old, self._settings = self._settings, settings
        if settings.line_spacing != old.line_spacing:
            self._space_lines(settings.line_spacing / 100)
        self._centre_column()

    def _space_lines(self, spacing: float) -> None:
        # Qt's own layout is kept where it serves, as it need not wait for Python.
        document, cursor = self.document(), self.textCursor()
        plain = spacing == 1
        layout = QPlainTextDocumentLayout(document) if plain else SpacedLayout(document, spacing)
        document.setDocumentLayout(layout)
        self.setDocument(document)
        self.setTextCursor(cursor)

    def _centre_column(self) -> None:
        """Long lines are hard to read, so a wide window gets margins."""
        column = self._settings.line_width * self.fontMetrics().horizontalAdvance("x")
        side = max(24, (self.width() - column) // 2)
        if (margins := QMargins(side, 18, side, 4)) != self.viewportMargins():
            self.setViewportMargins(margins)
