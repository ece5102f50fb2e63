"""The text area with suggestions: their keys, their order, and the grey text at the caret."""

from collections import deque

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import (
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
)

from nplm_keyboard.frontends.editor.editing import Edit, Space, accept, after_accepting
from nplm_keyboard.frontends.editor.inline import Inline, rest_of
from nplm_keyboard.frontends.editor.suggester import Suggester
from nplm_keyboard.frontends.editor.text_area import TextArea, qt_length
from nplm_keyboard.frontends.widgets.picking import PHRASE, picked_by
from nplm_keyboard.frontends.widgets.preferences import Preferences
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.prediction.suggestion import Suggestion
from nplm_keyboard.text.caret import MAX_CHUNK, TAIL_CHARACTERS, read_caret

# How long a pick may hold back the keys behind it. Only a stalled predictor gets near this.
_PATIENCE_SECONDS = 5
_ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_COPY_KEYS = (QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.Cut)
_COMMAND_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)


class Editor(TextArea):
    keys_saved = Signal(int)

    def __init__(self, service: AssistantService, preferences: Preferences) -> None:
        super().__init__()
        self._service, self._preferences = service, preferences
        self.composing = False
        self._space = Space.NONE
        self._dismissed_word: int | None = None  # where the word starts that Esc was pressed in
        self._word_in_front: int | None = None  # where a word was begun in front of another
        self._awaited: int | None = None  # a pick made before its list arrived
        self._held_keys: deque[QKeyEvent] = deque()
        self.inline: Inline | None = None
        self._patience = QTimer(self, singleShot=True, interval=1000 * _PATIENCE_SECONDS)
        self.suggester = Suggester(self, service, preferences, self._context)
        self._patience.timeout.connect(lambda: self.suggester.finish(0))
        self.suggester.settled.connect(self._resume)
        self.suggester.changed.connect(self._update_inline)
        for signal in (self.textChanged, self.cursorPositionChanged, self.selectionChanged):
            signal.connect(self._moved)
        self.suggester.invalidate()

    def _moved(self) -> None:
        self._space = Space.NONE
        self.suggester.invalidate()

    def _word_start(self) -> int | None:
        caret = read_caret(self.text_around(-MAX_CHUNK))
        return self.textCursor().position() - qt_length(caret.typed) if caret else None

    def _at_line_start(self) -> bool:
        return not self.text_around(-MAX_CHUNK).rpartition("\n")[2].strip()

    def _has_list(self) -> bool:
        if self.composing or self._service.failed or self.textCursor().hasSelection():
            return False
        start = self._word_start()
        if start != self._dismissed_word:
            self._dismissed_word = None
        return start is not None and self._dismissed_word is None

    def _context(self) -> str | None:
        return self.text_around(-TAIL_CHARACTERS) if self._has_list() else None

    def pick(self, place: int) -> None:
        suggestions = self.suggester.suggestions
        chosen = suggestions[place] if 0 <= place < len(suggestions) else None
        if place == PHRASE:
            chosen = self.suggester.longest
        if chosen:
            self._accept(chosen)

    def _accept(self, suggestion: Suggestion) -> None:
        edit = accept(
            self.text_around(-MAX_CHUNK),
            self.text_around(MAX_CHUNK),
            suggestion.word,
            suggestion.replaces,
            automatic_space=self._preferences.now.automatic_space,
            typed_in_front=self._word_start() == self._word_in_front,
        )
        self._word_in_front = None
        self.apply(edit, self.authorship.accepted_format())
        self._space = edit.space
        self.keys_saved.emit(max(0, len(edit.text) - edit.before - edit.after - 1))

    def settle(self) -> None:
        """Finish a waiting pick and the keys behind it, before the text is saved or used."""
        while self._awaited is not None:
            self.suggester.finish(_PATIENCE_SECONDS)
            self._resume()

    def _resume(self) -> None:
        place, self._awaited = self._awaited, None
        self._patience.stop()
        if place is not None:
            self.pick(place)
        while self._held_keys and self._awaited is None:
            self._press(self._held_keys.popleft())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._awaited is None:
            self._press(event)
        else:
            # Qt reuses the event once this returns.
            self._held_keys.append(
                QKeyEvent(QEvent.Type.KeyPress, event.key(), event.modifiers(), event.text())
            )

    def _press(self, event: QKeyEvent) -> None:
        if self.composing:
            self._type(event)
            # An input method keeps its preedit text, but the key after a dead key ends that.
            if event.text() and not self.textCursor().block().layout().preeditAreaText():
                self._set_composing(False)
        elif Qt.Key.Key_Dead_Grave <= event.key() <= Qt.Key.Key_Dead_Longsolidusoverlay:
            self._set_composing(True)
        elif event.key() == Qt.Key.Key_Escape and self._has_list():
            self._dismissed_word = self._word_start()
            self.suggester.invalidate()
        elif not (self._pick_by_key(event) or self._adjust_space(event)):
            self._type(event)

    def _pick_by_key(self, event: QKeyEvent) -> bool:
        place = picked_by(event, self._preferences.now)
        if place is None or not self._has_list():
            return False
        if event.key() == Qt.Key.Key_Tab and self._at_line_start():
            return False
        if self.suggester.pending:
            self._awaited = place
            self._patience.start()
        elif self.suggester.suggestions:
            self.pick(place)
        else:
            return False
        return True

    def _space_edit(self, key: str) -> Edit | None:
        return after_accepting(self._space, self.text_around(-TAIL_CHARACTERS), key)

    def _adjust_space(self, event: QKeyEvent) -> bool:
        key = "\n" if event.key() in _ENTER_KEYS else event.text()
        if self._space is Space.NONE or not _is_typing(event):
            return False
        edit = self._space_edit(key)
        if edit is None:
            return False
        self.apply(edit, self.authorship.typed_format())
        self._space = Space.NONE
        return True

    def _type(self, event: QKeyEvent) -> None:
        cursor, text = self.textCursor(), event.text()
        if cursor.hasSelection() and any(map(event.matches, _COPY_KEYS)):
            self.copying.emit()
        if text.isalpha() and (cursor.hasSelection() or self._word_start() == cursor.position()):
            in_front = self.document().characterAt(cursor.selectionEnd()).isalpha()
            self._word_in_front = cursor.selectionStart() if in_front else None
        # Shift+Enter would otherwise put U+2028 in the file.
        text = "\n" if event.key() in _ENTER_KEYS else text
        if _is_typing(event) and (text == "\n" or (text.isprintable() and cursor.hasSelection())):
            cursor.insertText(text, self.authorship.typed_format())
            self.setTextCursor(cursor)
            return
        if text and not cursor.hasSelection():
            self.setCurrentCharFormat(self.authorship.typed_format())
        super().keyPressEvent(event)

    def _set_composing(self, composing: bool) -> None:
        self.composing = composing
        self.suggester.invalidate()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.settle()
        mark = event.commitString()[:1].strip()
        if self._space is Space.ADDED and mark and self._space_edit(mark):
            self.apply(Edit(before=1), self.authorship.typed_format())
        if not self.textCursor().hasSelection():
            self.setCurrentCharFormat(self.authorship.typed_format())
        super().inputMethodEvent(event)
        if self.composing != bool(event.preeditString()):
            self._set_composing(not self.composing)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.settle()
        super().mousePressEvent(event)

    def _update_inline(self) -> None:
        settings, cursor = self._preferences.now, self.textCursor()
        best = self.suggester.longest
        inline = None
        if best and settings.placement != "strip" and not self._at_line_start():
            if cursor.atBlockEnd():
                inline = Inline(rest_of(best, self.text_around(-MAX_CHUNK)), below=False)
            elif settings.placement == "inline":
                inline = Inline(best.word, below=True)
        if inline != self.inline:
            self.inline = inline
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.inline:
            self.inline.paint(self)


def _is_typing(event: QKeyEvent) -> bool:
    """Whether the key enters text. Windows reports AltGr as Ctrl+Alt."""
    held = event.modifiers() & _COMMAND_MODIFIERS
    alt_gr = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    return bool(event.text() or event.key() in _ENTER_KEYS) and (not held or held == alt_gr)
