"""An editor's open file: whether it is prose, and places in it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import PurePosixPath

from lsprotocol import types
from pygls.workspace import PositionCodec, TextDocument

#: What editors call the kinds of file that hold prose, in small letters and without hyphens.
_PROSE_LANGUAGES = frozenset(
    {"", "text", "txt", "plaintext", "markdown", "gfm", "mdx", "pandoc", "quarto", "rmd", "djot"}
    | {"rst", "restructuredtext", "asciidoc", "adoc", "org", "norg", "vimwiki", "textile"}
    | {"tex", "latex", "plaintex", "typst", "mail", "message", "email"}
    | {"gitcommit", "scminput", "jjdescription"}
)
_PROSE_SUFFIXES = frozenset({".md", ".markdown", ".rst", ".adoc", ".org", ".tex", ".typ", ".eml"})
_AFTER_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


class ProseDocument(TextDocument):
    """pygls also ends a line at a form feed or U+2028, which the protocol and editors do not."""

    def __init__(self, item: types.TextDocumentItem, codec: PositionCodec) -> None:
        super().__init__(item.uri, item.text, item.version, item.language_id, position_codec=codec)
        self._split: tuple[str, list[str], list[int]] = ("", [""], [0, 0])

    @property
    def is_prose(self) -> bool:
        language = str(getattr(self.language_id, "value", self.language_id))
        return (
            language.lower().replace("-", "") in _PROSE_LANGUAGES
            or PurePosixPath(self.path).suffix.lower() in _PROSE_SUFFIXES
        )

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
