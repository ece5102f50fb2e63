"""What the editor remembers between runs: its window, its open files and the keys saved."""

from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QMainWindow

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.documents.document import can_be_recent

_WEEKS_KEPT = 104


class Session:
    def __init__(self, window: QMainWindow, preferences: Preferences) -> None:
        self._window, self._preferences = window, preferences
        self._unrecorded: Counter[str] = Counter()
        window.restoreGeometry(QByteArray.fromBase64(preferences.now.window.encode()))

    @property
    def files(self) -> list[Path]:
        return [Path(name) for name in self._preferences.now.open_files]

    def add_saved_keys(self, count: int) -> None:
        today = date.today()
        self._unrecorded[(today - timedelta(today.weekday())).isoformat()] += count

    @property
    def keys_saved(self) -> dict[str, int]:
        """By each week's Monday, the latest first."""
        weeks = Counter(self._preferences.now.keys_saved) + self._unrecorded
        return dict(sorted(weeks.items(), reverse=True)[:_WEEKS_KEPT])

    def record_keys(self) -> None:
        if any(self._unrecorded.values()):
            self._preferences.reload()  # another editor may have added its own
            weeks, self._unrecorded = self.keys_saved, Counter()
            self._preferences.change(keys_saved=weeks)

    def record(self, files: list[Path]) -> None:
        self.record_keys()
        self._preferences.change(
            window=bytes(self._window.saveGeometry().toBase64().data()).decode(),
            open_files=tuple(str(path) for path in files if can_be_recent(path)),
        )
