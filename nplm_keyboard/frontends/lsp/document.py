"""An editor's open file: whether it is prose, and places in it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import PurePosixPath

from lsprotocol import types
from pygls.workspace import PositionCodec, TextDocument

#: What editors call the kinds of file that hold prose, in small letters and without hyphens.
_PROSE = frozenset(
    {"", "text", "txt", "plaintext", "markdown", "gfm", "mdx", "pandoc", "quarto", "rmd", "djot"}
    | {"rst", "restructuredtext", "asciidoc", "adoc", "org", "norg", "vimwiki", "textile"}
    | {"mail", "message", "email", "gitcommit", "scminput", "jjdescription"}
    | {".md", ".markdown", ".rst", ".adoc", ".org", ".eml"}
)
#: Their commands would all be taken for misspellings.
_TYPESETTING = frozenset({"tex", "latex", "plaintex", "typst", ".tex", ".typ"})
_AFTER_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


class ProseDocument(TextDocument):
    """pygls also ends a line at a form feed or U+2028, which the protocol and editors do not."""

    def __init__(self, item: types.TextDocumentItem, codec: PositionCodec) -> None:
        super().__init__(item.uri, item.text, item.version, item.language_id, position_codec=codec)
        self._split: tuple[str, list[str], list[int]] = ("", [""], [0, 0])
        language = str(getattr(item.language_id, "value", item.language_id))
        kinds = {language.lower().replace("-", ""), PurePosixPath(self.path).suffix.lower() or "."}
        self.is_prose = bool(kinds & (_PROSE | _TYPESETTING))
        self.is_proofread = self.is_prose and not kinds & _TYPESETTING
        self.last_edit: int | None = None  # where it ended, which is where the writer is typing

    def apply_change(self, change: types.TextDocumentContentChangeEvent) -> None:
        self.last_edit = None
        if isinstance(change, types.TextDocumentContentChangePartial):
            self.last_edit = self.offset_of(change.range.start) + len(change.text)
        super().apply_change(change)

    def _lines_and_starts(self) -> tuple[list[str], list[int]]:
        if self._split[0] != self.source:
            lines = _AFTER_LINE_END.split(self.source)
            self._split = self.source, lines, list(accumulate(map(len, lines), initial=0))
        return self._split[1:]

    @property
    def lines(self) -> Sequence[str]:
        return self._lines_and_starts()[0]

    def offset_of(self, position: types.Position) -> int:
        """In code points. A place past the end of its line is that end."""
        lines, starts = self._lines_and_starts()
        if position.line >= len(lines):
            return len(self.source)
        line, codec = lines[position.line].rstrip("\r\n"), self.position_codec
        within = types.Position(0, min(position.character, codec.client_num_units(line)))
        return starts[position.line] + codec.position_from_client_units([line], within).character

    def range_of(self, start: int, end: int) -> types.Range:
        return types.Range(self._position_of(start), self._position_of(end))

    def _position_of(self, offset: int) -> types.Position:
        lines, starts = self._lines_and_starts()
        row = bisect_right(starts, offset, hi=len(lines)) - 1
        head = lines[row][: offset - starts[row]]
        return types.Position(row, self.position_codec.client_num_units(head))
