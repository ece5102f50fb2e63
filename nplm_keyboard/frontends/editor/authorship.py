"""Which text the writer typed or accepted while learning was on.

It is an invisible property of the characters, so it follows every edit, undo and redo, and
opened or pasted text simply lacks it.
"""

from collections import Counter
from collections.abc import Iterator

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextBlock, QTextCharFormat, QTextCursor, QTextDocument, QTextFormat

from nplm_keyboard.frontends.editor.word_count import blocks_between
from nplm_keyboard.text.segmenting import takes_no_space
from nplm_keyboard.text.tokeniser import find_chunks

_SITTING = QTextFormat.Property.UserProperty + 2
_EDIT = QTextFormat.Property.UserProperty + 3


class Authorship(QObject):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._document = document
        self.recording = False
        self._sitting = 1
        self._edits = 0
        self._touched: list[QTextCursor] = []  # they cover all the text of this sitting
        self._learned: Counter[str] = Counter()
        self._used = False
        document.contentsChange.connect(self._note)

    def typed_format(self) -> QTextCharFormat:
        style = QTextCharFormat()
        if self.recording:
            style.setProperty(_SITTING, self._sitting)
            self._used = True
        return style

    def accepted_format(self) -> QTextCharFormat:
        """Unlike its neighbours', or Qt would undo an accepted word together with them."""
        style = self.typed_format()
        self._edits += 1
        style.setProperty(_EDIT, self._edits % 8)
        return style

    def _note(self, start: int, _removed: int, added: int) -> None:
        end = min(start + added, self._document.characterCount() - 1)
        last = self._touched[-1] if self._touched else None
        covered = last and last.selectionStart() <= start and end <= last.selectionEnd()
        if self._used and added and not covered:
            self._touched.append(self._span(start, end))

    def _span(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self._document)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def changes(self, caret: int) -> tuple[list[str], list[str]]:
        """The settled passages that have gone since the last call, and those that have come."""
        blocks = {
            block.blockNumber(): block
            for span in self._touched
            for block in blocks_between(self._document, span.selectionStart(), span.selectionEnd())
        }
        self._touched = []
        passages: Counter[str] = Counter()
        for _, block in sorted(blocks.items()):
            if runs := list(self._runs(block, caret)):
                end = block.position() + block.length() - 1
                self._touched.append(self._span(block.position(), end))
                passages.update(filter(None, runs))
        gone, come = self._learned - passages, passages - self._learned
        self._learned = passages
        return list(gone.elements()), list(come.elements())

    def seal(self) -> None:
        """Keep what has been learned so far, whatever becomes of the text. Follows `changes`."""
        self._sitting += 1
        self._touched, self._learned, self._used = [], Counter(), False

    def _runs(self, block: QTextBlock, caret: int) -> Iterator[str]:
        """Each stretch of the writer's own text, less any word that is not wholly theirs."""
        units = block.text().encode("utf-16-le", "surrogatepass")
        spans: list[list[int]] = []
        for part in block.textFormats():
            if part.format.intProperty(_SITTING) == self._sitting:
                if spans and spans[-1][1] == part.start:
                    spans[-1][1] += part.length
                else:
                    spans.append([part.start, part.start + part.length])
        for start, end in spans:
            before, run, after = (
                piece.decode("utf-16-le", "replace")
                for piece in (units[: 2 * start], units[2 * start : 2 * end], units[2 * end :])
            )
            # A word is settled once a space, a line end or a closing mark follows it.
            ended = after[:1].isspace() or (not after and block.next().isValid())
            ended = ended and block.position() + end != caret
            ended = ended or (not after and run[-1] in ".,;:!?…") or _parts(run, after)
            pieces = [chunk.span() for chunk in find_chunks(run)]
            if before and run[0].strip() and not _parts(before, run):
                del pieces[:1]
            if not ended:
                del pieces[-1:]
            yield " ".join(run[pieces[0][0] : pieces[-1][1]].split()) if pieces else ""


def _parts(left: str, right: str) -> bool:
    """Whether a word ends between these. An input method commits Chinese in whole words."""
    return left[-1].isspace() or takes_no_space(left[-1]) or takes_no_space(right[:1])
