"""Keeping the stored index in step with the sentences, from which it can always be rebuilt.

Each segment covers a range of sentence ids. Changing a sentence unlists its segment, by a trigger.
Whoever wrote then indexes what is uncovered, but for a short tail that each reader indexes itself.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from nplm_keyboard.model.indexing import build_segment
from nplm_keyboard.model.memory import LONGEST_MATCH, Sentence
from nplm_keyboard.profile.database import Database
from nplm_keyboard.profile.documents import joined
from nplm_keyboard.profile.locking import locked
from nplm_keyboard.profile.schema import COUNTED, has_changed, last_change, last_sentence, number
from nplm_keyboard.profile.segment_files import PATTERN, SegmentFile, destroy, list_segments
from nplm_keyboard.system.children import start_module, stop_with_parent
from nplm_keyboard.system.errors import UserError

TAIL_WORDS = 300
# The newest text is still being corrected, which would spoil a segment at every key.
_UNSETTLED_WORDS = 80
_MAX_SEGMENTS, _MIN_RATIO = 3, 4
# Indexing more than this would keep the keys of this process waiting for the interpreter.
_WORDS_FOR_OWN_PROCESS = 150_000
_SENTENCES_AT_ONCE = 20_000
_LATEST, _LONGEST_LATEST = 64, 100  # sentences, and words in one


class Span(NamedTuple):
    first: int
    last: int
    words: int
    is_indexed: bool = False


def tail_start(connection: Connection, after: int, words: int) -> int:
    """The id after which there are no more than so many `words`; at least `after`."""
    query = f"SELECT id, words FROM sentences WHERE id > ? AND {COUNTED} ORDER BY id DESC"
    for sentence, count in connection.execute(query, (after,)):
        words -= max(count, 1)
        if words < 0:
            return int(sentence)
    return after


def read_sentences(connection: Connection, first: int, last: int) -> list[Sentence]:
    """Those that teach, as `build_segment` takes them."""
    query = f"""SELECT id, document, opens_line, text FROM sentences
        WHERE id BETWEEN ? AND ? AND {COUNTED} ORDER BY +document, id"""
    earlier = f"""SELECT opens_line, text FROM sentences WHERE document = ? AND id < ?
        AND NOT is_secret ORDER BY id DESC LIMIT {LONGEST_MATCH}"""
    sentences: list[Sentence] = []
    for document, rows in groupby(connection.execute(query, (first, last)), lambda row: row[1]):
        opening, *rest = (
            Sentence(n, int(document), bool(opens), text.strip()) for n, _, opens, text in rows
        )
        before = joined(reversed(connection.execute(earlier, (document, opening.id)).fetchall()))
        sentences += opening._replace(before=before or None), *rest
    return sentences


def latest_sentences(connection: Connection) -> tuple[Sentence, ...]:
    """The last few that teach, oldest first."""
    query = f"""SELECT id, document, opens_line, text FROM sentences
        WHERE {COUNTED} AND words <= {_LONGEST_LATEST} ORDER BY id DESC LIMIT {_LATEST}"""
    return tuple(Sentence(*row) for row in connection.execute(query))[::-1]


def _spans(connection: Connection, segments: list[SegmentFile]) -> Iterator[Span]:
    """The segments, and the gaps between them that are due to be indexed."""
    covered, query = (
        0,
        f"SELECT sum(max(words, 1)) FROM sentences WHERE id BETWEEN ? AND ? AND {COUNTED}",
    )
    for segment in segments:
        if words := number(connection, query, covered + 1, segment.first - 1):
            yield Span(covered + 1, segment.first - 1, words)
        yield Span(segment.first, segment.last, segment.words, is_indexed=True)
        covered = segment.last
    if tail_start(connection, covered, TAIL_WORDS) > covered:
        last = tail_start(connection, covered, _UNSETTLED_WORDS)
        yield Span(covered + 1, last, number(connection, query, covered + 1, last))


def _plan(connection: Connection) -> list[Span]:
    """What to build, so that each segment is several times as large as the next."""
    spans = list(_spans(connection, list_segments(connection)))
    if all(span.is_indexed for span in spans):
        return []
    ratio = max(_MIN_RATIO, (sum(span.words for span in spans) / TAIL_WORDS) ** (1 / _MAX_SEGMENTS))
    merged: list[Span] = []
    for span in spans:
        while merged and (len(merged) == _MAX_SEGMENTS or merged[-1].words < ratio * span.words):
            earlier = merged.pop()
            span = Span(earlier.first, span.last, earlier.words + span.words)
        merged.append(span)
    return [span for span in merged if not span.is_indexed]


class Index:
    def __init__(self, database: Database) -> None:
        self._database = database

    def update(self, *, wait: bool = True) -> bool:
        """Destroy the files that are not listed, and build what is missing.

        Without `wait`, it is left to any other process that is already at it: then it is False.
        """
        folder = self._database.folder
        with self._database.blaming():
            if folder is None or not self._is_due(folder):
                return True
            with suppress(TimeoutError), locked(folder / "index.lock", wait=wait):
                self._sweep(folder)
                if sum(span.words for span in self._database.read(_plan)) > _WORDS_FOR_OWN_PROCESS:
                    _build_apart(folder)
                self.build(folder)
                return True
        return False

    def _is_due(self, folder: Path) -> bool:
        return bool(self._unlisted(folder)) or self._database.read(_plan) != []

    def unlist(self, damaged: list[str]) -> None:
        query = "DELETE FROM segments WHERE file = ?"
        self._database.write(lambda connection: connection.executemany(query, zip(damaged)))

    def build(self, folder: Path) -> None:
        """The caller, or its parent, holds the lock."""
        while spans := self._database.read(_plan):
            self._build_one(folder, spans[0])
            self._sweep(folder)

    def _build_one(self, folder: Path, span: Span) -> None:
        """Writers are not kept waiting: the work is thrown away if one changed its sentences."""
        since = self._database.read(last_change)
        file = SegmentFile.write(folder, build_segment(self._sentences(span)), *span[:3])

        def enlist(connection: Connection) -> None:
            if span.last <= last_sentence(connection) and not has_changed(
                connection, since, span.last
            ):
                connection.execute("DELETE FROM segments WHERE first BETWEEN ? AND ?", span[:2])
                connection.execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)", file)

        self._database.write(enlist)

    def _sentences(self, span: Span) -> Iterator[Sentence]:
        """In batches, so that neither the store is held for long, nor all the text in memory."""
        for first in range(span.first, span.last + 1, _SENTENCES_AT_ONCE):
            last = min(span.last, first + _SENTENCES_AT_ONCE - 1)
            yield from self._database.read(partial(read_sentences, first=first, last=last))

    def _unlisted(self, folder: Path) -> list[Path]:
        files = list(folder.glob(PATTERN))
        listed = {one.file for one in self._database.read(list_segments)} if files else set()
        return [path for path in files if path.name not in listed]

    def _sweep(self, folder: Path) -> None:
        for path in self._unlisted(folder):
            destroy(path)


def _build_apart(folder: Path) -> None:
    """If it fails, the caller meets the same trouble and can report it."""
    with start_module(__name__, [folder]) as process:
        process.wait()


if __name__ == "__main__":
    stop_with_parent()
    with suppress(UserError, OSError):
        Index(Database(Path(sys.argv[1]), print)).build(Path(sys.argv[1]))
