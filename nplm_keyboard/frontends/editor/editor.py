"""The text area as the keyboard's field: Qt's events in, and the keyboard's edits out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import (
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
)

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.editor.inline import Inline
from nplm_keyboard.frontends.editor.text_area import Change, TextArea, undo_step
from nplm_keyboard.frontends.editor.underlines import Underlines
from nplm_keyboard.frontends.widgets.key_events import is_dead_key, key_of_event
from nplm_keyboard.keyboard import Ability, Edit, Key, Keyboard, Origin, View
from nplm_keyboard.keyboard.editing import shares_undo

_COPY_KEYS = (QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.Cut)


class Editor(TextArea):
    view_changed = Signal()

    abilities = ~Ability(0)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._preferences = jobs.preferences
        self.composing = False
        self.inline: Inline | None = None
        self._typed_to: int | None = None  # where the last change ended, if it was typed
        self._unreported: list[Change] | None = None
        self._reported_caret = (0, False)
        self.underlines = Underlines(self, jobs, lambda: self.keyboard)
        self.keyboard: Keyboard = Keyboard(jobs, self, self._show, choices=self.underlines.choices)
        self.keyboard.focus(False)
        self.changed.connect(self._report_change)
        self.copying.connect(self.keyboard.commit)
        self.cursorPositionChanged.connect(self._report_caret)
        self.selectionChanged.connect(self._report_caret)

    def apply(self, edit: Edit) -> None:
        caret = self.caret
        with self._collecting():
            cursor = self.span(caret - edit.before, caret + edit.after)
            with undo_step(cursor):
                cursor.insertText(edit.text)
            cursor.setPosition(
                self.places.to_qt(self.places.from_qt(cursor.position()) + edit.move)
            )
            self.setTextCursor(cursor)
        self._reported_caret = self.caret, False

    @contextmanager
    def _collecting(self) -> Iterator[list[Change]]:
        """Hold back Qt's reports, which often name more than has changed."""
        self._unreported, self._typed_to = [], None
        try:
            yield self._unreported
        finally:
            self._unreported = None

    def _report_change(self, change: Change) -> None:
        self._typed_to = None
        if self._unreported is None:
            # Only what the writer had typed there counts as restored, so this suits a paste too.
            self.keyboard.edited(*change, Origin.RESTORED)
            self._report_caret()
        else:
            self._unreported.append(change)

    def _report_caret(self) -> None:
        now = self.caret, self.textCursor().hasSelection()
        if self._unreported is None and now != self._reported_caret:
            self._reported_caret = now
            self.keyboard.moved(now[0], selecting=now[1])

    @contextmanager
    def _typing(self, text: str) -> Iterator[None]:
        """Report what happens within as the writer's typing, if it puts `text` before the caret."""
        length = self.places.length
        with self._collecting() as changes:
            yield
        removed = len(text) - (self.places.length - length)
        if changes and removed >= 0 and self.around(len(text), 0)[0] == text:
            if text or removed:
                self.keyboard.edited(self.caret - len(text), removed, text, Origin.TYPED)
                self._reported_caret, self._typed_to = (self.caret, False), self.caret
        else:
            for change in changes:
                self._report_change(change)
        self._report_caret()

    def load(self, text: str) -> None:
        self.keyboard.commit()
        super().load(text)
        self._report_caret()

    def replace_spans(self, replacements: list[tuple[range, str]]) -> None:
        """Put each text in place of its span, as one step of undo. They are in order."""
        with self._collecting(), undo_step(self.span(0, 0)):
            for span, text in reversed(replacements):
                self.span(span.start, span.stop).insertText(text)
        for span, text in reversed(replacements):
            self.keyboard.edited(span.start, len(span), text, Origin.OTHER)
        self._report_caret()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = key_of_event(event)
        if is_dead_key(event):
            self.keyboard.settle()
            self._compose(True)
            return
        if not (key.name or key.text):
            super().keyPressEvent(event)
            return
        # Qt reuses the event once this returns.
        copy = QKeyEvent(event.type(), event.key(), event.modifiers(), event.text())
        if not self.keyboard.press(replace(key, resend=lambda: self._act(copy, key))):
            self._act(event, key)
        # An input method keeps its preedit text, but the key after a dead key ends that.
        if event.text() and not self.textCursor().block().layout().preeditAreaText():
            self._compose(False)

    def _act(self, event: QKeyEvent, key: Key) -> None:
        cursor = self.textCursor()
        if cursor.hasSelection() and any(map(event.matches, _COPY_KEYS)):
            self.copying.emit()
        text = "\t" if key.chord == "Tab" else key.typed
        if not text:
            super().keyPressEvent(event)
            return
        joins = self._typed_to == self.caret and self.document().isModified()
        joins = joins and not cursor.hasSelection() and shares_undo(self.around(1, 0)[0], text)
        with self._typing(text):
            # Left to Qt, Shift+Enter would put U+2028 in the file.
            with undo_step(cursor, joins=joins):
                cursor.insertText(text)
            self.setTextCursor(cursor)

    def _compose(self, composing: bool) -> None:
        self.composing = composing
        self.keyboard.compose(composing)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.keyboard.settle()
        text = event.commitString()
        plain = text and not (event.replacementLength() or event.replacementStart())
        if plain and self.keyboard.press(Key("", text)):
            event.setCommitString("")
        with self._typing(event.commitString()):
            super().inputMethodEvent(event)
        self._compose(bool(event.preeditString()))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.keyboard.focus(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.keyboard.focus(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.keyboard.settle()
        super().mousePressEvent(event)

    def _show(self, view: View) -> None:
        placement, inline = self._preferences.now.placement, None
        if view.grey and view.longest and placement != "strip":
            if self.textCursor().atBlockEnd():
                inline = Inline(view.grey, below=False)
            elif placement == "inline":
                inline = Inline(view.longest.word, below=True)
        if inline != self.inline:
            self.inline = inline
            self.viewport().update()
        self.view_changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.inline:
            self.inline.paint(self)
