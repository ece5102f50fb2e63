"""Carrying a text's own line ends through a QTextDocument, which keeps only paragraphs.

The commonest end is remembered once. Any other is a property of the paragraph that follows it,
so it moves with edits and returns with undo.
"""

import os
import re
from collections import Counter

from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextDocument, QTextFormat

from nplm_keyboard.system.translation import tr

PARAGRAPH = "\u2029"
_ODD_END = QTextFormat.Property.UserProperty + 1
# Everything that Qt would turn into a paragraph break.
_BREAK = re.compile("\r\n|[\r\n\u2029\ufdd0\ufdd1]")
_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}


class LineEnds:
    def __init__(self, text: str) -> None:
        ends = _BREAK.findall(text)
        counts = Counter(ends)
        self._usual = max(_NAMES, key=lambda end: (counts[end], end == os.linesep))
        self._odd = [(number, end) for number, end in enumerate(ends, 1) if end != self._usual]
        self._mixed = bool(self._odd)

    def __str__(self) -> str:
        return tr("Mixed line ends") if self._mixed else _NAMES[self._usual]

    def mark(self, document: QTextDocument) -> None:
        """Call once, when `document` has been given the text and undo is off."""
        cursor = QTextCursor(document)
        cursor.beginEditBlock()
        for number, end in self._odd:
            cursor.setPosition(document.findBlockByNumber(number).position())
            style = QTextBlockFormat()
            style.setProperty(_ODD_END, end)
            cursor.setBlockFormat(style)
        cursor.endEditBlock()
        self._odd = []

    def text_of(self, document: QTextDocument) -> str:
        # toPlainText would turn no-break spaces into plain ones.
        raw = document.toRawText()
        if not self._mixed:
            return raw.replace(PARAGRAPH, self._usual)
        ends = [style.property(_ODD_END) or self._usual for style in document.allFormats()]
        first, *lines = raw.split(PARAGRAPH)
        parts, block = [first], document.firstBlock()
        for line in lines:
            block = block.next()
            parts += (ends[block.blockFormatIndex()], line)
        return "".join(parts)
