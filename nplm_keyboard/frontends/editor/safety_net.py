"""Keeping a recovery copy of each unsaved tab, written off the GUI thread."""

from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer, Signal

from nplm_keyboard.documents.document import Document
from nplm_keyboard.documents.recovery import Recovery
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.system.errors import DocumentError

_INTERVAL_MS = 2000


class SafetyNet(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject, recovery: Recovery) -> None:
        super().__init__(parent)
        self._recovery = recovery
        self._writer = ThreadPoolExecutor(1, "recovery")
        self._last_write: Future[None] | None = None
        self._edited: set[Tab] = set()
        self._failing: set[str] = set()  # the writing thread's alone
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._copy_edited)

    def adopt(self) -> dict[str, Document]:
        return self._recovery.adopt(self.failed.emit)

    def watch(self, tab: Tab) -> None:
        tab.textChanged.connect(lambda: self._note(tab))
        tab.modificationChanged.connect(lambda _: self._note(tab))

    def _note(self, tab: Tab) -> None:
        self._edited.add(tab)
        if not self._timer.isActive():
            self._timer.start()

    def copy_again(self, tabs: list[Tab]) -> None:
        lacking = self._recovery.lacking()
        for tab in tabs:
            if tab.recovery_name in lacking:
                self._note(tab)

    def drop(self, tab: Tab) -> None:
        self._edited.discard(tab)
        self._writer.submit(self._drop, tab.recovery_name)

    def _copy_edited(self) -> None:
        if self._last_write and not self._last_write.done():
            return  # a slow disk must not pile up copies in memory
        if not self._edited:
            self._timer.stop()  # an idle editor has no cause to wake
        for tab in list(self._edited):
            if tab.is_unsaved:
                self._last_write = self._writer.submit(
                    self._keep, tab.recovery_name, tab.snapshot()
                )
            else:
                self.drop(tab)
        self._edited.clear()

    def _keep(self, name: str, document: Document) -> None:
        try:
            self._recovery.keep(name, document)
            self._failing.discard(name)
        except DocumentError as error:
            if not self._failing:
                self.failed.emit(str(error))
            self._failing.add(name)

    def _drop(self, name: str) -> None:
        self._recovery.drop(name)
        self._failing.discard(name)

    def close(self) -> None:
        self._timer.stop()
        self._writer.shutdown()
        self._recovery.close()
