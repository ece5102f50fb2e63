"""Bringing a store of version 1 up to date. The caller makes it one transaction."""

import json
from contextlib import suppress
from sqlite3 import Connection

from nplm_keyboard.profile.checkpoint_data import TunedNetwork, write_network
from nplm_keyboard.profile.documents import reckon_again
from nplm_keyboard.profile.schema import create_schema, number
from nplm_keyboard.profile.screening import screen_stored_text
from nplm_keyboard.profile.sources import identity_of
from nplm_keyboard.text.casing import key_of

#: What version 1 made, in order.
OLD_SCHEMA = """
CREATE TABLE revisions (part TEXT PRIMARY KEY, token TEXT NOT NULL);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, added TEXT NOT NULL);
CREATE INDEX sources_by_name ON sources (name);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL,
    checksum INTEGER NOT NULL, words INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX sentences_by_source ON sentences (source, words);
CREATE INDEX sentences_by_checksum ON sentences (checksum);
CREATE TABLE words (key TEXT PRIMARY KEY, added_spelling TEXT, hidden INTEGER NOT NULL);
CREATE TABLE forgotten (salt BLOB NOT NULL, hash BLOB NOT NULL, PRIMARY KEY (salt, hash));
CREATE TABLE abbreviations (key TEXT PRIMARY KEY, expansion TEXT NOT NULL);
CREATE TABLE checkpoints (
    id INTEGER PRIMARY KEY AUTOINCREMENT, created TEXT NOT NULL, base TEXT NOT NULL,
    active INTEGER NOT NULL, last_sentence INTEGER NOT NULL,
    perplexity_before REAL NOT NULL, perplexity_after REAL NOT NULL);
CREATE TABLE checkpoint_data (
    id INTEGER PRIMARY KEY,
    new_words TEXT NOT NULL, trained_words TEXT NOT NULL, network BLOB NOT NULL)
"""
#: Those that hold anything of the writer's, each after the ones that it refers to.
OLD_TABLES = (
    "forgotten",
    "words",
    "abbreviations",
    "sources",
    "sentences",
    "checkpoints",
    "checkpoint_data",
)
# Each source becomes one document. A sentence's first character told whether it opens a line.
_COPYING = """
INSERT OR IGNORE INTO forgotten SELECT * FROM old_forgotten;
INSERT OR IGNORE INTO words SELECT key_of(key), added_spelling, hidden FROM old_words;
INSERT OR IGNORE INTO abbreviations SELECT key_of(key), expansion FROM old_abbreviations;
INSERT INTO sources SELECT id, name, added, identity_of(name), '', '', 0 FROM old_sources;
INSERT INTO documents (id, source) SELECT id, id FROM sources;
INSERT INTO sentences (id, document, opens_line, words, used, digest, text)
    SELECT old.id, source, unicode(text) = 10, words, coalesce(strftime('%s', added), 0), 0,
        substr(text, 2)
    FROM old_sentences AS old LEFT JOIN sources ON sources.id = source;
INSERT INTO checkpoints SELECT *, NULL, NULL, 0 FROM old_checkpoints;
DELETE FROM sqlite_sequence WHERE 'old_' || name IN (SELECT name FROM sqlite_sequence);
UPDATE sqlite_sequence SET name = substr(name, 5) WHERE name GLOB 'old_*'
"""


def migrate(connection: Connection) -> None:
    connection.execute("DROP TABLE IF EXISTS revisions")
    for table in OLD_TABLES:
        connection.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    create_schema(connection)
    connection.create_function("key_of", 1, key_of)
    connection.create_function("identity_of", 1, identity_of)
    for statement in _COPYING.split(";"):
        connection.execute(statement)
    _date_sources(connection)
    for checkpoint, new, trained, network in connection.execute(
        "SELECT * FROM old_checkpoint_data"
    ):
        with suppress(ValueError, TypeError):  # with no data, it will be found to be damaged
            tuned = TunedNetwork(json.loads(new), json.loads(trained), network)
            write_network(connection, checkpoint, tuned)
    for table in reversed(OLD_TABLES):
        connection.execute(f"DROP TABLE old_{table}")
    for (document,) in connection.execute("SELECT id FROM documents").fetchall():
        reckon_again(connection, document)
    screen_stored_text(connection)


def _date_sources(connection: Connection) -> None:
    """Any sentence that is no longer there may have been a source's first."""
    query = """SELECT min(id) + 1 FROM (SELECT 0 AS id UNION ALL SELECT id FROM sentences) AS known
        WHERE NOT EXISTS (SELECT 1 FROM sentences WHERE id = known.id + 1)"""
    connection.execute(
        """UPDATE sources SET first_sentence =
        min(?, coalesce((SELECT min(id) FROM sentences WHERE document = sources.id), 0))""",
        (number(connection, query),),
    )
