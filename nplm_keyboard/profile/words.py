"""The writer's choices about single words: added, hidden, forgotten and abbreviated."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from sqlite3 import Connection
from typing import Self, TypeVar, cast

from nplm_keyboard.profile.database import Database
from nplm_keyboard.profile.forgetting import Forgetting, scrub_forgotten
from nplm_keyboard.profile.forgotten import MAX_PARTS, Forgotten, parts_of, roots_of, stems_of
from nplm_keyboard.profile.schema import Part, number, touch
from nplm_keyboard.profile.screening import storable
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr, tr_count
from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import Shape, caseless, key_of, shape_of, tidy
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, is_unspaced
from nplm_keyboard.text.tokeniser import tokenise

MAX_ENTRY = 100
MAX_EXPANSION = 2000
MAX_ADDED_WORDS = 1_000_000

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class WordChoices:
    added: dict[str, str] = field(default_factory=dict)  # key -> spelling
    hidden: frozenset[str] = frozenset()
    forgotten: Forgotten = field(default_factory=Forgotten)
    #: By key, but one that was given in capitals keeps them.
    abbreviations: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, connection: Connection, added: dict[str, str] | None = None) -> Self:
        """Give `added` if it is known not to have changed."""
        query = "SELECT key, added_spelling FROM words WHERE added_spelling NOT NULL"
        return cls(
            dict(connection.execute(query).fetchall()) if added is None else added,
            frozenset(key for (key,) in connection.execute("SELECT key FROM words WHERE hidden")),
            Forgotten.load(connection),
            dict(connection.execute("SELECT key, expansion FROM abbreviations").fetchall()),
        )

    def bars(self, key: str, before: Sequence[str] = ()) -> bool:
        """Whether it is hidden or forgotten in any form, or ends a hidden name begun `before`."""
        for stem in stems_of(caseless(key)) if self.hidden else ():
            for start in self._starts.get(stem, ()):
                if [*map(caseless, before[len(before) - len(start) :])] == start:
                    return True
        return self.forgotten.holds(key) and key not in self.added

    @cached_property
    def _starts(self) -> dict[str, list[list[str]]]:
        """By a hidden entry, and by its last token: the tokens that come before that in it."""
        starts: dict[str, list[list[str]]] = {}
        for entry in map(caseless, self.hidden):
            starts.setdefault(entry, []).append([])
            if not entry.isalpha() and len(keys := [one.key for one in tokenise(entry)]) > 1:
                starts.setdefault(keys[-1], []).append(keys[:-1])
        return starts

    @cached_property
    def short_lengths(self) -> list[int]:
        """Of the abbreviations, longest first."""
        return sorted(set(map(len, self.abbreviations)), reverse=True)


@dataclass
class WordReport:
    """Of a batch, in which a bad entry stops no other."""

    done: int = 0
    problems: list[str] = field(default_factory=list)  # a sentence for each bad entry

    @property
    def message(self) -> str:
        done = tr_count(self.done, "{0} entry", "{0:,} entries")
        return tr("Took in {0}; skipped {1:,}.", done, len(self.problems))


def _entry(word: str) -> str:
    """A word of any shape, as it is stored."""
    word = tidy(storable(" ".join(word.split())))
    if not word:
        raise ProfileError(tr("An empty entry is not a word."))
    if len(word) > MAX_ENTRY:
        raise ProfileError(
            tr("“{0}…” is too long: an entry may have {1} characters.", word[:20], MAX_ENTRY)
        )
    if not word.isprintable() and any(unicodedata.category(one) == "Cc" for one in word):
        raise ProfileError(tr("{0} holds a control character.", ascii(word)))
    if len(word) > MAX_UNSPACED_WORD and is_unspaced(word):
        raise ProfileError(tr("A Chinese word may have up to {0} characters.", MAX_UNSPACED_WORD))
    return word


def _word(word: str) -> str:
    word = _entry(word)
    if not any(map(str.isalnum, word)):
        raise ProfileError(tr("“{0}” is not a word: it has no letter or digit.", word))
    return word


def _forgettable(word: str) -> str:
    word = _word(word)
    if len(parts_of(word)) > MAX_PARTS:
        raise ProfileError(tr("“{0}” has too many parts; forget them one by one.", word))
    return word


def _abbreviation(pair: tuple[str, str]) -> tuple[str, str]:
    short, expansion = _entry(pair[0]), "\n".join(storable(pair[1]).strip().splitlines())
    if " " in short or len(short) > MAX_WORD:
        raise ProfileError(
            tr(
                "“{0}” cannot be an abbreviation: use up to {1} characters and no space.",
                short,
                MAX_WORD,
            )
        )
    if not 0 < len(expansion) <= MAX_EXPANSION:
        raise ProfileError(
            tr("The expansion of “{0}” needs from 1 to {1:,} characters.", short, MAX_EXPANSION)
        )
    return short if shape_of(short) == Shape.UPPER else key_of(short), expansion


def _sift(entries: Iterable[T], check: Callable[[T], T]) -> tuple[list[T], WordReport]:
    good, problems = [], []
    # One word is not a batch of its letters.
    for entry in cast("list[T]", [entries]) if isinstance(entries, str) else entries:
        try:
            good.append(check(entry))
        except ProfileError as error:
            problems.append(str(error))
    return good, WordReport(len(good), problems)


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
        good, report = _sift(entries, check)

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

        return self._change(words, _word, work)

    def hide(self, words: Iterable[str]) -> WordReport:
        query = "INSERT INTO words VALUES (?, NULL, 1) ON CONFLICT (key) DO UPDATE SET hidden = 1"
        return self._change(words, _word, lambda c, ws: c.executemany(query, zip(map(key_of, ws))))

    def allow(self, words: Iterable[str]) -> WordReport:
        """Undo hiding, or let forgotten words be offered and learned anew."""

        def work(connection: Connection, words: list[str]) -> None:
            _unforget(connection, words)
            query = "UPDATE words SET hidden = 0 WHERE key = ?"
            connection.executemany(query, zip(map(key_of, words)))
            connection.execute("DELETE FROM words WHERE added_spelling IS NULL AND NOT hidden")

        return self._change(words, _word, work)

    def forget(self, words: Iterable[str], lexicon: Collection[str]) -> Forgetting:
        """Only the store itself is scrubbed here; `Profile.forget` sees to the other files."""
        good, report = _sift(words, _forgettable)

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

        return self._change(expansions.items(), _abbreviation, work)

    def _add_abbreviations(self, pairs: Iterable[tuple[str, str]]) -> WordReport:
        def work(connection: Connection, pairs: list[tuple[str, str]]) -> None:
            clashes[:] = add_abbreviations(connection, pairs)

        clashes: list[str] = []
        report = self._change(pairs, _abbreviation, work)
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
        has_forgotten = choices.forgotten.is_in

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
            if not _delete_abbreviations(connection, {key_of(_entry(short))}):
                raise ProfileError(tr("There is no abbreviation “{0}”.", short))
            touch(connection, Part.WORDS)

        self._database.write(work)
