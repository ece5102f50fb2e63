"""Changing the writer's choices about single words. Each batch is one transaction."""

from collections.abc import Callable, Collection, Iterable, Mapping
from sqlite3 import Connection
from typing import TypeVar

from nplm_keyboard.profile.blanking import Blanking
from nplm_keyboard.profile.database import Database
from nplm_keyboard.profile.entries import as_abbreviation, as_entry, as_forgettable, as_word, sift
from nplm_keyboard.profile.forgetting import Forgetting, scrub_forgotten
from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.profile.forms import roots_of
from nplm_keyboard.profile.schema import Part, number, touch
from nplm_keyboard.profile.words import WordChoices, WordReport
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.casing import key_of

MAX_ADDED_WORDS = 1_000_000

T = TypeVar("T")


def _unforget(connection: Connection, words: list[str]) -> None:
    if forgotten := Forgotten.load(connection):
        for word in words:
            forgotten.remove(connection, word)


def add_abbreviations(connection: Connection, pairs: list[tuple[str, str]]) -> list[str]:
    """One that is stored in any case stays as it is. Returns those of them whose text differs."""
    rows = connection.execute("SELECT key, expansion FROM abbreviations")
    stored = {key_of(short): (short, expansion) for short, expansion in rows}
    kept = [stored.setdefault(key_of(pair[0]), pair) for pair in pairs]
    connection.executemany("INSERT OR IGNORE INTO abbreviations VALUES (?, ?)", kept)
    return [old[0] for old, new in zip(kept, pairs, strict=True) if old[1] != new[1]]


def _delete_abbreviations(connection: Connection, keys: set[str]) -> bool:
    """In whichever case they are stored. Returns whether there was any."""
    shorts = connection.execute("SELECT key FROM abbreviations")
    rows = [row for row in shorts if key_of(row[0]) in keys]
    connection.executemany("DELETE FROM abbreviations WHERE key = ?", rows)
    return bool(rows)


class Words:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _change(
        self,
        entries: Iterable[T],
        check: Callable[[T], T],
        work: Callable[[Connection, list[T]], object],
    ) -> WordReport:
        good, report = sift(entries, check)

        def change(connection: Connection) -> None:
            work(connection, good)
            touch(connection, Part.WORDS)

        if good:
            self._database.write(change)
        return report

    def add(self, words: Iterable[str]) -> WordReport:
        """Offer them, spelled like this, whatever held them back."""

        def work(connection: Connection, words: list[str]) -> None:
            _unforget(connection, words)
            rows = sorted({key_of(word): word for word in words}.items())
            connection.executemany("REPLACE INTO words VALUES (?, ?, 0)", rows)
            if number(connection, "SELECT count(*) FROM words") > MAX_ADDED_WORDS:
                raise ProfileError(tr("A profile holds up to {0:,} added words.", MAX_ADDED_WORDS))
            touch(connection, Part.ADDED)

        return self._change(words, as_word, work)

    def hide(self, words: Iterable[str]) -> WordReport:
        query = "INSERT INTO words VALUES (?, NULL, 1) ON CONFLICT (key) DO UPDATE SET hidden = 1"
        return self._change(
            words, as_word, lambda c, ws: c.executemany(query, zip(map(key_of, ws)))
        )

    def allow(self, words: Iterable[str]) -> WordReport:
        """Undo hiding, or let forgotten words be offered and learned anew."""

        def work(connection: Connection, words: list[str]) -> None:
            _unforget(connection, words)
            query = "UPDATE words SET hidden = 0 WHERE key = ?"
            connection.executemany(query, zip(map(key_of, words)))
            connection.execute("DELETE FROM words WHERE added_spelling IS NULL AND NOT hidden")

        return self._change(words, as_word, work)

    def forget(self, words: Iterable[str], lexicon: Collection[str]) -> Forgetting:
        """Only the store itself is scrubbed here; `Profile.forget` sees to the other files."""
        good, report = sift(words, as_forgettable)

        def work(connection: Connection) -> Forgetting:
            Forgotten.load(connection).add(connection, good, lexicon)
            hints = [root for word in good for root in roots_of(word)]
            return scrub_forgotten(connection, hints)

        gone = self._database.write(work) if good else Forgetting()
        named = set(map(key_of, good))
        gone.added_words = [word for word in gone.added_words if key_of(word) not in named]
        gone.words, gone.problems = good, report.problems
        return gone

    def abbreviate(self, expansions: Mapping[str, str]) -> WordReport:
        def work(connection: Connection, pairs: list[tuple[str, str]]) -> None:
            _delete_abbreviations(connection, {key_of(short) for short, _ in pairs})
            connection.executemany("REPLACE INTO abbreviations VALUES (?, ?)", pairs)

        return self._change(expansions.items(), as_abbreviation, work)

    def _add_abbreviations(self, pairs: Iterable[tuple[str, str]]) -> WordReport:
        def work(connection: Connection, pairs: list[tuple[str, str]]) -> None:
            clashes[:] = add_abbreviations(connection, pairs)

        clashes: list[str] = []
        report = self._change(pairs, as_abbreviation, work)
        problems = [
            tr("Skipped “{0}”: you have it with another text. Remove yours to replace it.", short)
            for short in clashes
        ]
        return WordReport(report.done - len(clashes), report.problems + problems)

    def take_in(
        self, words: list[str], hidden: list[str], expansions: Mapping[str, str]
    ) -> WordReport:
        """From a list, which is no reason to bring back a word that was hidden or forgotten."""
        choices = self._database.read(WordChoices.load)
        has_forgotten = Blanking(choices.forgotten).finds

        def is_barred(word: str) -> bool:
            return choices.bars(key_of(word)) or (not word.isalpha() and has_forgotten(word))

        barred = dict.fromkeys(filter(is_barred, words))
        spoiled = [short for short, text in expansions.items() if has_forgotten(f"{short} {text}")]
        reports = (
            self.add(word for word in words if word not in barred),
            self.hide(hidden),
            self._add_abbreviations(pair for pair in expansions.items() if pair[0] not in spoiled),
        )
        problems = [
            tr("Skipped “{0}”: it is hidden, or holds a forgotten word.", entry)
            for entry in (*barred, *spoiled)
        ]
        problems += (problem for report in reports for problem in report.problems)
        return WordReport(sum(report.done for report in reports), problems)

    def remove_abbreviation(self, short: str) -> None:
        def work(connection: Connection) -> None:
            if not _delete_abbreviations(connection, {key_of(as_entry(short))}):
                raise ProfileError(tr("There is no abbreviation “{0}”.", short))
            touch(connection, Part.WORDS)

        self._database.write(work)
