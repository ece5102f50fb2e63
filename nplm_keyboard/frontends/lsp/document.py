"""An editor's open file: whether it is prose, and places in it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import PurePosixPath

from lsprotocol import types
from pygls.workspace import PositionCodec, TextDocument
from rapidfuzz.distance import Postfix

from nplm_keyboard.text.marks import APOSTROPHES

#: What editors call the kinds of file that hold prose, in small letters and without hyphens.
_PROSE = frozenset(
    {"", "text", "txt", "plaintext", "markdown", "gfm", "mdx", "pandoc", "quarto", "rmd", "djot"}
    | {"rst", "restructuredtext", "asciidoc", "adoc", "org", "norg", "vimwiki", "textile"}
    | {"mail", "message", "email", "gitcommit", "scminput", "jjdescription"}
    | {".md", ".markdown", ".rst", ".adoc", ".org", ".eml"}
)
#: Their commands would all be taken for misspellings.
_TYPESETTING = frozenset({"tex", "latex", "plaintex", "typst", ".tex", ".typ"})
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)")


def _split_lines(text: str) -> list[str]:
    """The last has no line end, and may be empty."""
    end = max(text.rfind("\n"), text.rfind("\r")) + 1
    return [*_LINE.findall(text, 0, end), text[end:]]


class ProseDocument(TextDocument):
    """pygls also ends a line at a form feed or U+2028, which the protocol and editors do not."""

    def __init__(self, item: types.TextDocumentItem, codec: PositionCodec) -> None:
        super().__init__(item.uri, item.text, item.version, item.language_id, position_codec=codec)
        self._use_lines(_split_lines(item.text))
        language = str(getattr(item.language_id, "value", item.language_id))
        kinds = {language.lower().replace("-", ""), PurePosixPath(self.path).suffix.lower() or "."}
        self.is_prose = bool(kinds & (_PROSE | _TYPESETTING))
        self.is_proofread = self.is_prose and not kinds & _TYPESETTING
        self._last_edit: int | None = None  # where it ended, which is where the writer is typing

    def apply_change(self, change: types.TextDocumentContentChangeEvent) -> None:
        source, lines = change.text, self._lines
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted(map(self.offset_of, (change.range.start, change.range.end)))
            self._last_edit = start + len(change.text)
            source = self.source[:start] + change.text + self.source[end:]
            # Only the lines that it touches are cut anew, and the one before: a CR may gain an LF.
            first, last = max(0, self._row_of(start) - 1), self._row_of(end) + 1
            stop = self._starts[last] + len(source) - len(self.source)
            changed = _split_lines(source[self._starts[first] : stop])
            lines[first:last] = changed if last == len(lines) else changed[:-1]
        else:
            lines = _split_lines(source)
            same_end = Postfix.similarity(self.source, source)
            self._last_edit = len(source) - same_end if source != self.source else None
        super().apply_change(types.TextDocumentContentChangeWholeDocument(source))
        self._use_lines(lines)

    def is_being_typed(self, start: int, end: int) -> bool:
        """Whether the last edit ended in this word, or after an apostrophe that goes on with it."""
        end += self.source.startswith(tuple(APOSTROPHES), end)
        return self._last_edit is not None and start < self._last_edit <= end

    def _use_lines(self, lines: list[str]) -> None:
        self._lines, self._starts = lines, list(accumulate(map(len, lines), initial=0))

    @property
    def lines(self) -> Sequence[str]:
        return self._lines

    def offset_of(self, position: types.Position) -> int:
        """In code points. A place past the end of its line is that end."""
        lines, starts = self._lines, self._starts
        if position.line >= len(lines):
            return len(self.source)
        line, codec = lines[position.line].rstrip("\r\n"), self.position_codec
        within = types.Position(0, min(position.character, codec.client_num_units(line)))
        return starts[position.line] + codec.position_from_client_units([line], within).character

    def range_of(self, start: int, end: int) -> types.Range:
        return types.Range(self._position_of(start), self._position_of(end))

    def _row_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset, hi=len(self._lines)) - 1

    def _position_of(self, offset: int) -> types.Position:
        row = self._row_of(offset)
        head = self._lines[row][: offset - self._starts[row]]
        return types.Position(row, self.position_codec.client_num_units(head))
