"""The settings in force, with a signal for when they change."""

from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, Signal

from nplm_keyboard.profile.settings_file import SettingsFile
from nplm_keyboard.system.errors import ProfileError


class Preferences(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._file = SettingsFile(folder)
        self._stored = self.now = self._file.load()

    def change(self, **changes: object) -> None:
        """They apply even if they cannot be saved."""
        self.reload()
        self.now = msgspec.structs.replace(self.now, **changes)
        try:
            self._file.change(**changes)
            self._stored = self._file.load()
        except ProfileError as error:
            self.failed.emit(str(error))
        self.changed.emit()

    def reload(self) -> None:
        """Follow another editor or a command, which may have withdrawn consent to learn."""
        stored = self._file.load()
        if stored != self._stored:
            self._stored = self.now = stored
            self.changed.emit()
