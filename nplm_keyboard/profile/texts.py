"""The writer's stored sentences, and the sources that they came from."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from zlib import crc32

from nplm_keyboard.profile.database import Database, Part, revisions, touch
from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.scrubbing import Scrubber
from nplm_keyboard.text.sentences import sentences
from nplm_keyboard.text.tokeniser import count_words

TYPED = "Typed in the editor"
GIVEN = "Given by a script"
MAX_WORDS = 20_000_000


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    added: str
    words: int


@dataclass(frozen=True)
class Change:
    """Sentences that came to count or ceased to, between two revisions of the text."""

    before: str | None
    after: str | None
    added: list[str]
    removed: list[str]


def checksum(sentence: str) -> int:
    # Whether a sentence opens a line depends on how a file was wrapped, so it is left out.
    return crc32(sentence[1:].encode())


def scrubbed_sentences(connection: sqlite3.Connection, texts: Iterable[str]) -> list[str]:
    scrubber = Scrubber(Forgotten(connection))
    # A lone surrogate, as from a mis-decoded argument, cannot be stored.
    lines = (line for text in texts for line in text.encode(errors="replace").decode().splitlines())
    return [sentence for line in lines for sentence in sentences(scrubber.scrub(line))]


def counted_sentences(connection: sqlite3.Connection) -> Iterator[tuple[int, str]]:
    """Ids and texts. One that is in several sources counts as in the one that uses it most."""
    most: dict[int, int] = {}
    uses: dict[tuple[int, int], int] = {}
    for number, source, text in connection.execute("SELECT id, source, text FROM sentences"):
        identity = hash(text[1:])
        uses[source, identity] = count = uses.get((source, identity), 0) + 1
        if count > most.get(identity, 0):
            most[identity] = count
            yield number, text


def _uses(connection: sqlite3.Connection, sentence: str) -> Counter[int]:
    query = "SELECT source FROM sentences WHERE checksum = ? AND substr(text, 2) = ?"
    return Counter(row[0] for row in connection.execute(query, (checksum(sentence), sentence[1:])))


def source_id(connection: sqlite3.Connection, name: str) -> int:
    row = connection.execute("SELECT id FROM sources WHERE name = ?", (name,)).fetchone()
    if row:
        return int(row[0])
    query = "INSERT INTO sources (name, added) VALUES (?, ?)"
    return connection.execute(query, (name, date.today().isoformat())).lastrowid or 0


def _insert(connection: sqlite3.Connection, source: int, new: list[str]) -> int:
    rows = [(source, checksum(text), count_words(text), text) for text in new]
    connection.executemany("INSERT INTO sentences VALUES (NULL, ?, ?, ?, ?)", rows)
    return sum(row[2] for row in rows)


def _without(wanted: list[str], present: Counter[str]) -> list[str]:
    """The sentences of `wanted` that `present` lacks. Those that it has are taken out of it."""
    missing = []
    for sentence in wanted:
        if present[sentence[1:]] > 0:
            present[sentence[1:]] -= 1
        else:
            missing.append(sentence)
    return missing


def merge(connection: sqlite3.Connection, name: str, new: list[str], *, replace: bool) -> int:
    """Give a source the sentences that it lacks, and return how many words that adds."""
    source = source_id(connection, name)
    rows = connection.execute("SELECT id, text FROM sentences WHERE source = ?", (source,))
    stored = rows.fetchall()
    unmatched = Counter(text[1:] for _, text in stored)
    words = _insert(connection, source, _without(new, unmatched))
    if replace:
        for number, text in stored:
            if unmatched[text[1:]] > 0:
                unmatched[text[1:]] -= 1
                connection.execute("DELETE FROM sentences WHERE id = ?", (number,))
    touch(connection, Part.TEXT)
    return words


def _check_room(connection: sqlite3.Connection) -> None:
    # Pages are counted at once, words only by a scan; no word takes under two bytes.
    pages, size = (connection.execute(f"PRAGMA page_{p}").fetchone()[0] for p in ("count", "size"))
    total = "SELECT total(words) FROM sentences"
    if pages * size > 2 * MAX_WORDS and connection.execute(total).fetchone()[0] > MAX_WORDS:
        raise ProfileError(
            tr("A profile holds up to {0:,} words; remove a source first.", MAX_WORDS)
        )


class Texts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def import_text(self, name: str, text: str) -> int:
        """Make `text` all that the source holds. Returns how many words are new to it."""

        def work(connection: sqlite3.Connection) -> int:
            plain_name = name.encode(errors="replace").decode()
            shown = Scrubber(Forgotten(connection)).without_forgotten(plain_name)
            words = merge(connection, shown, scrubbed_sentences(connection, [text]), replace=True)
            _check_room(connection)
            return words

        return self._database.write(work)

    def give(self, text: str) -> Change:
        """Add text from a script. What it has been given before is not counted again."""

        def work(connection: sqlite3.Connection) -> Change:
            source = source_id(connection, GIVEN)
            new = scrubbed_sentences(connection, [text])
            present = Counter({s[1:]: _uses(connection, s)[source] for s in set(new)})
            return _revise(connection, source, [], _without(new, present))

        return self._database.write(work)

    def revise_typed(self, old: Iterable[str], new: Iterable[str]) -> Change:
        """Replace typed passages by what the writer has since made of them."""
        old, new = list(old), list(new)

        def work(connection: sqlite3.Connection) -> Change:
            before, after = (scrubbed_sentences(connection, texts) for texts in (old, new))
            removed = _without(before, Counter(sentence[1:] for sentence in after))
            added = _without(after, Counter(sentence[1:] for sentence in before))
            return _revise(connection, source_id(connection, TYPED), removed, added)

        return self._database.write(work)

    def sources(self) -> list[Source]:
        query = """SELECT sources.id, name, added, sum(words) FROM sources
            JOIN sentences ON source = sources.id GROUP BY sources.id"""
        return self._database.read(lambda c: [Source(*row) for row in c.execute(query)])

    def remove_source(self, source: int) -> None:
        """Delete its text, and every checkpoint that may have been trained on it."""

        def work(connection: sqlite3.Connection) -> None:
            connection.execute(
                """DELETE FROM checkpoints
                WHERE last_sentence >= (SELECT min(id) FROM sentences WHERE source = ?)""",
                (source,),
            )
            if not connection.execute("DELETE FROM sources WHERE id = ?", (source,)).rowcount:
                raise ProfileError(tr("There is no source number {0}.", source))
            touch(connection, Part.TEXT, Part.REMOVALS, Part.CHECKPOINTS)

        self._database.write(work, compact=True)


def _revise(
    connection: sqlite3.Connection, source: int, removed: list[str], added: list[str]
) -> Change:
    before = revisions(connection).get(Part.TEXT)
    touched = {sentence[1:]: sentence for sentence in removed + added}.values()

    def counted() -> Counter[str]:
        return Counter({s: max(_uses(connection, s).values(), default=0) for s in touched})

    counted_before = counted()
    connection.executemany(
        """DELETE FROM sentences WHERE id = (SELECT max(id) FROM sentences
        WHERE +source = ? AND checksum = ? AND substr(text, 2) = ?)""",
        [(source, checksum(sentence), sentence[1:]) for sentence in removed],
    )
    if _insert(connection, source, added):
        _check_room(connection)
    counted_after = counted()
    if counted_after != counted_before:
        touch(connection, Part.TEXT)
    return Change(
        before,
        revisions(connection).get(Part.TEXT),
        list((counted_after - counted_before).elements()),
        list((counted_before - counted_after).elements()),
    )
