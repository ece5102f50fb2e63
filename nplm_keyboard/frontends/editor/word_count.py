"""A word count that looks only at the paragraphs that changed."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextBlock, QTextDocument

from nplm_keyboard.text.tokeniser import count_words


def _blocks_between(document: QTextDocument, start: int, end: int) -> Iterator[QTextBlock]:
    block = document.findBlock(start)
    while block.isValid() and block.position() <= end:
        yield block
        block = block.next()


class WordCount(QObject):
    changed = Signal()

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._document = document
        self._counts = [0]
        self.total = 0
        document.contentsChange.connect(self._recount)

    def _recount(self, start: int, _removed: int, added: int) -> None:
        document = self._document
        if start == 0 and added >= document.characterCount() - 1:
            lines = document.toRawText().split("\u2029")
        else:
            lines = [block.text() for block in _blocks_between(document, start, start + added)]
        counts = [count_words(line) for line in lines]
        first = document.findBlock(start).blockNumber()
        old = slice(first, first + len(counts) + len(self._counts) - document.blockCount())
        self.total += sum(counts) - sum(self._counts[old])
        self._counts[old] = counts
        self.changed.emit()
