"""Installing and removing the optional large model."""

import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget
from shiboken6 import isValid

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.widgets.dialog_parts import button
from nplm_keyboard.frontends.widgets.plain import announce, plain_label
from nplm_keyboard.model.large import installing
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.system.translation import tr


class LargeModelPage(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._stopping, self._is_busy = jobs, threading.Event(), False
        self.status = plain_label(wrap=True)
        self.bar = QProgressBar()
        self.bar.setAccessibleName(tr("Installing the large model"))
        self.install = button(tr("&Download and Install"), lambda: self._install(None))
        self.from_folder = button(tr("Install from a &Folder…"), self._choose_folder)
        self.stop = button(tr("S&top"), self._stopping.set)
        self.remove = button(tr("&Remove"), lambda: self._run(installing.remove))
        column, row = QVBoxLayout(self), QHBoxLayout()
        for part in (plain_label(installing.offer(), wrap=True), self.status, self.bar):
            column.addWidget(part)
        for one in (self.install, self.from_folder, self.stop, self.remove):
            row.addWidget(one)
        row.addStretch()
        column.addLayout(row)
        column.addStretch()
        self._show(installing.Status(False, False, ""))

    def showEvent(self, event: object) -> None:
        if not self._is_busy:
            self._run(installing.status)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a Model’s Folder")):
            self._install(Path(folder))

    def _install(self, source: Path | None) -> None:
        def progress(done: int, total: int) -> None:
            if self._stopping.is_set() or self._jobs.closing.is_set():
                raise ModelError(tr("Stopped; installing again resumes the download."))
            self._jobs.post(lambda: self._advance(done, total) if isValid(self) else None)

        self._stopping.clear()
        self._run(lambda: installing.install(source, progress))
        self.status.setText(tr("Installing. It goes on if you close this window."))
        self._advance(0, 1)
        self.bar.show()
        self.stop.setEnabled(True)
        self.stop.setFocus()

    def _advance(self, done: int, total: int) -> None:
        self.bar.setRange(0, total if done < total else 0)  # preparing it takes an unknown time
        self.bar.setValue(done)

    def _run(self, step: Callable[[], installing.Status]) -> None:
        def attempt(_: object) -> installing.Status:
            try:
                return step()
            except ModelError as error:
                return installing.status()._replace(message=str(error))

        def finish(status: installing.Status) -> None:
            if isValid(self):
                self._show(status)
                announce(self, status.message)
            elif step is not installing.status:  # its window has closed meanwhile
                self._jobs.told.emit(status.message)

        self._is_busy = True
        for one in (self.install, self.from_folder, self.remove):
            one.setEnabled(False)
        self._jobs.change(attempt, finish, long=True)

    def _show(self, status: installing.Status) -> None:
        self._is_busy = False
        self.status.setText(status.message)
        self.bar.hide()
        self.install.setEnabled(not status.is_usable)
        self.from_folder.setEnabled(not status.is_usable)
        self.remove.setEnabled(status.has_files)
        self.stop.setEnabled(False)
