"""Exporting, importing and erasing the whole profile from the editor."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from nplm_keyboard.frontends.widgets.notices import Notices
from nplm_keyboard.frontends.widgets.plain import ask
from nplm_keyboard.frontends.widgets.preferences import Preferences
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.system.translation import tr


def _filters() -> str:
    return tr("Profiles (*.nplm-profile);;All files (*)")


class ProfileActions:
    def __init__(
        self, parent: QWidget, service: AssistantService, preferences: Preferences, notices: Notices
    ) -> None:
        self._parent, self._service = parent, service
        self._preferences, self._notices = preferences, notices

    def _finished(self, message: str) -> None:
        self._preferences.reload()
        self._notices.tell(message)

    def hide_word(self, word: str) -> None:
        def allow() -> None:
            self._service.change(lambda assistant: assistant.profile.words.allow(word))

        choices = {tr("&Undo"): allow, tr("&OK"): None}
        self._service.change(
            lambda assistant: assistant.profile.words.hide(word),
            lambda _: self._notices.post(
                "hidden", tr("“{0}” is no longer offered.", word), {**choices}
            ),
        )

    def export(self) -> None:
        start = str(Path.home() / "keyboard.nplm-profile")
        if name := QFileDialog.getSaveFileName(
            self._parent, tr("Export Profile"), start, _filters()
        )[0]:
            self._service.change(
                lambda assistant: assistant.profile.export(Path(name)),
                lambda _: self._finished(
                    tr("Exported to {0}. It holds your text: keep it safe.", name)
                ),
            )

    def import_(self) -> None:
        name = QFileDialog.getOpenFileName(self._parent, tr("Import Profile"), "", _filters())[0]
        question = tr("Add the text and words of {0} to your profile, and take its settings?", name)
        if name and ask(self._parent, question, tr("&Import")):
            self._service.change(
                lambda assistant: assistant.profile.import_from(Path(name)),
                lambda _: self._finished(tr("The profile was imported.")),
            )

    def erase(self) -> None:
        question = tr(
            "Erase all learned text, words, abbreviations, checkpoints and settings? "
            "This cannot be undone. Your documents are not changed."
        )
        if ask(self._parent, question, tr("&Erase Everything")):
            self._preferences.change(learning="off")
            self._service.change(
                lambda assistant: assistant.profile.erase(),
                lambda _: self._finished(tr("Everything was erased.")),
            )
