"""Seeing and changing what has been learned: words, abbreviations, sources and checkpoints."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QDialog,
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)

from nplm_keyboard.assistant import Assistant, WordReport
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.widgets.dialog_parts import fill_dialog
from nplm_keyboard.frontends.widgets.profile_page import Page, Row
from nplm_keyboard.system.translation import tr, tr_count


class WordsPage(Page):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs, tr("Words"), [tr("Word"), tr("Uses"), tr("Status")])
        self.search = self.add_field(tr("Search, or type any word to add, hide or forget"))
        self.search.textChanged.connect(self.reload)
        self.allow_several()
        self.add_button(tr("&Add"), lambda: self._apply(Assistant.add_words))
        self.add_button(tr("&Hide"), lambda: self._apply(Assistant.hide_words))
        self.add_button(tr("A&llow Again"), lambda: self._apply(Assistant.allow_words))
        self.add_button(tr("&Forget…"), self._forget)

    @property
    def _words(self) -> list[str]:
        typed = self.search.text().strip()
        return self.selection() or [typed] * bool(typed)

    def _apply(self, job: Callable[[Assistant, list[str]], WordReport]) -> None:
        self.change(lambda assistant, words: " ".join(job(assistant, words).problems), self._words)

    def _forget(self) -> None:
        def forget(assistant: Assistant, words: list[str]) -> str:
            done = assistant.forget_words(words)
            return " ".join([done.message, *done.problems])

        question = tr(
            "Forget “{0}”? It is taken out of your stored text for good, and "
            "checkpoints trained on it are deleted. Your documents are not changed.",
            ", ".join(self._words),
        )
        self.change(forget, self._words, question)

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


class AbbreviationsPage(Page):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs, tr("Abbreviations"), [tr("Expansion"), tr("Typed as")])
        self.short = self.add_field(tr("Abbreviation"))
        self.expansion = QPlainTextEdit(placeholderText=tr("What it stands for"))
        self.expansion.setAccessibleName(tr("What it stands for"))
        self.expansion.setTabChangesFocus(True)
        self.expansion.setFixedHeight(4 * self.fontMetrics().height())
        self.fields.addWidget(self.expansion, 3)
        self.add_button(tr("&Add"), self._add, top=True)
        self.add_button(tr("&Remove"), self._remove)

    def _add(self) -> None:
        expansion = self.expansion.toPlainText()
        self.change(lambda a, short: a.abbreviate(short, expansion), self.short.text())

    def _remove(self) -> None:
        self.change(lambda a, short: a.unabbreviate(short), self.selected())

    def query(self) -> Callable[[Assistant], list[Row]]:
        return lambda a: [
            (short, (" ⏎ ".join(expansion.splitlines()), short))
            for short, expansion in sorted(a.abbreviations().items())
        ]


@dataclass(frozen=True)
class _Listed:
    """What stays the same as a source grows, so that its row stays selected."""

    id: int
    is_typed_in_editor: bool


class SourcesPage(Page):
    typed_text_removed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs, tr("Sources"), [tr("Source"), tr("Words"), tr("Added")])
        self.allow_several()
        self.add_button(tr("Select &All"), self.table.selectAll)
        self.add_button(tr("&Remove…"), self._remove)

    def _remove(self) -> None:
        question = tr_count(
            len(self.selection()),
            "Delete what was learned from this source, and the checkpoints trained on it?",
            "Delete what was learned from {0:,} sources, and the checkpoints trained on them?",
        )
        typed = any(one.is_typed_in_editor for one in self.selection())
        numbers = [one.id for one in self.selection()]
        if self.change(Assistant.remove_sources, numbers, question) and typed:
            self.typed_text_removed.emit()

    def query(self) -> Callable[[Assistant], list[Row]]:
        return lambda a: [
            (_Listed(s.id, s.is_typed_in_editor), (s.label, f"{s.words:,}", s.added))
            for s in a.sources()
        ]


class CheckpointsPage(Page):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(
            jobs, tr("Checkpoints"), [tr("Made"), tr("On your held-out text"), tr("Status")]
        )
        self.add_button(tr("&Use This One"), self._use)

    def _use(self) -> None:
        self.change(lambda a, number: a.roll_back(number), self.selected())

    def query(self) -> Callable[[Assistant], list[Row]]:
        def rows(assistant: Assistant) -> list[Row]:
            live = assistant.live_checkpoints()
            tuned: list[Row] = [
                (c.id, (c.created, c.gain, tr("in use") * (c in live)))
                for c in assistant.checkpoints()
            ]
            return [
                *reversed(tuned),
                (0, (tr("Before any fine-tuning"), "", tr("in use") * (not live))),
            ]

        return rows


class ProfileDialog(QDialog):
    def __init__(self, parent: QWidget, jobs: Jobs) -> None:
        super().__init__(parent)
        self.resize(660, 460)
        self.words, self.abbreviations = WordsPage(jobs), AbbreviationsPage(jobs)
        self.sources, self.checkpoints = SourcesPage(jobs), CheckpointsPage(jobs)
        self.pages = QTabWidget()
        for page in (self.words, self.abbreviations, self.sources, self.checkpoints):
            self.pages.addTab(page, page.name)
        fill_dialog(self, tr("What Has Been Learned"), self.pages)
        self.words.search.setFocus()
