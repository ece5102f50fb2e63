"""Deleting stored text, with the checkpoints that were trained on it."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from nplm_keyboard.profile.checkpoints import retire_checkpoints, words_in
from nplm_keyboard.profile.documents import delete_documents, reckon_again
from nplm_keyboard.profile.schema import Part, number, touch
from nplm_keyboard.profile.screening import UNTOLD
from nplm_keyboard.profile.sources import documents_of
from nplm_keyboard.text.casing import key_of


def _first_sentence(connection: Connection, source: int) -> int:
    return number(connection, "SELECT first_sentence FROM sources WHERE id = ?", source)


def delete_source(connection: Connection, source: int) -> int:
    """Returns how many checkpoints went with it."""
    retired = retire_checkpoints(connection, _first_sentence(connection, source))
    # A window that is still open must not bring its text back with its next word.
    connection.execute(
        """INSERT OR IGNORE INTO removed_sittings SELECT sitting, count(*) FROM documents
        JOIN sentences ON document = documents.id WHERE source = ? AND sitting NOT NULL
        GROUP BY sitting""",
        (source,),
    )
    delete_documents(connection, documents_of(connection, source))
    connection.execute("DELETE FROM sources WHERE id = ?", (source,))
    touch(connection, Part.REMOVALS)
    return retired


def is_removed(connection: Connection, sitting: str) -> bool:
    return bool(number(connection, "SELECT 1 FROM removed_sittings WHERE sitting = ?", sitting))


def removed_sittings(connection: Connection) -> frozenset[str]:
    return frozenset(one for (one,) in connection.execute("SELECT sitting FROM removed_sittings"))


def after_replacing(
    connection: Connection, source: int, gone: Sequence[str], come: Sequence[str]
) -> int:
    """A file's sentences `gone` gave way to `come`. Returns how many checkpoints went."""
    lost = words_in(gone) - words_in(come) if gone else set()
    if not lost:
        return 0
    touch(connection, Part.REMOVALS)
    first = _first_sentence(connection, source)
    return retire_checkpoints(connection, first, lambda seen: not lost.isdisjoint(seen))


def after_retyping(connection: Connection, source: int, gone: Sequence[str]) -> None:
    """Small corrections are constant, so they cost only a checkpoint that alone knows a word."""
    if lost := words_in(gone):
        first = _first_sentence(connection, source)
        retire_checkpoints(
            connection, first, lambda seen: lacks_any(connection, lost.intersection(seen))
        )


def lacks_any(connection: Connection, keys: Iterable[str]) -> bool:
    """Whether one of these words is in no stored sentence. The latest are searched first."""
    wanted = set(keys)
    rows = connection.execute("SELECT text FROM sentences ORDER BY id DESC")
    while wanted and (batch := rows.fetchmany(500)):
        text = key_of(" ".join(row[0] for row in batch))
        wanted = {key for key in wanted if key not in text}
    return bool(wanted)


def count_secrets(connection: Connection) -> int:
    return number(connection, "SELECT count(*) FROM sentences WHERE is_secret")


def delete_secrets(connection: Connection) -> int:
    """Returns how many sentences went."""
    documents = connection.execute("SELECT DISTINCT document FROM sentences WHERE is_secret")
    affected = documents.fetchall()
    deleted = connection.execute("DELETE FROM sentences WHERE is_secret").rowcount
    for (document,) in affected:
        reckon_again(connection, document)
    connection.execute("DELETE FROM checkpoints WHERE saw_secrets")
    connection.execute("DELETE FROM revisions WHERE part = ?", (UNTOLD,))
    return deleted
