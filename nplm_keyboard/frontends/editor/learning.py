"""Learning in the editor: consent, and fine-tuning in the background."""

from PySide6.QtCore import QObject, QTimer, Signal

from nplm_keyboard.assistant import FineTuneResult
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.editor.workspace import Workspace
from nplm_keyboard.frontends.widgets.notices import Notices
from nplm_keyboard.frontends.widgets.plain import announce
from nplm_keyboard.frontends.widgets.settings_dialog import what_learning_stores
from nplm_keyboard.system.translation import tr, tr_count

_IDLE_MS = 5 * 60_000
_NEW_WORDS_FOR_IDLE_TUNING = 300


class Learning(QObject):
    status_changed = Signal()

    def __init__(self, jobs: Jobs, workspace: Workspace, notices: Notices) -> None:
        super().__init__(workspace)
        self._jobs, self._preferences = jobs, jobs.preferences
        self._workspace, self._notices = workspace, notices
        self.tuning: float | None = None  # progress, while fine-tuning runs
        self._words_when_tuned = 0
        self.idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self.idle.timeout.connect(self._tune_if_worthwhile)
        workspace.tab_added.connect(self._watch)
        jobs.preferences.changed.connect(self._follow_settings)
        jobs.ready.connect(self._follow_settings)
        jobs.ready.connect(self._rebuild_if_needed)
        jobs.ready.connect(self._look_at_profile)

    @property
    def is_on(self) -> bool:
        return self._preferences.now.learning == "on" and not self._jobs.failed

    @property
    def status(self) -> str:
        if self.is_on:
            return tr("Learning")
        return (
            tr("Learning paused")
            if self._preferences.now.learning == "paused"
            else tr("Not learning")
        )

    def toggle(self) -> None:
        """One stray key must not give consent, so without it this only asks."""
        state = self._preferences.now.learning
        if state in ("on", "paused"):
            self._preferences.change(learning="paused" if state == "on" else "on")
            announce(self._workspace, self.status)
        else:
            self._ask()

    def _ask(self) -> None:
        self._notices.post(
            "consent",
            tr("Learn your words and phrases as you type? {0}", what_learning_stores()),
            {
                tr("&Yes, learn"): lambda: self._preferences.change(learning="on"),
                tr("&No"): lambda: self._preferences.change(learning="off"),
            },
        )

    def _follow_settings(self) -> None:
        settings = self._preferences.now
        if settings.learning != "ask":
            self._notices.withdraw("consent")
        # At the first start, the set-up panel asks.
        elif (
            settings.hint_dismissed
            and self._jobs.assistant
            and "consent" not in self._notices.shown
        ):
            self._ask()
        self.idle.start()
        self.status_changed.emit()

    def _watch(self, tab: Tab) -> None:
        tab.textChanged.connect(lambda: self.idle.start())

    def _tell_of_secrets(self, notice: str | None) -> None:
        def deleted(count: int) -> None:
            self._notices.tell(tr_count(count, "Deleted {0} sentence.", "Deleted {0:,} sentences."))

        def delete() -> None:
            self._jobs.change(lambda assistant: assistant.delete_secrets(), deleted)

        if notice:
            self._notices.post("secrets", notice, {tr("&Keep"): None, tr("&Delete them"): delete})

    def _look_at_profile(self) -> None:
        self._jobs.read(lambda assistant: assistant.secrets_notice(), self._tell_of_secrets)

    def fine_tune(self, *, quietly: bool = False) -> None:
        if self.tuning is not None or self._jobs.assistant is None:
            return
        for tab in self._workspace.tabs:
            tab.keyboard.store()
        self._show_progress(0)

        def finish(result: FineTuneResult) -> None:
            self._show_progress(None)
            if result.failed or not quietly:
                self._notices.tell(result.message)

        def progress(done: float) -> None:
            self._jobs.post(lambda: self._show_progress(done))
            if self._jobs.closing.is_set():  # it began just as the editor closed
                self.cancel_fine_tune()

        self._jobs.change(
            lambda assistant: assistant.fine_tune(progress),
            finish,
            lambda message: finish(FineTuneResult(False, message, failed=True)),
            long=True,
        )

    def cancel_fine_tune(self) -> None:
        if self._jobs.assistant:
            self._jobs.assistant.cancel_fine_tune()

    def _show_progress(self, done: float | None) -> None:
        self.tuning = done
        self.status_changed.emit()

    def _tune_if_worthwhile(self) -> None:
        def decide(words: int) -> None:
            if abs(words - self._words_when_tuned) >= _NEW_WORDS_FOR_IDLE_TUNING:
                self._words_when_tuned = words
                self.fine_tune(quietly=True)

        if self._preferences.now.fine_tune_when_idle:
            self._jobs.read(lambda a: sum(s.words for s in a.sources()), decide)

    def _rebuild_if_needed(self) -> None:
        self._jobs.read(
            lambda assistant: assistant.needs_rebuild,
            lambda needed: self.fine_tune(quietly=True) if needed else None,
        )
