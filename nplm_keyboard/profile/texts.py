"""The three ways in which text is stored: from a script, from a file, and as it is typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from nplm_keyboard.profile.database import Database
from nplm_keyboard.profile.documents import (
    Stored,
    delete_documents,
    digest_of,
    digests,
    joined,
    lacking,
    mark_used,
    new_document,
    read_document,
    write_document,
)
from nplm_keyboard.profile.removal import after_replacing, after_retyping, delete_source, is_removed
from nplm_keyboard.profile.schema import number
from nplm_keyboard.profile.screening import Screen, storable
from nplm_keyboard.profile.sources import (
    GIVEN,
    TYPED,
    TYPED_ELSEWHERE,
    Source,
    documents_of,
    find_namesakes,
    find_source,
    identity_of,
    list_sources,
    need_source,
)
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.tokeniser import count_words

MAX_WORDS = 20_000_000


@dataclass(frozen=True)
class Learned:
    """What a call added to the profile."""

    words: int
    sentences: int
    withheld: int  # stretches left out, as they may hold a secret


@dataclass(frozen=True)
class Replacement:
    """What learning a file changed."""

    words: int  # that are new or, if the file is now empty, that were removed
    removed_text: bool = False
    checkpoints: int = 0  # that were trained on the removed text, and went with it


def check_room(connection: Connection) -> None:
    # Pages are counted at once, words only by a scan; no word takes under two bytes.
    size = number(connection, "PRAGMA page_count") * number(connection, "PRAGMA page_size")
    if size > 2 * MAX_WORDS and number(connection, "SELECT sum(words) FROM documents") > MAX_WORDS:
        raise ProfileError(
            tr("A profile holds up to {0:,} words; remove a source first.", MAX_WORDS)
        )


class Texts:
    """Each call is one transaction. The caller then brings the index up to date."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def sources(self) -> list[Source]:
        return self._database.read(list_sources)

    def give(self, text: str) -> Learned:
        """Store a document from a script, unless it is there. One that goes on from it grows."""

        def work(connection: Connection) -> Learned:
            screen = Screen(connection)
            new = screen.document(text)
            added = _give(connection, new) if new else []
            check_room(connection)
            return Learned(sum(map(count_words, added)), len(added), screen.withheld)

        return self._database.write(work)

    def replace_file(self, name: str, documents: Sequence[str], sender: str = "") -> Replacement:
        """Make `documents` all that a file holds from this sender."""

        def work(connection: Connection) -> Replacement:
            if not documents:
                return _remove_file(connection, name, sender)
            screen = Screen(connection)
            new = {digest_of(one): one for one in map(screen.document, documents) if one}
            shown = screen.blanking.name(storable(name))
            identity = identity_of(name, sender)
            if not find_source(connection, identity):
                _adopt(connection, identity, {name, shown}, list(new.values()))
            mailer = screen.blanking.name(storable(sender.partition("@")[0]))
            source = need_source(connection, identity, shown, sender=mailer)
            replacement = _replace(connection, source, new)
            check_room(connection)
            return replacement

        return self._database.write(work)

    def store_typed(
        self, sitting: str, passages: Sequence[str], program: str, may_learn: Callable[[], bool]
    ) -> bool:
        """Make the sitting's document match `passages`. With no consent it can only shrink."""

        def find(connection: Connection) -> int:
            return number(connection, "SELECT id FROM documents WHERE sitting = ?", sitting)

        def work(connection: Connection) -> bool:
            consent, document, screen = may_learn(), find(connection), Screen(connection)
            new = [] if is_removed(connection, sitting) else screen.passages(passages)
            old = list(read_document(connection, document).values())
            if not consent:
                present = " ".join(one.text for one in new)
                new = [one for one in old if one.text in present]
            if new != old:
                name = TYPED_ELSEWHERE.format(program) if program else TYPED
                source = need_source(connection, identity_of(name), name, program)
                document = document or new_document(connection, source, sitting)
                write_document(connection, document, new)
                if not new:
                    delete_documents(connection, [document])
                after_retyping(connection, source, lacking(old, new))
                if len(new) > len(old):
                    check_room(connection)
            return consent

        program = storable(program)
        # With no consent, not even an empty store is made.
        return (may_learn() or bool(self._database.read(find))) and self._database.write(work)


def _give(connection: Connection, new: list[Stored]) -> list[str]:
    """Returns the sentences that were added."""
    source = need_source(connection, identity_of(GIVEN), GIVEN)
    marks = digests(one.text for one in new)
    query = """SELECT document FROM sentences CROSS JOIN documents ON documents.id = document
        WHERE sentences.digest = ? AND source = ?"""
    if whole := number(connection, query, marks[-1], source):
        mark_used(connection, whole)
        return []
    query = "SELECT id FROM documents WHERE digest = ? AND +source = ?"
    draft = next(filter(None, (number(connection, query, m, source) for m in reversed(marks))), 0)
    draft = draft or _unfinished_draft(connection, source, new)
    old = read_document(connection, draft).values()
    write_document(connection, draft or new_document(connection, source), new)
    return lacking(new, old)


def _unfinished_draft(connection: Connection, source: int, new: list[Stored]) -> int:
    """The source's latest document, if `new` goes on from the middle of its last sentence."""
    latest = number(connection, "SELECT max(id) FROM documents WHERE source = ?", source)
    old, text = joined(read_document(connection, latest).values()), joined(new)
    return latest if text.startswith(old) and not text[len(old) :][:1].isalnum() else 0


def _replace(connection: Connection, source: int, new: dict[int, list[Stored]]) -> Replacement:
    stored = documents_of(connection, source)
    present = set(stored.values())
    fresh = [document for digest, document in new.items() if digest not in present]
    stale = [document for document, digest in stored.items() if digest not in new]
    old = [one for document in stale for one in read_document(connection, document).values()]
    # An edited file keeps its document, so that what it still begins with stays indexed.
    edited = stale.pop() if len(stale) == len(fresh) == 1 else 0
    delete_documents(connection, stale)
    for document in fresh:
        write_document(connection, edited or new_document(connection, source), document)
    now = [one for document in fresh for one in document]
    gone, come = lacking(old, now), lacking(now, old)
    checkpoints = after_replacing(connection, source, gone, come)
    return Replacement(sum(map(count_words, come)), bool(gone), checkpoints)


def _remove_file(connection: Connection, name: str, sender: str) -> Replacement:
    own = [find_source(connection, identity_of(name, sender))]
    sources = list(filter(None, own)) if sender else find_namesakes(connection, name)
    query = "SELECT sum(words) FROM documents WHERE source = ?"
    words = sum(number(connection, query, source) for source in sources)
    return Replacement(words, bool(sources), sum(delete_source(connection, s) for s in sources))


def _adopt(
    connection: Connection, identity: bytes, names: set[str], new: list[list[Stored]]
) -> None:
    """A migrated source knows no sender, nor the forgotten part of its name: its text tells."""
    for source in filter(None, (find_source(connection, identity_of(name)) for name in names)):
        documents = documents_of(connection, source)
        old = [
            one for document in documents for one in read_document(connection, document).values()
        ]
        if 2 * len(lacking(old, (one for document in new for one in document))) < len(old):
            connection.execute("UPDATE sources SET identity = ? WHERE id = ?", (identity, source))
            return
