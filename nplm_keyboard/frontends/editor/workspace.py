"""The tabs, and opening, saving and closing their files."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QTabWidget

from nplm_keyboard.assistant import recovery_folder
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.documents.document import (
    Document,
    can_be_recent,
    open_document,
    stamp_of,
)
from nplm_keyboard.documents.recovery import Recovery
from nplm_keyboard.frontends.editor import saving
from nplm_keyboard.frontends.editor.blinking import Blinking
from nplm_keyboard.frontends.editor.safety_net import SafetyNet
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.editor.tab_bar import TabBar
from nplm_keyboard.frontends.widgets.notices import Notices
from nplm_keyboard.frontends.widgets.plain import show_error
from nplm_keyboard.frontends.widgets.questions import ask
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.translation import tr, tr_count

_RECENT_FILES = 10


class Workspace(QTabWidget):
    """There is always at least one tab."""

    tab_added = Signal(Tab)
    state_changed = Signal()

    def __init__(self, jobs: Jobs, notices: Notices) -> None:
        super().__init__()
        self._jobs, self._preferences, self._notices = jobs, jobs.preferences, notices
        self._bar = TabBar()
        self.setTabBar(self._bar)
        self.setDocumentMode(True)
        self.setMovable(True)
        self.currentChanged.connect(self._refresh)
        self._bar.tabMoved.connect(self._refresh)
        self._blinking = Blinking(self)
        recovery = Recovery(recovery_folder())
        self._safety_net = SafetyNet(self, recovery)
        self._safety_net.failed.connect(self._recovery_failed)
        jobs.watch(lambda: bool(recovery.lacking()), lambda: self._safety_net.copy_again(self.tabs))
        # Polling sees files that are replaced, and files on shares; a watcher misses both.
        self._watched: set[Tab] = set()  # unlike `tabs`, it can be read from any thread
        jobs.watch(lambda: any(tab.has_news for tab in list(self._watched)), self.check_disk)

    def _recovery_failed(self, message: str) -> None:
        self._notices.post("recovery failed", message)

    @property
    def tabs(self) -> list[Tab]:
        return [tab for tab in map(self.widget, range(self.count())) if isinstance(tab, Tab)]

    @property
    def current(self) -> Tab:
        return self.tabs[self.currentIndex()]

    def new_tab(self) -> Tab:
        tab = Tab(self._jobs)
        tab.file_changed.connect(self._refresh)
        tab.modificationChanged.connect(self._refresh)
        tab.refused.connect(self._notices.tell)
        tab.files_dropped.connect(self.open_files, Qt.ConnectionType.QueuedConnection)
        tab.cursorPositionChanged.connect(self._blinking.wake)
        self._safety_net.watch(tab)
        self._watched.add(tab)
        self.tab_added.emit(tab)
        self.setCurrentIndex(self.addTab(tab, ""))
        self._bar.add_close_button(self.currentIndex(), lambda: self.close_tab(tab))
        tab.setFocus()
        return tab

    def _tab_to_fill(self) -> Tab:
        unused = self.current.is_blank and not self.current.document().isUndoAvailable()
        return self.current if unused else self.new_tab()

    def _refresh(self) -> None:
        for index, tab in enumerate(self.tabs):
            self._bar.describe(index, tab)
        if self.count():
            self.state_changed.emit()

    def step(self, places: int) -> None:
        self.setCurrentIndex((self.currentIndex() + places) % self.count())
        self.current.setFocus()

    def recover(self) -> None:
        recovered = self._safety_net.adopt()
        for name, document in recovered.items():
            tab = self._tab_to_fill()
            tab.recovery_name = name
            tab.show_document(document)
            tab.document().setModified(True)
        if recovered:
            what = tr_count(len(recovered), "{0} unsaved document", "{0} unsaved documents")
            self._notices.post(
                "recovered", tr("Recovered {0}. Save to keep, or close to discard.", what)
            )

    def reopen(self, paths: list[Path]) -> None:
        """A file that has gone or changed past reading since the last run is passed over."""
        for path in paths:
            with suppress(DocumentError):
                self.open_file(path)

    def _tab_of(self, path: Path) -> Tab | None:
        real = os.path.realpath(path)
        return next((t for t in self.tabs if t.path and os.path.realpath(t.path) == real), None)

    def open_file(self, path: Path, *, create: bool = False) -> None:
        """With `create`, a name that is not taken yet begins a new document."""
        path = path.absolute()
        if tab := self._tab_of(path):
            self.setCurrentWidget(tab)
        elif create and not os.path.lexists(path) and os.path.isdir(path.parent):
            self._tab_to_fill().show_document(Document("", path=path))
        else:
            document = open_document(path)
            self._tab_to_fill().show_document(document)
            self._remember(path)

    def open_files(self, names: Iterable[str]) -> None:
        for name in names:
            try:
                self.open_file(Path(name))
            except DocumentError as error:
                show_error(self, str(error))

    def choose_and_open(self) -> None:
        folder = self.current.path.parent if self.current.path else Path.home()
        self.open_files(
            QFileDialog.getOpenFileNames(self, tr("Open"), str(folder), saving.file_filters())[0]
        )

    def _remember(self, path: Path) -> None:
        recent = tuple(dict.fromkeys([str(path), *self._preferences.now.recent_files]))
        if recent != self._preferences.now.recent_files and can_be_recent(path):
            self._preferences.change(recent_files=recent[:_RECENT_FILES])

    def reload(self, tab: Tab, codec: str | None = None) -> None:
        tab.keyboard.settle()
        question = tr("Reopen {0} and lose the changes that are not saved?", tab.title)
        if not tab.path or (tab.is_unsaved and not ask(self, question, tr("&Reopen"))):
            return
        try:
            tab.show_document(open_document(tab.path, codec))
        except DocumentError as error:
            show_error(self, str(error))
        else:
            self._notices.withdraw(tab.recovery_name)

    def check_disk(self) -> None:
        for tab in self.tabs:
            if tab.path and tab.has_news:
                tab.noticed_stamp = stamp_of(tab.path)
                self._tell_of_change(tab, gone=tab.noticed_stamp is None)

    def _tell_of_change(self, tab: Tab, gone: bool) -> None:
        if gone:
            tab.document().setModified(True)  # this is now the only copy
            self._notices.post(tab.recovery_name, tr("{0} is no longer on disk.", tab.title))
            return
        self._notices.post(
            tab.recovery_name,
            tr("{0} has been changed by another program.", tab.title),
            {
                tr("Re&load"): lambda: self.reload(tab),
                tr("&Keep mine"): lambda: tab.document().setModified(True),
            },
        )

    def save(self, tab: Tab) -> bool:
        tab.keyboard.settle()
        if tab.path is None:
            return self.save_as(tab)
        return saving.may_overwrite(tab, tab.path) and self._write(tab, tab.path)

    def save_as(self, tab: Tab) -> bool:
        tab.keyboard.settle()
        path = saving.choose_path(tab)
        if path is None:
            return False
        other = self._tab_of(path)
        if not self._write(tab, path):
            return False
        if other and other is not tab:
            self._displace(other)
        return True

    def _displace(self, tab: Tab) -> None:
        """Another tab now holds its file. Changes that it had not saved stay, under no name."""
        if tab.is_unsaved:
            self._notices.withdraw(tab.recovery_name)
            tab.bind(None, tab.encoding, None)
            tab.document().setModified(True)
        else:
            self.close_tab(tab)

    def _write(self, tab: Tab, path: Path) -> bool:
        if not saving.write(tab, path, tab.encoding):
            return False
        self._safety_net.drop(tab)
        self._notices.withdraw(tab.recovery_name)
        self._remember(path)
        return True

    def _may_drop(self, tab: Tab) -> bool:
        tab.keyboard.settle()
        if not tab.is_unsaved:
            return True
        self.setCurrentWidget(tab)
        answer = ask(
            self, tr("Save the changes to {0}?", tab.title), tr("&Save"), tr("&Discard"), safe=True
        )
        return self.save(tab) if answer == tr("&Save") else answer is not None

    def _let_go(self, tab: Tab) -> None:
        tab.blockSignals(True)
        tab.keyboard.close()
        tab.underlines.proofing.stop()
        self._watched.discard(tab)
        self._safety_net.drop(tab)
        self._notices.withdraw(tab.recovery_name)

    def close_tab(self, tab: Tab) -> None:
        if self._may_drop(tab):
            if self.count() == 1:
                self.new_tab()
            self._let_go(tab)
            self.removeTab(self.indexOf(tab))
            tab.deleteLater()
            self._refresh()
            self.current.setFocus()

    def close_all(self) -> bool:
        """Nothing is dropped unless the writer agrees for every tab."""
        if not all(map(self._may_drop, self.tabs)):
            return False
        for tab in self.tabs:
            self._let_go(tab)
        self._safety_net.close()
        return True
