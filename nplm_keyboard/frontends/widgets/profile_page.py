"""A table of something in the profile, with fields above it and buttons below."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.widgets.dialog_parts import button, table
from nplm_keyboard.frontends.widgets.plain import announce, plain_label, show_error
from nplm_keyboard.frontends.widgets.questions import ask
from nplm_keyboard.system.translation import tr

_MAX_ROWS = 2000
Row = tuple[Any, Sequence[object]]  # what the buttons act on, and the cells


class Page(QWidget):
    def __init__(self, jobs: Jobs, name: str, headings: list[str]) -> None:
        super().__init__()
        self.name, self._jobs = name, jobs
        self.table = table(name, headings)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.buttons: dict[str, QPushButton] = {}
        self._note, self.outcome = plain_label(), plain_label(wrap=True)
        self.fields, self._actions = QHBoxLayout(), QHBoxLayout()
        self._actions.addWidget(self._note, 1)
        column = QVBoxLayout(self)
        column.addLayout(self.fields)
        column.addWidget(self.table)
        column.addWidget(self.outcome)
        column.addLayout(self._actions)
        self.outcome.hide()
        jobs.profile_changed.connect(self.reload)

    def add_field(self, prompt: str, stretch: int = 1) -> QLineEdit:
        field = QLineEdit(placeholderText=prompt)
        field.setAccessibleName(prompt)
        field.setMinimumHeight(32)
        self.fields.addWidget(field, stretch)
        return field

    def add_button(self, title: str, action: Callable[[], object], *, top: bool = False) -> None:
        self.buttons[title] = button(title, action)
        (self.fields if top else self._actions).addWidget(self.buttons[title])

    def allow_several(self) -> None:
        self.table.setSelectionMode(self.table.SelectionMode.ExtendedSelection)

    def selection(self) -> list[Any]:
        return [item.data(0, Qt.ItemDataRole.UserRole) for item in self.table.selectedItems()]

    def selected(self) -> Any:
        return next(iter(self.selection()), None)

    def change(
        self, job: Callable[[Assistant, Any], object], target: Any, question: str = ""
    ) -> bool:
        """Whether the job was begun. One that returns text has it shown under the table."""
        if target in (None, "", []) or (question and not ask(self, question, tr("&Yes"))):
            return False
        self._jobs.change(lambda a: job(a, target), self._show_outcome, self._show_error)
        return True

    def _show_outcome(self, outcome: object) -> None:
        self.outcome.setText(outcome if isinstance(outcome, str) else "")
        self.outcome.setVisible(bool(self.outcome.text()))
        if self.outcome.text():
            announce(self, self.outcome.text())

    def _show_error(self, message: str) -> None:
        show_error(self, message)

    def query(self) -> Callable[[Assistant], list[Row]]:
        raise NotImplementedError

    def reload(self) -> None:
        if self.isVisible():
            self._jobs.read(self.query(), self._fill)

    def showEvent(self, event: object) -> None:
        self.reload()

    def _fill(self, rows: list[Row]) -> None:
        selected = self.selection()
        self.table.clear()
        for target, cells in rows[:_MAX_ROWS]:
            item = QTreeWidgetItem(self.table, [str(cell) for cell in cells])
            item.setData(0, Qt.ItemDataRole.UserRole, target)
            item.setSelected(target in selected)
        self._note.setText(
            tr("First {0:,} of {1:,}", _MAX_ROWS, len(rows)) if len(rows) > _MAX_ROWS else ""
        )
