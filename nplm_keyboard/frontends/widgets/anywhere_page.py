"""The settings for suggestions in other programs."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QTreeWidgetItem, QVBoxLayout, QWidget
from shiboken6 import isValid

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.widgets.dialog_parts import table
from nplm_keyboard.frontends.widgets.loop import listen
from nplm_keyboard.frontends.widgets.plain import plain_label
from nplm_keyboard.system import anywhere
from nplm_keyboard.system.translation import tr

_PROGRAM_LISTS = ("learning_programs", "muted_programs", "tab_programs")


class AnywhereSwitch(QCheckBox):
    reported = Signal(str)
    failed = Signal(str)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(tr("Suggest words in &other programs too"))
        self._jobs = jobs
        self.clicked.connect(
            lambda on: self._run(anywhere.enable if on else anywhere.disable, not on)
        )

    def look_up(self) -> None:
        self._run(anywhere.status, False)

    def _run(self, step: Callable[[], anywhere.Status], was: bool) -> None:
        def show(outcome: anywhere.Status | str) -> None:
            if isValid(self):  # its window may have closed meanwhile
                self.setEnabled(True)
                self.setChecked(was if isinstance(outcome, str) else outcome.enabled)
                (self.failed if isinstance(outcome, str) else self.reported).emit(str(outcome))

        self.setEnabled(False)
        self._jobs.change(lambda _: step(), show, show, long=True)


class AnywherePage(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.switch = AnywhereSwitch(jobs)
        self.status = plain_label(wrap=True)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.switch.reported.connect(self.status.setText)
        self.switch.failed.connect(self.status.setText)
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
        self.switch.look_up()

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
