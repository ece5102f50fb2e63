"""What the editor remembers between runs: its window, its open files and the keys saved."""

from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QMainWindow

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.documents.document import can_be_recent
from nplm_keyboard.keyboard.presence import Presence

_WEEKS_KEPT = 104


class Session:
    def __init__(self, window: QMainWindow, preferences: Preferences) -> None:
        self._window, self._preferences = window, preferences
        self._unrecorded: Counter[str] = Counter()
        self._recorded_files: tuple[str, ...] = ()
        self._running = Presence("editor-running")
        window.restoreGeometry(QByteArray.fromBase64(preferences.now.window.encode()))

    def begin(self) -> list[Path]:
        """The files to reopen: none while another editor runs, as it has them open."""
        names = () if self._running.is_claimed else self._preferences.now.open_files
        self._running.claim()
        return [Path(name) for name in names]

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

    def record_files(self, files: list[Path]) -> None:
        """As they change, since a run that is killed has no end at which to do it."""
        names = tuple(str(path) for path in files if can_be_recent(path))
        if names != self._recorded_files:
            self._recorded_files = names
            self._preferences.change(open_files=names)

    def end(self) -> None:
        """Of several editors, the last to close has its files reopened."""
        self._running.release()
        self.record_keys()
        self._preferences.change(
            window=bytes(self._window.saveGeometry().toBase64().data()).decode(),
            open_files=self._recorded_files,
        )
