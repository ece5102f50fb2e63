"""The writer's choices about single words: added, hidden, forgotten and abbreviated."""

import json
import math
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from nplm_keyboard.profile.database import Database, Part, touch
from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.profile.texts import GIVEN, TYPED, checksum
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import key_of, tidy
from nplm_keyboard.text.offensive import is_offensive
from nplm_keyboard.text.scrubbing import Scrubber
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, is_unspaced
from nplm_keyboard.text.tokeniser import Kind, tokenise

MAX_EXPANSION = 2000


@dataclass(frozen=True)
class WordChoices:
    added: dict[str, str]  # key -> spelling
    hidden: frozenset[str]
    forgotten: Forgotten
    abbreviations: dict[str, str]

    @classmethod
    def load(cls, connection: sqlite3.Connection) -> "WordChoices":
        rows = connection.execute("SELECT key, added_spelling, hidden FROM words").fetchall()
        return cls(
            {key: spelling for key, spelling, _ in rows if spelling},
            frozenset(key for key, _, hidden in rows if hidden),
            Forgotten(connection),
            dict(connection.execute("SELECT key, expansion FROM abbreviations").fetchall()),
        )

    def allows(self, key: str) -> bool:
        if key in self.hidden or key.removesuffix("'s") in self.hidden:
            return False
        if self.forgotten and self.forgotten.holds(key):
            return False
        return key in self.added or not is_offensive(key)


def _key(word: str) -> str:
    word = word.strip()
    if is_unspaced(word):
        if len(word) > MAX_UNSPACED_WORD:
            raise ProfileError(
                tr("A Chinese word may have up to {0} characters.", MAX_UNSPACED_WORD)
            )
    elif [token.kind for token in tokenise(word)] != [Kind.WORD] or len(word) > MAX_WORD:
        raise ProfileError(tr("“{0}” is not one word of letters and apostrophes.", word[:MAX_WORD]))
    return key_of(word)


class Words:
    def __init__(self, database: Database) -> None:
        self._database = database

    def choices(self) -> WordChoices:
        return self._database.read(WordChoices.load)

    def _change(self, work: Callable[[sqlite3.Connection], object]) -> None:
        def change(connection: sqlite3.Connection) -> None:
            work(connection)
            touch(connection, Part.WORDS)

        self._database.write(change)

    def add(self, word: str) -> None:
        """Offer a word, spelled like this, whatever held it back."""
        key = _key(word)

        def work(connection: sqlite3.Connection) -> None:
            Forgotten(connection).remove(connection, key)
            connection.execute("REPLACE INTO words VALUES (?, ?, 0)", (key, tidy(word.strip())))

        self._change(work)

    def hide(self, word: str) -> None:
        key = _key(word)
        query = "INSERT INTO words VALUES (?, NULL, 1) ON CONFLICT DO UPDATE SET hidden = 1"
        self._change(lambda connection: connection.execute(query, (key,)))

    def allow(self, word: str) -> None:
        """Undo hiding, or let a forgotten word be offered and learned anew."""
        key = _key(word)

        def work(connection: sqlite3.Connection) -> None:
            Forgotten(connection).remove(connection, key)
            connection.execute("UPDATE words SET hidden = 0 WHERE key = ?", (key,))
            connection.execute("DELETE FROM words WHERE added_spelling IS NULL AND NOT hidden")

        self._change(work)

    def forget(self, word: str) -> None:
        key = _key(word)

        def work(connection: sqlite3.Connection) -> None:
            Forgotten(connection).add(connection, key)
            scrub_forgotten(connection, key.removesuffix("'s"))

        self._database.write(work, compact=True)

    def abbreviate(self, short: str, expansion: str) -> None:
        row = (_key(short), expansion.strip().encode(errors="replace").decode())
        if not 0 < len(row[1]) <= MAX_EXPANSION:
            raise ProfileError(tr("An expansion needs from 1 to {0:,} characters.", MAX_EXPANSION))
        self._change(lambda c: c.execute("REPLACE INTO abbreviations VALUES (?, ?)", row))

    def remove_abbreviation(self, short: str) -> None:
        key = _key(short)

        def work(connection: sqlite3.Connection) -> None:
            if not connection.execute("DELETE FROM abbreviations WHERE key = ?", (key,)).rowcount:
                raise ProfileError(tr("There is no abbreviation “{0}”.", short))

        self._change(work)


def has_seen(trained: list[str], forgotten: Forgotten, text_changed: bool, hint: str = "") -> bool:
    """Whether a checkpoint was trained on a forgotten word.

    A Chinese word may have been cut into pieces, so there a change to its text counts as well.
    """
    if text_changed and any(map(is_unspaced, trained)):
        return True
    return any(hint in key and forgotten.holds(key) for key in trained)


def scrub_forgotten(connection: sqlite3.Connection, hint: str = "") -> None:
    """Take forgotten words out of everything. Only text that holds `hint` is looked at."""
    forgotten = Forgotten(connection)
    scrubber = Scrubber(forgotten)

    def changed(query: str) -> list[tuple[str, int | str]]:
        rows = [row for row in connection.execute(query) if hint in key_of(row[1])]
        scrubbed = ((scrubber.without_forgotten(text), text, key) for key, text in rows)
        return [(new, key) for new, old, key in scrubbed if new != old]

    sentences = changed("SELECT id, text FROM sentences")
    connection.executemany(
        "UPDATE sentences SET text = ?, checksum = ? WHERE id = ?",
        [(text, checksum(text), key) for text, key in sentences],
    )
    connection.executemany(
        "UPDATE sources SET name = ? WHERE id = ? AND name NOT IN (?, ?)",
        [(*row, TYPED, GIVEN) for row in changed("SELECT id, name FROM sources")],
    )
    for table, text in (("words", "key"), ("abbreviations", "key || ' ' || expansion")):
        keys = [(key,) for _, key in changed(f"SELECT key, {text} FROM {table}")]
        connection.executemany(f"DELETE FROM {table} WHERE key = ?", keys)
    first_changed = min((number for _, number in sentences), default=math.inf)
    query = "SELECT id, last_sentence, trained_words FROM checkpoints NATURAL JOIN checkpoint_data"
    for number, last, trained in connection.execute(query).fetchall():
        if has_seen(json.loads(trained), forgotten, last >= first_changed, hint):
            connection.execute("DELETE FROM checkpoints WHERE id = ?", (number,))
    touch(connection, *Part)
