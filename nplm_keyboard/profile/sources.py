"""Where stored documents came from: a file, one sender's mail in it, a program, or a script."""

from dataclasses import dataclass
from datetime import date
from hashlib import blake2b
from sqlite3 import Connection

from nplm_keyboard.profile.schema import last_sentence, number
from nplm_keyboard.system.translation import tr

TYPED = "Typed in the editor"
TYPED_ELSEWHERE = "Typed in {0}"
GIVEN = "Given by a script"


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    added: str
    words: int
    program: str  # in which it was typed; empty for our editor, a script or a file
    sender: str  # of mail: their address up to its @, since no whole address is stored

    @property
    def is_typed_in_editor(self) -> bool:
        return self.name == TYPED and not (self.program or self.sender)

    @property
    def label(self) -> str:
        """Its name, in the reader's language."""
        if self.program:
            return tr("Typed in {0}", self.program)
        if self.sender:
            return tr("{0}, from {1}@…", self.name, self.sender)
        labels = {TYPED: tr("Typed in the editor"), GIVEN: tr("Given by a script")}
        return labels.get(self.name, self.name)


def identity_of(name: str, sender: str = "") -> bytes:
    """A source is found by this, as forgetting may blank a part of its name.

    All sources of one name share its first half.
    """
    parts = (part.encode(errors="surrogatepass") for part in (name, sender))
    return b"".join(blake2b(part, digest_size=12).digest() for part in parts)


def find_source(connection: Connection, identity: bytes) -> int:
    """0 if there is none."""
    return number(connection, "SELECT id FROM sources WHERE identity = ?", identity)


def find_namesakes(connection: Connection, name: str) -> list[int]:
    """Whoever their senders are."""
    half = identity_of(name)[:12]
    query = "SELECT id FROM sources WHERE identity BETWEEN ? AND ?"
    return [source for (source,) in connection.execute(query, (half, half + b"\xff" * 12))]


def need_source(
    connection: Connection,
    identity: bytes,
    name: str,
    program: str = "",
    sender: str = "",
    added: str = "",
) -> int:
    row = (
        name,
        added or date.today().isoformat(),
        identity,
        program,
        sender,
        last_sentence(connection) + 1,
    )
    return (
        find_source(connection, identity)
        or connection.execute("INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
        or 0
    )


def list_sources(connection: Connection) -> list[Source]:
    query = """SELECT sources.id, name, added, sum(words), program, sender FROM sources
        JOIN documents ON source = sources.id GROUP BY sources.id HAVING max(digest)"""
    return [Source(*row) for row in connection.execute(query)]


def documents_of(connection: Connection, source: int) -> dict[int, int]:
    """The digest of each."""
    query = "SELECT id, digest FROM documents WHERE source = ? ORDER BY id"
    return dict(connection.execute(query, (source,)).fetchall())
