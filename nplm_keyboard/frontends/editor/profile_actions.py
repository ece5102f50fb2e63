"""The editor's commands that show, fill, export and erase the profile."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from nplm_keyboard.assistant import WordReport
from nplm_keyboard.assistant.events import Event
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.editor import importing
from nplm_keyboard.frontends.widgets.notices import Notices
from nplm_keyboard.frontends.widgets.plain import show_report
from nplm_keyboard.frontends.widgets.profile_dialog import ProfileDialog
from nplm_keyboard.frontends.widgets.questions import ask, ask_where_to_write
from nplm_keyboard.system.translation import tr


def _filters() -> str:
    return tr("Profiles (*.nplm-profile);;All files (*)")


class ProfileActions:
    def __init__(self, parent: QWidget, jobs: Jobs, notices: Notices) -> None:
        self._parent, self._jobs = parent, jobs
        self._preferences, self._notices = jobs.preferences, notices
        self._dialog: ProfileDialog | None = None
        self.typed_text_removed: Event[[]] = Event()

    def _finished(self, message: str) -> None:
        self._preferences.reload()
        self._notices.tell(message)

    def hide_word(self, word: str) -> None:
        def allow() -> None:
            self._jobs.change(lambda assistant: assistant.allow_words([word]))

        def hidden(report: WordReport) -> None:
            if report.problems:
                self._notices.tell(report.problems[0])
            else:
                said = tr("“{0}” is no longer offered.", word)
                self._notices.post("hidden", said, {tr("&Undo"): allow, tr("&OK"): None})

        self._jobs.change(lambda assistant: assistant.hide_words([word]), hidden)

    def show(self) -> None:
        # It is kept, as answers from the profile may arrive after it has closed.
        if self._dialog is None:
            self._dialog = ProfileDialog(self._parent, self._jobs)
            self._dialog.sources.typed_text_removed.connect(self.typed_text_removed.emit)
        self._dialog.open()

    def learn_files(self) -> None:
        importing.choose_files(self._parent, self._jobs)

    def learn_folder(self) -> None:
        importing.choose_folder(self._parent, self._jobs)

    def import_words(self) -> None:
        kinds = tr("Word lists ({0});;All files (*)", "*.txt *.csv *.tsv *.dic *.pws *.zip")
        if name := QFileDialog.getOpenFileName(self._parent, tr("Import a Word List"), "", kinds)[
            0
        ]:
            self._jobs.change(
                lambda assistant: assistant.import_words(Path(name)),
                lambda report: show_report(self._parent, report.message, report.problems),
            )

    def export_words(self) -> None:
        kinds = tr("Word lists ({0});;All files (*)", "*.csv *.tsv")
        start = Path.home() / "words.csv"
        if path := ask_where_to_write(self._parent, tr("Export My Words"), start, kinds):
            self._jobs.change(
                lambda assistant: assistant.export_words(path, overwrite=True),
                lambda _: self._notices.tell(tr("Exported to {0}.", path)),
            )

    def export(self) -> None:
        start = Path.home() / "keyboard.nplm-profile"
        if path := ask_where_to_write(self._parent, tr("Export Profile"), start, _filters()):
            self._jobs.change(
                lambda assistant: assistant.export_profile(path),
                lambda _: self._finished(
                    tr("Exported to {0}. It holds your text: keep it safe.", path)
                ),
            )

    def import_(self) -> None:
        name = QFileDialog.getOpenFileName(self._parent, tr("Import Profile"), "", _filters())[0]
        question = tr("Add the text and words of {0} to your profile, and take its settings?", name)
        if name and ask(self._parent, question, tr("&Import")):
            self._jobs.change(
                lambda assistant: assistant.import_profile(Path(name)),
                lambda _: self._finished(tr("The profile was imported.")),
            )

    def erase(self) -> None:
        question = tr(
            "Erase all learned text, words, abbreviations, checkpoints and settings? "
            "This cannot be undone. Your documents are not changed."
        )
        if ask(self._parent, question, tr("&Erase Everything")):
            self._preferences.change(learning="off")
            self._jobs.change(
                lambda assistant: assistant.erase(),
                lambda _: self._finished(tr("Everything was erased.")),
            )
