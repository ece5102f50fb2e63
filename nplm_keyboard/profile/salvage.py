"""Reading whatever still can be read from the bytes of a store, of either version."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from nplm_keyboard.profile.checkpoint_data import read_network
from nplm_keyboard.profile.documents import reckon_again
from nplm_keyboard.profile.migration import OLD_SCHEMA, OLD_TABLES, migrate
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
_TABLE_LEAF = 13  # a page's first byte
_MAX_ROWS_SKIPPED = 10_000
_TOLERATE_SCHEMA = "PRAGMA writable_schema = ON"  # which also makes SQLite put up with a faulty one
_TYPES: dict[str, type] = {"TEXT": str, "BLOB": bytes, "INTEGER": int, "REAL": float}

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
    for repaired in _repairs(data) if data else ():
        with closing(in_memory(repaired)) as damaged, suppress(sqlite3.Error, ValueError):
            damaged.execute(_TOLERATE_SCHEMA)
            tables = {name for (name,) in damaged.execute("SELECT name FROM sqlite_master")}
            if not {"forgotten", "sentences"} <= tables:
                continue
            is_grafted = repaired[_HEADER_BYTES:_PAGE_BYTES] != data[_HEADER_BYTES:_PAGE_BYTES]
            if is_grafted and not _lines_up(damaged):
                continue
            is_whole = repaired is data and is_sound(damaged)
            is_old = "documents" not in tables
            store = _made_by(OLD_SCHEMA) if is_old else in_memory()
            for table in OLD_TABLES if is_old else _TABLES:
                _insert(store, table, _rows(damaged, table))
            settings = list(_rows(damaged, "settings"))
            if not is_whole:
                _insert_second_copies(store, damaged)
                _insert(store, "sentences", _rows_of_every_leaf(damaged, repaired))
            if is_old:
                migrate(store)
            is_whole = _mend(store) and is_whole
            if is_whole or any(number(store, f"SELECT count(*) FROM {t}") for t in OLD_TABLES):
                return Salvage(store, settings, is_whole)
            store.close()
    return None


def _made_by(script: str) -> Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.executescript(script)
    return connection


def _repairs(data: bytes) -> Iterator[bytes]:
    """As it is; then with a new header; then with each first page that it may have had."""
    yield data
    compacted = ";".join(one for one in OLD_SCHEMA.split(";") if "INDEX" not in one)
    for schema in (TABLES, OLD_SCHEMA, compacted):
        with closing(_made_by(schema)) as empty:
            start = bytearray(empty.serialize()[:_PAGE_BYTES])
        start[_PAGE_COUNT], start[_FREE_LIST] = bytes(4), bytes(8)  # SQLite then goes by the size
        if schema is TABLES:
            yield bytes(start[:_HEADER_BYTES]) + data[_HEADER_BYTES:]
        yield bytes(start) + data[_PAGE_BYTES:]


def is_sound(connection: Connection) -> bool:
    with suppress(sqlite3.Error, UnicodeDecodeError):
        return bool(connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    return False


def is_cut_short(path: Path) -> bool:
    """Whether the file lacks some of the pages that its header counts."""
    with path.open("rb") as file:
        pages = int.from_bytes(file.read(_HEADER_BYTES)[_PAGE_COUNT])
    return path.stat().st_size < max(1, pages) * _PAGE_BYTES


def _lines_up(connection: Connection) -> bool:
    """Whether the tables begin where a borrowed first page says. It may also raise."""
    return all(
        _fitting(connection, table, first) == first
        for table in OLD_TABLES
        for first in [connection.execute(f"SELECT * FROM {table} LIMIT 1").fetchall()]
    )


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


def _rows_of_every_leaf(damaged: Connection, data: bytes) -> Iterator[Row]:
    """A lost page may have been the way to many others, so each is read as if it held sentences."""
    for page, kind in enumerate(data[::_PAGE_BYTES], 1):
        if kind == _TABLE_LEAF:
            with suppress(sqlite3.Error):
                query = "UPDATE sqlite_master SET rootpage = ? WHERE name = 'sentences'"
                damaged.execute(query, (page,))
                damaged.executescript(f"PRAGMA writable_schema = RESET; {_TOLERATE_SCHEMA}")
                yield from damaged.execute("SELECT * FROM sentences NOT INDEXED")


def _insert_second_copies(store: Connection, damaged: Connection) -> None:
    for table, query in _SECOND_COPIES.items():
        with suppress(sqlite3.Error):
            _insert(store, table, damaged.execute(query))


def _fitting(connection: Connection, table: str, rows: Iterable[Row]) -> list[Row]:
    kinds = [
        _TYPES[kind] if required or is_key else _TYPES[kind] | None
        for _, _, kind, required, _, is_key in connection.execute(f"PRAGMA table_info({table})")
    ]
    return [row for row in rows if len(row) == len(kinds) and all(map(isinstance, row, kinds))]


def _insert(store: Connection, table: str, rows: Iterable[Row]) -> None:
    if good := _fitting(store, table, rows):
        places = ", ".join("?" * len(good[0]))
        store.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", good)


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
