"""The tables of the profile's SQLite file, and how a process learns that they have changed."""

import secrets
from enum import StrEnum
from sqlite3 import Connection

SCHEMA_VERSION = 2
#: Any other number in its place is damage.
NEWER_VERSIONS = range(SCHEMA_VERSION + 1, 1000)
_LOGGED_CHANGES = 10_000

# An index file also holds the words just before each of its sentences, so a change spoils the
# files that hold any later sentence of the same document.
_ON_CHANGE = f"""BEGIN
    DELETE FROM segments WHERE last >= old.id AND first <= max(
        old.id, coalesce((SELECT max(id) FROM sentences WHERE document = old.document), 0));
    INSERT INTO changes (sentence) VALUES (old.id);
    DELETE FROM changes WHERE id <= last_insert_rowid() - {_LOGGED_CHANGES};
END"""

#: These are made first, as in a VACUUM, so each starts on the same page in every store; and they
#: fit on one page. Salvage relies on both when the schema is lost.
TABLES = """
CREATE TABLE revisions (part TEXT PRIMARY KEY, token TEXT NOT NULL);
CREATE TABLE forgotten (salt BLOB NOT NULL, hash BLOB NOT NULL, PRIMARY KEY (salt, hash));
CREATE TABLE words (key TEXT PRIMARY KEY, added_spelling TEXT, hidden INTEGER NOT NULL DEFAULT 0);
CREATE TABLE abbreviations (key TEXT PRIMARY KEY, expansion TEXT NOT NULL);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, added TEXT NOT NULL,
    identity BLOB NOT NULL, program TEXT NOT NULL, sender TEXT NOT NULL,
    first_sentence INTEGER NOT NULL);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    sitting TEXT, digest INTEGER NOT NULL DEFAULT 0, words INTEGER NOT NULL DEFAULT 0,
    original INTEGER);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    opens_line INTEGER NOT NULL, words INTEGER NOT NULL, used INTEGER NOT NULL,
    digest INTEGER NOT NULL, is_repeat INTEGER NOT NULL DEFAULT 0,
    is_secret INTEGER NOT NULL DEFAULT 0, text TEXT NOT NULL);
CREATE TABLE removed_sittings (sitting TEXT PRIMARY KEY, sentences INTEGER NOT NULL);
CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, sentence INTEGER NOT NULL);
CREATE TABLE segments (
    file TEXT PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL, words INTEGER NOT NULL,
    checksum INTEGER NOT NULL, written INTEGER NOT NULL, layout TEXT NOT NULL);
CREATE TABLE checkpoints (
    id INTEGER PRIMARY KEY AUTOINCREMENT, created TEXT NOT NULL, base TEXT NOT NULL,
    active INTEGER NOT NULL, last_sentence INTEGER NOT NULL,
    perplexity_before REAL NOT NULL, perplexity_after REAL NOT NULL,
    savings_before REAL, savings_after REAL, saw_secrets INTEGER NOT NULL DEFAULT 0);
CREATE TABLE checkpoint_data (
    id INTEGER PRIMARY KEY REFERENCES checkpoints ON DELETE CASCADE, checksum INTEGER NOT NULL,
    new_words TEXT NOT NULL, trained_words TEXT NOT NULL, network BLOB NOT NULL);
CREATE INDEX hidden_words ON words (key, hidden) WHERE hidden
"""
_INDEXES_AND_TRIGGERS = f"""
CREATE INDEX sources_by_identity ON sources (identity)

CREATE INDEX documents_by_source ON documents (source)

CREATE INDEX documents_by_sitting ON documents (sitting) WHERE sitting NOT NULL

CREATE INDEX documents_by_digest ON documents (digest)

CREATE INDEX documents_by_original ON documents (original) WHERE original NOT NULL

CREATE INDEX sentences_by_document ON sentences (document)

CREATE INDEX sentences_by_digest ON sentences (digest, document)

CREATE INDEX secret_sentences ON sentences (is_secret) WHERE is_secret

CREATE TRIGGER sentence_deleted AFTER DELETE ON sentences {_ON_CHANGE}

CREATE TRIGGER sentence_changed
AFTER UPDATE OF text, opens_line, is_repeat, is_secret ON sentences {_ON_CHANGE}
""".split("\n\n")

#: In SQL, the sentences that teach.
COUNTED = "NOT is_repeat AND NOT is_secret"


class Part(StrEnum):
    ADDED = "added"  # apart from the other words, as there may be very many
    WORDS = "words"
    REMOVALS = "removals"  # text has gone that no checkpoint begun earlier may keep


def create_schema(connection: Connection) -> None:
    for statement in TABLES.split(";") + _INDEXES_AND_TRIGGERS:
        connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
    touch(connection, *Part)


def schema_version(connection: Connection) -> int:
    return number(connection, "PRAGMA user_version")


def number(connection: Connection, query: str, *values: object) -> int:
    """The one number that a query gives, or 0 if it gives none."""
    row = connection.execute(query, values).fetchone()
    return int(row[0] or 0) if row else 0


def touch(connection: Connection, *parts: Part) -> None:
    """Tell every process that has loaded these parts of the profile to load them again."""
    for part in parts:
        note(connection, part, secrets.token_hex(8))


def note(connection: Connection, part: str, token: str) -> None:
    connection.execute("REPLACE INTO revisions VALUES (?, ?)", (part, token))


def revisions(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT part, token FROM revisions").fetchall())


def last_sentence(connection: Connection) -> int:
    """The largest id yet given out. Any sentence stored later has a larger one."""
    return number(connection, "SELECT seq FROM sqlite_sequence WHERE name = 'sentences'")


def last_change(connection: Connection) -> int:
    """Of the log of sentences that were altered or deleted."""
    return number(connection, "SELECT max(id) FROM changes")


def has_changed(connection: Connection, since: int, up_to_sentence: int) -> bool:
    query = "SELECT 1 FROM changes WHERE id > ? AND sentence <= ?"
    is_pruned = last_change(connection) - since > _LOGGED_CHANGES
    return is_pruned or bool(number(connection, query, since, up_to_sentence))
