"""The caret stops blinking when the writer stops, so that an idle editor can sleep."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

_BLINKS_FOR_MS = 10_000


class Blinking(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._period = 0  # the system's, while it is set aside
        self._idle = QTimer(self, singleShot=True, interval=_BLINKS_FOR_MS)
        self._idle.timeout.connect(self._rest)
        self._idle.start()

    def _rest(self) -> None:
        self._period = QApplication.cursorFlashTime()
        QApplication.setCursorFlashTime(0)

    def wake(self) -> None:
        if self._period:
            QApplication.setCursorFlashTime(self._period)
        self._period = 0
        self._idle.start()
