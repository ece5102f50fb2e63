"""Where the list stands: under the text, beside it, or at the caret."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QPlainTextEdit, QWidget

from nplm_keyboard.assistant import Settings
from nplm_keyboard.frontends.widgets.strip import Strip


class Desk(QWidget):
    """The window's middle: some parts in a column, and the list."""

    def __init__(self, strip: Strip, parts: list[QWidget], stretching: QWidget) -> None:
        super().__init__()
        self._strip, self._row = strip, parts.index(stretching)
        self._floats = self._only_choices = False
        self._editor: QPlainTextEdit | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        for row, part in enumerate(parts):
            self._grid.addWidget(part, row, 0, 1, 1 if part is stretching else 2)
        self._grid.setRowStretch(self._row, 1)
        self._grid.setColumnStretch(0, 1)
        self._bottom = len(parts)
        strip.setParent(self)
        strip.filled.connect(self._place)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._place)

    def configure(self, settings: Settings) -> None:
        # Grey text cannot stand for a scan, for marks or for replacements.
        self._only_choices = settings.placement == "inline" and not settings.scanning
        self._floats = settings.list_position == "caret" or self._only_choices
        self._grid.removeWidget(self._strip)
        if self._floats:
            self._place()
            return
        if settings.list_direction == "down":
            self._grid.addWidget(self._strip, self._row, 1)
        else:
            self._grid.addWidget(self._strip, self._bottom, 0, 1, 2)
        self._strip.show()

    def follow(self, editor: QPlainTextEdit) -> None:
        self._editor = editor
        self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._strip.arrange()
        self._place()

    def _place(self) -> None:
        if not self._floats or self._editor is None:
            return
        caret, viewport = self._editor.cursorRect(), self._editor.viewport()
        in_use = self.window().focusWidget() is self._editor and viewport.rect().intersects(caret)
        unwanted = self._only_choices and self._strip.predicts
        shows = self._strip.is_filled and in_use and not unwanted
        if shows:
            caret.translate(viewport.mapTo(self, QPoint()))
            box = QRect(caret.bottomLeft(), self._strip.sizeHint().boundedTo(self.size()))
            if box.bottom() > self.height():
                box.moveTop(max(0, caret.top() - box.height()))
            box.moveLeft(min(box.left(), self.width() - box.width()))
            self._strip.setGeometry(box)
            self._strip.raise_()
        self._strip.setVisible(shows)
