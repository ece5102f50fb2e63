"""Learning in the editor: consent, what is typed, and fine-tuning in the background."""

from PySide6.QtCore import QObject, QTimer, Signal

from nplm_keyboard.assistant.fine_tuning import FineTuneResult
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.editor.workspace import Workspace
from nplm_keyboard.frontends.widgets.notices import Notices
from nplm_keyboard.frontends.widgets.preferences import Preferences
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.system.translation import tr

_SETTLE_MS = 1500
_IDLE_MS = 5 * 60_000
_NEW_WORDS_FOR_IDLE_TUNING = 300


class Learning(QObject):
    status_changed = Signal()

    def __init__(
        self,
        service: AssistantService,
        preferences: Preferences,
        workspace: Workspace,
        notices: Notices,
    ) -> None:
        super().__init__(workspace)
        self._service, self._preferences = service, preferences
        self._workspace, self._notices = workspace, notices
        self.tuning: float | None = None  # progress, while fine-tuning runs
        self._words_when_tuned = 0
        self._edited: set[Tab] = set()
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._learn_edited)
        self.idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self.idle.timeout.connect(self._tune_if_worthwhile)
        workspace.tab_added.connect(self._watch)
        preferences.changed.connect(self._follow_settings)
        service.ready.connect(self._follow_settings)
        service.ready.connect(self._rebuild_if_needed)

    @property
    def is_on(self) -> bool:
        return self._preferences.now.learning == "on" and not self._service.failed

    @property
    def _has_consent(self) -> bool:
        """A pause keeps it for the text typed before; a no, or an erasure, does not."""
        return self._preferences.now.learning in ("on", "paused")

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
        else:
            self._ask()

    def _ask(self) -> None:
        self._notices.post(
            "consent",
            tr(
                "Learn your words and phrases as you type? What you type is then stored on "
                "this computer only, without numbers, addresses or anything that looks like"
                " a password."
            ),
            {
                tr("&Yes, learn"): lambda: self._preferences.change(learning="on"),
                tr("&No"): lambda: self._preferences.change(learning="off"),
            },
        )

    def _follow_settings(self) -> None:
        for tab in self._workspace.tabs:
            tab.authorship.recording = self.is_on
            if not self._has_consent:
                self.seal(tab)  # what is not stored yet never will be
        if self._preferences.now.learning != "ask":
            self._notices.withdraw("consent")
        elif self._service.assistant and "consent" not in self._notices.shown:
            self._ask()
        self.idle.start()
        self.status_changed.emit()

    def _watch(self, tab: Tab) -> None:
        tab.authorship.recording = self.is_on
        tab.textChanged.connect(lambda: self._note_edit(tab))
        tab.about_to_drop_text.connect(lambda: self.seal(tab))
        # Writers copy a message out and then clear the page, which must not unlearn it.
        tab.copying.connect(lambda: self.seal(tab))

    def _note_edit(self, tab: Tab) -> None:
        self._edited.add(tab)
        self._settle.start()
        self.idle.start()

    def _learn_edited(self) -> None:
        for tab in list(self._edited):
            if not tab.composing:
                self._learn(tab)

    def _learn(self, tab: Tab) -> None:
        self._edited.discard(tab)
        gone, come = tab.authorship.changes(tab.textCursor().position())
        if (gone or come) and self._has_consent:
            self._service.learn(gone, come)

    def seal(self, tab: Tab) -> None:
        self._learn(tab)
        tab.authorship.seal()

    def fine_tune(self, *, quietly: bool = False) -> None:
        if self.tuning is not None or self._service.assistant is None:
            return
        self._learn_edited()
        self._show_progress(0)

        def finish(result: FineTuneResult) -> None:
            self._show_progress(None)
            if result.failed or not quietly:
                self._notices.tell(result.message)

        def progress(done: float) -> None:
            self._service.post(lambda: self._show_progress(done))
            if self._service.closing.is_set():  # it began just as the editor closed
                self.cancel_fine_tune()

        self._service.change(
            lambda assistant: assistant.fine_tune(progress),
            finish,
            lambda message: finish(FineTuneResult(False, message, failed=True)),
            long=True,
        )

    def cancel_fine_tune(self) -> None:
        if self._service.assistant:
            self._service.assistant.cancel_fine_tune()

    def _show_progress(self, done: float | None) -> None:
        self.tuning = done
        self.status_changed.emit()

    def _tune_if_worthwhile(self) -> None:
        def decide(words: int) -> None:
            if abs(words - self._words_when_tuned) >= _NEW_WORDS_FOR_IDLE_TUNING:
                self._words_when_tuned = words
                self.fine_tune(quietly=True)

        if self._preferences.now.fine_tune_when_idle:
            self._service.read(lambda a: sum(s.words for s in a.profile.texts.sources()), decide)

    def _rebuild_if_needed(self) -> None:
        self._service.read(
            lambda assistant: assistant.needs_rebuild,
            lambda needed: self.fine_tune(quietly=True) if needed else None,
        )
