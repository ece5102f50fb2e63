"""Find and replace."""

import re
from collections.abc import Callable

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QPushButton, QWidget

from nplm_keyboard.frontends.editor.editor import Editor
from nplm_keyboard.frontends.widgets.plain import announce, plain_label
from nplm_keyboard.keyboard.replacing import cased_like, is_inside_word
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.caret import MAX_CHUNK
from nplm_keyboard.text.marks import APOSTROPHES

_Flag = QTextDocument.FindFlag
_APOSTROPHE = f"[{APOSTROPHES}]"


class FindBar(QWidget):
    def __init__(self, current_editor: Callable[[], Editor]) -> None:
        super().__init__()
        self._editor = current_editor
        self.wanted, self.replacement = QLineEdit(), QLineEdit()
        self.match_case, self.whole_words = (
            QCheckBox(tr("Match &case")),
            QCheckBox(tr("&Whole words")),
        )
        self.result = plain_label()
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 8, 10, 0)
        grid.setColumnStretch(1, 1)
        rows = [
            (
                tr("Find"),
                self.wanted,
                {tr("&Next"): self.find_next, tr("Previo&us"): self.find_previous},
            ),
            (
                tr("Replace with"),
                self.replacement,
                {tr("&Replace"): self.replace, tr("&All"): self.replace_all},
            ),
        ]
        for row, (title, field, actions) in enumerate(rows):
            field.setAccessibleName(title)
            field.setMinimumHeight(32)
            grid.addWidget(QLabel(title), row, 0)
            grid.addWidget(field, row, 1)
            for column, (text, action) in enumerate(actions.items(), 2):
                button = QPushButton(text)
                button.setMinimumHeight(32)
                button.clicked.connect(action)
                grid.addWidget(button, row, column)
        grid.addWidget(self.match_case, 0, 4)
        grid.addWidget(self.whole_words, 1, 4)
        close = QPushButton(tr("Close"))
        close.setMinimumHeight(32)
        close.clicked.connect(self.dismiss)
        grid.addWidget(close, 0, 5)
        grid.addWidget(self.result, 1, 5)
        self.setTabOrder(self.wanted, self.replacement)
        self.wanted.returnPressed.connect(self.find_next)
        self.wanted.textChanged.connect(self.result.clear)
        self.replacement.returnPressed.connect(self.replace)
        self.hide()

    def open(self) -> None:
        selected = self._editor().textCursor().selectedText()
        if selected and len(selected) < 200 and "\u2029" not in selected:
            self.wanted.setText(selected)
        self.show()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def dismiss(self) -> None:
        self.hide()
        self._editor().setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def _search(self, start: QTextCursor | int, flags: QTextDocument.FindFlag) -> QTextCursor:
        pattern, whole = self._pattern(), self.whole_words.isChecked()
        if not pattern.pattern():
            return QTextCursor()
        if self.match_case.isChecked():
            flags |= _Flag.FindCaseSensitively
        else:
            pattern.setPatternOptions(QRegularExpression.PatternOption.CaseInsensitiveOption)
        if whole:
            flags |= _Flag.FindWholeWords
        document = self._editor().document()
        found = document.find(pattern, start, flags)
        while whole and not found.isNull() and self._is_inside_word(found):
            found = document.find(pattern, found, flags)
        return found

    def _pattern(self) -> QRegularExpression:
        # Qt searches the text with its no-break spaces made plain.
        parts = re.split(_APOSTROPHE, self.wanted.text().replace("\u00a0", " "))
        return QRegularExpression(_APOSTROPHE.join(map(QRegularExpression.escape, parts)))

    def _span(self, found: QTextCursor) -> range:
        places = self._editor().places
        return range(places.from_qt(found.selectionStart()), places.from_qt(found.selectionEnd()))

    def _is_inside_word(self, found: QTextCursor) -> bool:
        span, between = self._span(found), self._editor().between
        before = between(span.start - MAX_CHUNK, span.start)
        after = between(span.stop, span.stop + MAX_CHUNK)
        return is_inside_word(before, found.selectedText(), after)

    def _replacing(self, found: QTextCursor) -> tuple[range, str]:
        text = cased_like(found.selectedText(), self.wanted.text(), self.replacement.text())
        return self._span(found), text

    def _report(self, text: str) -> None:
        self.result.setText(text)
        if text:
            announce(self, text)

    def _find(self, flags: QTextDocument.FindFlag, wrap_to: int) -> None:
        editor = self._editor()
        found = self._search(editor.textCursor(), flags)
        if found.isNull():
            found = self._search(wrap_to, flags)
        if found.isNull():
            self.show()
        else:
            editor.setTextCursor(found)
        self._report(tr("Not found") if found.isNull() else "")

    def find_next(self) -> None:
        self._find(_Flag(0), 0)

    def find_previous(self) -> None:
        self._find(_Flag.FindBackward, self._editor().document().characterCount() - 1)

    def replace(self) -> None:
        cursor = self._editor().textCursor()
        found = self._search(cursor.selectionStart(), _Flag(0))
        if not found.isNull() and self._span(found) == self._span(cursor):
            self._editor().replace_spans([self._replacing(found)])
        self.find_next()

    def replace_all(self) -> None:
        replacements = []
        found = self._search(0, _Flag(0))
        while not found.isNull():
            replacements.append(self._replacing(found))
            found = self._search(found, _Flag(0))
        self._editor().replace_spans(replacements)
        self._report(tr("{0:,} replaced", len(replacements)))
