"""The settings in force, for a program that keeps running."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from nplm_keyboard.assistant.events import Event
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.settings import (
    MAX_FONT_SIZE,
    MAX_SUGGESTIONS,
    MIN_FONT_SIZE,
    Settings,
    range_of,
)
from nplm_keyboard.profile.settings_file import SettingsFile
from nplm_keyboard.system.errors import ProfileError

__all__ = [
    "MAX_FONT_SIZE",
    "MAX_SUGGESTIONS",
    "MIN_FONT_SIZE",
    "Preferences",
    "focus_lock_path",
    "range_of",
]


def focus_lock_path() -> Path:
    return profile_folder().with_name("editor-focus.lock")


class Preferences:
    """They are at hand before the model has opened, and if it never does."""

    def __init__(self, tell: Callable[[str], None] = lambda message: None) -> None:
        self.changed: Event[[]] = Event()
        self._tell = tell
        self._file = SettingsFile(profile_folder(), tell)
        self._stored = self.now = self._file.load()
        self._unsaved: dict[str, object] = {}

    def is_set(self, name: str) -> bool:
        return name in self._file.stored()

    def change(self, **changes: object) -> None:
        """They apply even if they cannot be saved, and are then saved with the next ones."""
        self.reload()
        self.now = msgspec.structs.replace(self.now, **changes)
        try:
            self._file.change(**self._unsaved | changes)
            self._stored = self.now = self._file.load()
            self._unsaved = {}
        except ProfileError as error:
            self._unsaved |= changes
            if changes.get("learning") == "on":  # saved later, it could undo a no or an erasure
                del self._unsaved["learning"]
            self._tell(str(error))
        self.changed.emit()

    def toggle_program(self, setting: str, program: str) -> None:
        """Put a program on one of the lists of programs, or take it off."""
        self.reload()
        if program:
            self.change(**{setting: tuple(sorted({*getattr(self.now, setting)} ^ {program}))})

    @property
    def is_stale(self) -> bool:
        return self._file.load() != self._stored

    def reload(self) -> None:
        """Follow another program, which may have withdrawn consent to learn."""
        stored = self._file.load()
        if stored != self._stored:
            is_erased = stored == Settings()
            self._unsaved = {
                name: value
                for name, value in self._unsaved.items()
                if getattr(stored, name) == getattr(self._stored, name) and not is_erased
            }
            self._stored, self.now = stored, msgspec.structs.replace(stored, **self._unsaved)
            self.changed.emit()
