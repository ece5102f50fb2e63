"""Stored documents: their sentences in order, and which of those only repeat an earlier document.

A sentence's digest stands for its document's text up to its end. One document therefore begins
with the whole of another exactly if it has a sentence with the other's last digest.
"""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple
from zlib import crc32

from nplm_keyboard.profile.schema import number
from nplm_keyboard.text.tokeniser import count_words


class Stored(NamedTuple):
    """A sentence as the profile keeps it."""

    opens_line: bool
    text: str


def joined(sentences: Iterable[tuple[bool, str]]) -> str:
    return "".join(("\n" if opens else " ") + text for opens, text in sentences)[1:]


def digests(texts: Iterable[str]) -> list[int]:
    """Spaces and line ends are left out, as they depend on how a file was wrapped."""
    found, checksum, length = [], 0, 0
    for text in texts:
        data = text.replace(" ", "").encode()
        checksum, length = crc32(data, checksum), length + len(data)
        found.append(length << 32 | checksum)
    return found


def digest_of(sentences: Sequence[Stored]) -> int:
    return digests(one.text for one in sentences)[-1] if sentences else 0


def read_document(connection: Connection, document: int) -> dict[int, Stored]:
    """By id, which is also their order."""
    query = "SELECT id, opens_line, text FROM sentences WHERE document = ? ORDER BY id"
    return {
        n: Stored(bool(opens), text) for n, opens, text in connection.execute(query, (document,))
    }


def new_document(connection: Connection, source: int, sitting: str | None = None) -> int:
    query = "INSERT INTO documents (source, sitting) VALUES (?, ?)"
    return connection.execute(query, (source, sitting)).lastrowid or 0


def write_document(
    connection: Connection, document: int, new: Sequence[Stored], used: int | None = None
) -> None:
    """Make `new` all that it holds. What follows the first difference is stored afresh."""
    old = read_document(connection, document)
    pairs = enumerate(zip(old.values(), new, strict=False))
    same = next((n for n, (was, now) in pairs if was != now), min(len(old), len(new)))
    if same == len(old) == len(new):
        return
    connection.executemany("DELETE FROM sentences WHERE id = ?", zip(list(old)[same:]))
    used = int(time.time()) if used is None else used
    connection.executemany(
        """INSERT INTO sentences (document, opens_line, words, used, digest, text)
        VALUES (?, ?, ?, ?, ?, ?)""",
        (
            (document, opens, count_words(text), used, digest, text)
            for (opens, text), digest in zip(
                new[same:], digests(one.text for one in new)[same:], strict=True
            )
        ),
    )
    _sum_up(connection, document)


def mark_used(connection: Connection, document: int) -> None:
    query = "UPDATE sentences SET used = ? WHERE document = ?"
    connection.execute(query, (int(time.time()), document))


def reckon_again(connection: Connection, document: int) -> None:
    """After its sentences were altered or deleted where they stand."""
    stored = read_document(connection, document)
    rows = zip(digests(one.text for one in stored.values()), stored, strict=True)
    connection.executemany("UPDATE sentences SET digest = ? WHERE id = ?", rows)
    _sum_up(connection, document)


def delete_documents(connection: Connection, documents: Iterable[int]) -> None:
    connection.executemany("DELETE FROM documents WHERE id = ?", zip(documents))
    query = """SELECT id FROM documents AS copy WHERE original NOT NULL
        AND NOT EXISTS (SELECT 1 FROM documents WHERE id = copy.original)"""
    for (orphan,) in connection.execute(query).fetchall():
        _mark_repeats(connection, orphan)


def _sum_up(connection: Connection, document: int) -> None:
    query = "SELECT digest FROM sentences WHERE document = ? ORDER BY id DESC LIMIT 1"
    digest = number(connection, query, document)
    words = number(connection, "SELECT sum(words) FROM sentences WHERE document = ?", document)
    query = "UPDATE documents SET digest = ?, words = ? WHERE id = ?"
    connection.execute(query, (digest, words, document))
    query = "SELECT id FROM documents WHERE original = ? OR (digest = ? AND id > ?)"
    for (one,) in [(document,), *connection.execute(query, (document, digest, document))]:
        _mark_repeats(connection, one)


def _longest_draft(connection: Connection, document: int) -> tuple[int | None, int]:
    """The earlier document that this one repeats most of, and the last sentence that does so."""
    within = """SELECT other.document, (SELECT max(id) FROM sentences WHERE document = own.id)
        FROM documents AS own JOIN sentences AS other USING (digest)
        WHERE own.id = ? AND other.document < own.id LIMIT 1"""
    beyond = """SELECT draft.id, own.id
        FROM sentences AS own CROSS JOIN documents AS draft USING (digest)
        WHERE own.document = ? AND draft.id < own.document ORDER BY own.id DESC LIMIT 1"""
    found = (connection.execute(query, (document,)).fetchone() for query in (within, beyond))
    return next(filter(None, found), (None, 0))


def _mark_repeats(connection: Connection, document: int) -> None:
    original, last = _longest_draft(connection, document)
    connection.execute("UPDATE documents SET original = ? WHERE id = ?", (original, document))
    connection.execute(
        """UPDATE sentences SET is_repeat = NOT is_repeat
        WHERE document = ? AND is_repeat != (id <= ?)""",
        (document, last),
    )


def lacking(wanted: Iterable[Stored], present: Iterable[Stored]) -> list[str]:
    """The texts in `wanted` that `present` has fewer of."""
    return list((Counter(s.text for s in wanted) - Counter(s.text for s in present)).elements())
