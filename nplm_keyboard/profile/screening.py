"""Keeping secrets out: of new text on its way in, and of what is taught by text already stored."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from sqlite3 import Connection
from zlib import crc32

from nplm_keyboard.profile.blanking import Blanking, lines_of
from nplm_keyboard.profile.documents import Stored, joined, read_document
from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.profile.schema import Part, note, revisions, touch
from nplm_keyboard.text.language import installed_languages
from nplm_keyboard.text.scrubbing import Scrubber
from nplm_keyboard.text.secrets import secret_spans
from nplm_keyboard.text.sentences import sentences

_CUES = "cues"
#: In `revisions`: set while the writer has yet to hear of the secrets that were found.
UNTOLD = "untold secrets"
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRETCH = 1 << 20  # about so many characters are split into lines at a time, to spare memory


def storable(text: str) -> str:
    """A lone surrogate, as from a mis-decoded argument, cannot be stored."""
    return _SURROGATE.sub("?", text)


class Screen:
    """All text is stored through this, which leaves out secrets and forgotten words."""

    def __init__(self, connection: Connection) -> None:
        self.blanking = Blanking(Forgotten.load(connection))
        self._scrubber = Scrubber()
        self.withheld = 0  # how many secrets it has left out

    def document(self, text: str) -> list[Stored]:
        return self._screen([storable(text)], opens_line=True)

    def passages(self, passages: Sequence[str]) -> list[Stored]:
        """Stretches of one document, each led by a line end if it opens a line."""
        parts = [storable(p if p.startswith("\n") else " " + p) for p in passages]
        return self._screen(parts, opens_line=False)

    def _screen(self, parts: list[str], *, opens_line: bool) -> list[Stored]:
        text = "".join(parts)
        spans = secret_spans(text)
        self.withheld += len(spans)
        secret = bytearray(len(text))
        for span in spans:
            secret[span.start : span.stop] = b"\1" * len(span)
        edges = {0, *accumulate(map(len, parts))}
        edges.update(edge for span in spans for edge in (span.start, span.stop))
        places = range(_STRETCH, len(text), _STRETCH)
        edges.update(max(0, text.rfind("\n", place - _STRETCH, place)) for place in places)
        stored = []
        for start, stop in pairwise(sorted(edges)):
            if secret[start]:
                continue
            # The space keeps a line end at the very end from being lost.
            for place, line in enumerate((text[start:stop] + " ").splitlines()):
                opens_line = opens_line or place > 0
                for sentence in sentences(self._scrubber.scrub(line)):
                    stored.append(Stored(opens_line, sentence.strip()))
                    opens_line = False
        left = chain.from_iterable(map(self.blanking.line, lines_of(stored)))
        return [
            old if text == old.text else Stored(old.opens_line, text)
            for old, text in zip(stored, left, strict=True)
            if text
        ]


def _cues() -> str:
    cues = {
        cue
        for language in installed_languages().values()
        for cue in (*language.secret_cues, *language.secret_labels, *language.secret_links)
    }
    return str(crc32("\n".join(sorted(cues)).encode()))


def is_screened(connection: Connection) -> bool:
    """Whether all stored text has been held against the cues that are now installed."""
    return revisions(connection).get(_CUES) == _cues()


def screen_stored_text(connection: Connection) -> None:
    """Sentences in a secret's span stay, but teach nothing; nor do checkpoints that saw them."""
    if is_screened(connection):
        return
    query = "UPDATE sentences SET is_secret = 1 WHERE id = ? AND NOT is_secret"
    found = [
        sentence
        for (document,) in connection.execute("SELECT id FROM documents").fetchall()
        for sentence in _secret_sentences(read_document(connection, document))
        if connection.execute(query, (sentence,)).rowcount
    ]
    if found:
        query = "UPDATE checkpoints SET active = 0, saw_secrets = 1 WHERE last_sentence >= ?"
        connection.execute(query, (min(found),))
        note(connection, UNTOLD, "yes")
        touch(connection, Part.REMOVALS)
    note(connection, _CUES, _cues())


def _secret_sentences(document: dict[int, Stored]) -> Iterator[int]:
    spans, start = sorted(secret_spans(joined(document.values())), key=lambda s: -s.start), 0
    for sentence, (_, text) in document.items():
        while spans and spans[-1].stop <= start:
            spans.pop()
        if spans and spans[-1].start < start + len(text):
            yield sentence
        start += len(text) + 1
