"""Reading whatever still can be read from the bytes of a store, of either version."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from sqlite3 import Connection
from typing import Any, NamedTuple

from nplm_keyboard.profile.checkpoint_data import read_network
from nplm_keyboard.profile.documents import reckon_again
from nplm_keyboard.profile.migration import OLD_TABLES, migrate
from nplm_keyboard.profile.schema import TABLES, Part, create_schema, number, touch
from nplm_keyboard.profile.sources import identity_of, need_source

SALVAGED = "Salvaged from a damaged profile"
_TABLES = (*OLD_TABLES, "documents", "removed_sittings", "revisions")
# These choices are also in an index, on other pages than their table's.
_SECOND_COPIES = {
    "forgotten": "SELECT salt, hash FROM forgotten INDEXED BY sqlite_autoindex_forgotten_1",
    "words": "SELECT key, NULL, 1 FROM words INDEXED BY hidden_words WHERE hidden",
}
_HEADER_BYTES, _PAGE_BYTES = 100, 4096
_PAGE_COUNT, _FREE_LIST = slice(28, 32), slice(32, 40)
_MAX_ROWS_SKIPPED = 30_000

Row = tuple[Any, ...]


class Salvage(NamedTuple):
    store: Connection  # in memory, sound and of today's version; the caller closes it
    settings: list[Row]  # an export's names and JSON values
    is_whole: bool


def in_memory(data: bytes = b"") -> Connection:
    """With no data, an empty store."""
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.execute("PRAGMA secure_delete = ON")
    if data:
        connection.deserialize(data)
    else:
        create_schema(connection)
    return connection


def salvage(data: bytes) -> Salvage | None:
    """None if it is no store, or nothing of it can be read."""
    for attempt, repaired in enumerate(_repairs(data) if data else ()):
        with closing(in_memory(repaired)) as damaged, suppress(sqlite3.Error, ValueError):
            damaged.execute("PRAGMA writable_schema = ON")  # which also tolerates a faulty one
            tables = {name for (name,) in damaged.execute("SELECT name FROM sqlite_master")}
            if not {"forgotten", "sentences"} <= tables:
                continue
            is_whole = attempt == 0 and _is_sound(damaged)
            store = _copy(damaged) if "documents" in tables else _copy_version_1(damaged)
            is_whole = _mend(store) and is_whole
            if is_whole or any(number(store, f"SELECT count(*) FROM {t}") for t in OLD_TABLES):
                return Salvage(store, list(_rows(damaged, "settings")), is_whole)
            store.close()
    return None


def _repairs(data: bytes) -> Iterator[bytes]:
    """As it is; then with a new header; then with a whole new first page."""
    yield data
    with closing(sqlite3.connect(":memory:")) as empty:
        empty.executescript(";".join(TABLES))
        start = bytearray(empty.serialize()[:_PAGE_BYTES])
    start[_PAGE_COUNT], start[_FREE_LIST] = bytes(4), bytes(8)  # SQLite then goes by the size
    for length in (_HEADER_BYTES, _PAGE_BYTES):
        yield bytes(start[:length]) + data[length:]


def _is_sound(connection: Connection) -> bool:
    with suppress(sqlite3.Error):
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    return False


def _rows(connection: Connection, table: str) -> Iterator[Row]:
    """Where reading on fails, the rows are asked for one at a time until it works again."""
    try:
        connection.execute(f"SELECT * FROM {table} LIMIT 0")
    except sqlite3.Error:
        return
    last, skipped = 0, 0
    while skipped < _MAX_ROWS_SKIPPED:
        with suppress(sqlite3.Error):
            query = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid"
            for rowid, *row in connection.execute(query, (last,)):
                if rowid > last:
                    last, skipped = rowid, 0
                    yield tuple(row)
            return
        last, skipped = last + 1, skipped + 1
        with suppress(sqlite3.Error):
            yield from connection.execute(f"SELECT * FROM {table} WHERE rowid = ?", (last,))


def _copy_rows(damaged: Connection, store: Connection, table: str) -> None:
    rows = list(_rows(damaged, table))
    if table in _SECOND_COPIES:
        with suppress(sqlite3.Error):
            rows.extend(damaged.execute(_SECOND_COPIES[table]))
    kinds = [column[2] for column in store.execute(f"PRAGMA table_info({table})")]
    store.executemany(
        f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(kinds))})",
        (row for row in rows if len(row) == len(kinds) and all(map(_fits, row, kinds))),
    )


def _fits(value: object, kind: str) -> bool:
    wanted = {"TEXT": str, "BLOB": bytes, "INTEGER": int, "REAL": float}.get(kind, object)
    return value is None or isinstance(value, wanted)


def _copy(damaged: Connection) -> Connection:
    store = in_memory()
    for table in _TABLES:
        _copy_rows(damaged, store, table)
    return store


def _copy_version_1(damaged: Connection) -> Connection:
    store = sqlite3.connect(":memory:", isolation_level=None)
    for table, columns in OLD_TABLES.items():
        store.execute(f"CREATE TABLE {table} ({columns})")
        _copy_rows(damaged, store, table)
    migrate(store)
    return store


def _mend(store: Connection) -> bool:
    """Tie up the rows whose neighbours were lost. True if no checkpoint had to go."""
    strays = "(SELECT document FROM sentences WHERE document NOT IN (SELECT id FROM documents))"
    store.execute(f"INSERT INTO documents (id, source) SELECT DISTINCT document, 0 FROM {strays}")
    homeless = "source NOT IN (SELECT id FROM sources)"
    if number(store, f"SELECT 1 FROM documents WHERE {homeless}"):
        source = need_source(store, identity_of(SALVAGED), SALVAGED)
        store.execute("UPDATE sources SET first_sentence = 0 WHERE id = ?", (source,))
        store.execute(f"UPDATE documents SET source = ? WHERE {homeless}", (source,))
    for (document,) in store.execute("SELECT id FROM documents").fetchall():
        reckon_again(store, document)
    checkpoints = store.execute("SELECT id FROM checkpoints").fetchall()
    lost = [row for row in checkpoints if read_network(store, row[0]) is None]
    store.executemany("DELETE FROM checkpoints WHERE id = ?", lost)
    store.execute("DELETE FROM checkpoint_data WHERE id NOT IN (SELECT id FROM checkpoints)")
    touch(store, *Part)
    store.execute("VACUUM")
    return not lost
