"""The settings for suggestions in other programs."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QTreeWidgetItem, QVBoxLayout, QWidget
from shiboken6 import isValid

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.widgets.dialog_parts import table
from nplm_keyboard.frontends.widgets.loop import listen
from nplm_keyboard.frontends.widgets.plain import plain_label
from nplm_keyboard.system import anywhere
from nplm_keyboard.system.translation import tr

_PROGRAM_LISTS = ("learning_programs", "muted_programs", "tab_programs")


class AnywherePage(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.switch = QCheckBox(tr("Suggest words in &other programs too"))
        self.switch.setEnabled(False)
        self.switch.clicked.connect(
            lambda on: self._run(anywhere.enable if on else anywhere.disable)
        )
        self.status = plain_label(wrap=True)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        headings = [tr("Program"), tr("Learn there"), tr("No suggestions"), tr("Tab picks")]
        self.programs = table(tr("Programs"), headings)
        self.programs.itemChanged.connect(self._toggle)
        note = tr(
            "To add a program, use the input method’s or the tray’s menu while you type in it."
        )
        column = QVBoxLayout(self)
        for part in (self.switch, self.status, self.programs, plain_label(note, wrap=True)):
            column.addWidget(part)
        listen(self, jobs.preferences.changed, self._show_programs)
        self._show_programs()

    def showEvent(self, event: object) -> None:
        self._run(anywhere.status)

    def _run(self, step: Callable[[], anywhere.Status]) -> None:
        def show(enabled: bool, text: str) -> None:
            if isValid(self):  # the dialog may have closed meanwhile
                self.switch.setEnabled(True)
                self.switch.setChecked(enabled)
                self.status.setText(text)

        was = not self.switch.isChecked() and step is not anywhere.status
        self._jobs.change(
            lambda _: step(),
            lambda status: show(status.enabled, str(status)),
            lambda message: show(was, message),
            long=True,
        )

    def _show_programs(self) -> None:
        """A row stays until the dialog closes, so that a tick can be put back."""
        lists = [getattr(self._jobs.preferences.now, name) for name in _PROGRAM_LISTS]
        rows = {
            item.text(0): item for item in self.programs.findItems("", Qt.MatchFlag.MatchContains)
        }
        self.programs.blockSignals(True)
        for program in sorted(set(rows).union(*lists)):
            item = rows.get(program) or QTreeWidgetItem(self.programs, [program])
            for column, listed in enumerate(lists, 1):
                state = Qt.CheckState.Checked if program in listed else Qt.CheckState.Unchecked
                item.setCheckState(column, state)
        self.programs.blockSignals(False)

    def _toggle(self, item: QTreeWidgetItem, column: int) -> None:
        self._jobs.preferences.toggle_program(_PROGRAM_LISTS[column - 1], item.text(0))
