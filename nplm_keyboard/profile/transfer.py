"""A profile as one file, and adding such a file to another profile."""

import json
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection, DatabaseError
from typing import Any

from nplm_keyboard.profile.checkpoint_data import read_network
from nplm_keyboard.profile.checkpoints import insert_checkpoint, list_checkpoints
from nplm_keyboard.profile.database import Database
from nplm_keyboard.profile.documents import digest_of, new_document, read_document, write_document
from nplm_keyboard.profile.forgetting import scrub_forgotten
from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.profile.removal import delete_secrets
from nplm_keyboard.profile.salvage import Salvage, in_memory, is_sound, salvage
from nplm_keyboard.profile.schema import NEWER_VERSIONS, Part, last_sentence, touch
from nplm_keyboard.profile.screening import screen_stored_text
from nplm_keyboard.profile.settings import LOCAL_SETTINGS
from nplm_keyboard.profile.sources import documents_of, need_source
from nplm_keyboard.profile.texts import check_room
from nplm_keyboard.profile.word_changes import add_abbreviations
from nplm_keyboard.system.atomic import OWNER_ONLY, write_atomically
from nplm_keyboard.system.errors import ProfileError, reason
from nplm_keyboard.system.reading import MEGABYTE, read_bytes
from nplm_keyboard.system.translation import tr

_MAX_EXPORT_BYTES = 1000 * MEGABYTE
_SQLITE_MARK, _USER_VERSION = b"SQLite format 3\0", slice(60, 64)
_FORGOTTEN = "SELECT salt, hash FROM forgotten"


def _sound_bytes(connection: Connection) -> bytes:
    if not is_sound(connection):
        raise DatabaseError("malformed")  # so that the store is mended, and read again
    return connection.serialize()


def export(database: Database, settings: Mapping[str, object], path: Path) -> None:
    """A copy of the store, with the settings in a table of their own."""
    if database.folder and database.folder.resolve() in path.resolve().parents:
        raise ProfileError(tr("Cannot export to {0}: it is inside the profile itself.", path))
    rows = [(k, json.dumps(value)) for k, value in settings.items() if k not in LOCAL_SETTINGS]
    set_aside = database.set_aside_files()
    try:
        store = database.read(_sound_bytes)
    except ProfileError:
        if path.exists():
            raise
        store = database.read(Connection.serialize)  # on a full disk it cannot be mended
    is_missing = not (database.path and database.path.exists())
    if path.exists() and (is_missing or database.set_aside_files() != set_aside):
        raise ProfileError(
            tr("{0} was not replaced, as the profile is missing or was damaged.", path)
        )
    with database.blaming(), closing(in_memory(store)) as copy:
        copy.execute("DELETE FROM segments")
        copy.execute("CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
        copy.executemany("INSERT INTO settings VALUES (?, ?)", rows)
        data = copy.serialize()
    try:
        write_atomically(path, data, OWNER_ONLY)
    except OSError as error:
        raise ProfileError(tr("Cannot export to {0}: {1}.", path, reason(error))) from error


def read_store(path: Path) -> Salvage | None:
    """An export, a plain copy of a store, or what is left of a damaged one."""
    data = read_bytes(path, _MAX_EXPORT_BYTES)
    if data.startswith(_SQLITE_MARK) and int.from_bytes(data[_USER_VERSION]) in NEWER_VERSIONS:
        raise ProfileError(tr("{0} comes from a newer version of NPLM Keyboard.", path))
    return salvage(data)


def settings_of(other: Salvage) -> dict[str, Any]:
    settings = {}
    for row in other.settings:
        with suppress(ValueError, TypeError):
            name, value = row
            if name not in LOCAL_SETTINGS:
                settings[str(name)] = json.loads(value)
    return settings


def merge(connection: Connection, other: Connection) -> int:
    """Add the store `other`, which is altered. A word forgotten in either stays forgotten.

    Returns how many of its sentences were left out as secrets.
    """
    other.execute("PRAGMA foreign_keys = ON")
    own, theirs = (set(store.execute(_FORGOTTEN)) for store in (connection, other))
    for store, news in ((connection, theirs - own), (other, own - theirs)):
        if news:
            earlier = Forgotten.load(store)
            store.executemany("INSERT INTO forgotten VALUES (?, ?)", news)
            scrub_forgotten(store, earlier=earlier)
    screen_stored_text(other)
    withheld = delete_secrets(other)
    words = other.execute("SELECT * FROM words")
    connection.executemany("INSERT OR IGNORE INTO words VALUES (?, ?, ?)", words)
    add_abbreviations(connection, other.execute("SELECT * FROM abbreviations").fetchall())
    sources = _merge_text(connection, other)
    # This profile's own checkpoints know its text, so they are never displaced.
    if not list_checkpoints(connection) and sources:
        for info in list_checkpoints(other):
            if info.active and (tuned := read_network(other, info.id)):
                last = last_sentence(connection)
                insert_checkpoint(connection, info.base, tuned, last, info.scores)
    check_room(connection)
    touch(connection, Part.WORDS, Part.ADDED)
    return withheld


def _merge_text(connection: Connection, other: Connection) -> int:
    """Returns how many sources the other has."""
    rows = other.execute("SELECT id, identity, name, program, sender, added FROM sources")
    sources = {theirs: need_source(connection, *description) for theirs, *description in rows}
    present = {one: set(documents_of(connection, one).values()) for one in sources.values()}
    # In the order of writing, since suggestions favour the latest text.
    query = """SELECT document, source, max(used) FROM sentences
        JOIN documents ON documents.id = document JOIN sources ON sources.id = source
        GROUP BY document ORDER BY max(sentences.id)"""
    for document, theirs, used in other.execute(query).fetchall():
        source, sentences = sources[theirs], list(read_document(other, document).values())
        if digest_of(sentences) not in present[source]:
            write_document(connection, new_document(connection, source), sentences, used)
    return len(sources)
