"""A document's lines follow its edits."""

import re

from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types
from pygls.workspace import PositionCodec

from nplm_keyboard.frontends.lsp.document import ProseDocument

TEXTS = st.text("a🎉\r\n\f", max_size=8)
PLACES = st.builds(types.Position, st.integers(0, 4), st.integers(0, 4))


@given(TEXTS, st.lists(st.tuples(PLACES, PLACES, TEXTS), max_size=6))
def test_edits_leave_the_lines_that_the_whole_text_has(text, edits):
    document = ProseDocument(types.TextDocumentItem("file:///a", "text", 1, text), PositionCodec())
    for one, other, new in edits:
        span = types.Range(*sorted([one, other]))
        text = text[: document.offset_of(span.start)] + new + text[document.offset_of(span.end) :]
        document.apply_change(types.TextDocumentContentChangePartial(span, new))
        assert document.source == text
        assert document.lines == re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
