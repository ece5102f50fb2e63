"""Seeing and changing what has been learned: words, abbreviations, sources and checkpoints."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.frontends.widgets.plain import ask, plain_label, show_error
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.profile.texts import GIVEN, TYPED
from nplm_keyboard.system.translation import tr

_MAX_ROWS = 2000
Row = tuple[Any, Sequence[object]]  # what the buttons act on, and the cells


class _Page(QWidget):
    def __init__(self, service: AssistantService, name: str, headings: list[str]) -> None:
        super().__init__()
        self.name, self._service = name, service
        self.table = QTreeWidget()
        self.table.setAccessibleName(name)
        self.table.setHeaderLabels(headings)
        self.table.setRootIsDecorated(False)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.buttons: dict[str, QPushButton] = {}
        self._note = plain_label()
        self._fields, self._actions = QHBoxLayout(), QHBoxLayout()
        self._actions.addWidget(self._note, 1)
        column = QVBoxLayout(self)
        column.addLayout(self._fields)
        column.addWidget(self.table)
        column.addLayout(self._actions)
        service.profile_changed.connect(self.reload)

    def add_field(self, prompt: str, stretch: int = 1) -> QLineEdit:
        field = QLineEdit(placeholderText=prompt)
        field.setAccessibleName(prompt)
        field.setMinimumHeight(32)
        self._fields.addWidget(field, stretch)
        return field

    def add_button(self, title: str, action: Callable[[], object], *, top: bool = False) -> None:
        button = self.buttons[title] = QPushButton(title)
        button.setMinimumHeight(32)
        button.setAutoDefault(False)
        button.clicked.connect(lambda: action())
        (self._fields if top else self._actions).addWidget(button)

    def selected(self) -> Any:
        items = self.table.selectedItems()
        return items[0].data(0, Qt.ItemDataRole.UserRole) if items else None

    def change(
        self, job: Callable[[Assistant, Any], object], target: Any, question: str = ""
    ) -> None:
        if target not in (None, "") and (not question or ask(self, question, tr("&Yes"))):
            self._service.change(lambda a: job(a, target), failed=self._show_error)

    def _show_error(self, message: str) -> None:
        show_error(self, message)

    def query(self) -> Callable[[Assistant], list[Row]]:
        raise NotImplementedError

    def reload(self) -> None:
        if self.isVisible():
            self._service.read(self.query(), self._fill)

    def showEvent(self, event: object) -> None:
        self.reload()

    def _fill(self, rows: list[Row]) -> None:
        selected = self.selected()
        self.table.clear()
        for target, cells in rows[:_MAX_ROWS]:
            item = QTreeWidgetItem(self.table, [str(cell) for cell in cells])
            item.setData(0, Qt.ItemDataRole.UserRole, target)
            if target == selected:
                self.table.setCurrentItem(item)
        self._note.setText(
            tr("First {0:,} of {1:,}", _MAX_ROWS, len(rows)) if len(rows) > _MAX_ROWS else ""
        )


class WordsPage(_Page):
    def __init__(self, service: AssistantService) -> None:
        super().__init__(service, tr("Words"), [tr("Word"), tr("Uses"), tr("Status")])
        self.search = self.add_field(tr("Search, or type any word to add, hide or forget"))
        self.search.textChanged.connect(self.reload)
        self.add_button(tr("&Add"), self._add)
        self.add_button(
            tr("&Hide"), lambda: self.change(lambda a, w: a.profile.words.hide(w), self._word)
        )
        self.add_button(
            tr("A&llow Again"),
            lambda: self.change(lambda a, w: a.profile.words.allow(w), self._word),
        )
        self.add_button(tr("&Forget…"), self._forget)

    @property
    def _word(self) -> str:
        return str(self.selected() or self.search.text().strip())

    def _add(self) -> None:
        self.change(lambda assistant, word: assistant.profile.words.add(word), self._word)

    def _forget(self) -> None:
        question = tr(
            "Forget “{0}”? It is taken out of your stored text for good, and "
            "checkpoints trained on it are deleted. Your documents are not changed.",
            self._word,
        )
        self.change(lambda assistant, word: assistant.forget(word), self._word, question)

    def query(self) -> Callable[[Assistant], list[Row]]:
        search = self.search.text()
        statuses = {
            "learned": tr("learned"),
            "added": tr("added"),
            "hidden": tr("hidden"),
            "held back": tr("held back"),
        }
        return lambda a: [
            (e.word, (e.word, e.uses, statuses[e.status])) for e in a.word_list(search)
        ]


class AbbreviationsPage(_Page):
    def __init__(self, service: AssistantService) -> None:
        super().__init__(service, tr("Abbreviations"), [tr("Expansion"), tr("Typed as")])
        self.short = self.add_field(tr("Abbreviation"))
        self.expansion = self.add_field(tr("What it stands for"), 3)
        self.expansion.returnPressed.connect(self._add)
        self.add_button(tr("&Add"), self._add, top=True)
        self.add_button(tr("&Remove"), self._remove)

    def _add(self) -> None:
        expansion = self.expansion.text()
        self.change(
            lambda a, short: a.profile.words.abbreviate(short, expansion), self.short.text()
        )

    def _remove(self) -> None:
        self.change(lambda a, short: a.profile.words.remove_abbreviation(short), self.selected())

    def query(self) -> Callable[[Assistant], list[Row]]:
        return lambda a: [
            (short, (expansion, short))
            for short, expansion in sorted(a.profile.words.choices().abbreviations.items())
        ]


class SourcesPage(_Page):
    def __init__(self, service: AssistantService) -> None:
        super().__init__(service, tr("Sources"), [tr("Source"), tr("Words"), tr("Added")])
        self.add_button(tr("&Remove…"), self._remove)

    def _remove(self) -> None:
        question = tr(
            "Delete what was learned from this source, and the checkpoints trained on it?"
        )
        self.change(lambda a, n: a.profile.texts.remove_source(n), self.selected(), question)

    def query(self) -> Callable[[Assistant], list[Row]]:
        names = {TYPED: tr("Typed in the editor"), GIVEN: tr("Given by a script")}
        return lambda a: [
            (s.id, (names.get(s.name, s.name), f"{s.words:,}", s.added))
            for s in a.profile.texts.sources()
        ]


class CheckpointsPage(_Page):
    def __init__(self, service: AssistantService) -> None:
        super().__init__(
            service, tr("Checkpoints"), [tr("Made"), tr("Held-out perplexity"), tr("Status")]
        )
        self.add_button(tr("&Use This One"), self._use)

    def _use(self) -> None:
        self.change(lambda a, number: a.profile.checkpoints.roll_back(number), self.selected())

    def query(self) -> Callable[[Assistant], list[Row]]:
        def rows(assistant: Assistant) -> list[Row]:
            stored = assistant.profile.checkpoints
            live = stored.live()
            tuned: list[Row] = [
                (c.id, (c.created, c.gain, tr("in use") * (c in live))) for c in stored.all()
            ]
            return [
                *reversed(tuned),
                (0, (tr("Before any fine-tuning"), "", tr("in use") * (not live))),
            ]

        return rows


class ProfileDialog(QDialog):
    def __init__(self, parent: QWidget, service: AssistantService) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("What Has Been Learned"))
        self.resize(660, 460)
        self.words, self.abbreviations = WordsPage(service), AbbreviationsPage(service)
        self.sources, self.checkpoints = SourcesPage(service), CheckpointsPage(service)
        self.pages = QTabWidget()
        for page in (self.words, self.abbreviations, self.sources, self.checkpoints):
            self.pages.addTab(page, page.name)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.pages)
        column.addWidget(buttons)
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        self.words.search.setFocus()
