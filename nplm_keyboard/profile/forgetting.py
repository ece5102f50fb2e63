"""Taking forgotten words out of everything that is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from sqlite3 import Connection

from nplm_keyboard.profile.blanking import Blanking, lines_of
from nplm_keyboard.profile.checkpoints import retire_checkpoints, words_in
from nplm_keyboard.profile.documents import read_document, reckon_again
from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.profile.schema import Part, number, touch
from nplm_keyboard.profile.sources import GIVEN, TYPED
from nplm_keyboard.system.translation import tr, tr_count
from nplm_keyboard.text.casing import caseless, key_of
from nplm_keyboard.text.tokeniser import count_words


@dataclass
class Forgetting:
    """What went when words were forgotten."""

    words: list[str] = field(default_factory=list)
    sentences: int = 0  # that held one, and stay without it
    sources: int = 0  # whose names held one
    added_words: list[str] = field(default_factory=list)
    abbreviations: list[str] = field(default_factory=list)
    checkpoints: int = 0
    copies: int = 0  # of a damaged store
    problems: list[str] = field(default_factory=list)  # a sentence for each entry that was no word

    @property
    def message(self) -> str:
        if not self.words:
            return ""
        sentences = tr_count(self.sentences, "{0} stored sentence", "{0:,} stored sentences")
        told = [tr("Forgot {0}, in {1}.", _quoted(self.words), sentences)]
        if self.sources:
            told.append(tr_count(self.sources, "Renamed {0} source.", "Renamed {0:,} sources."))
        if self.added_words:
            told.append(tr("Removed from your added words: {0}.", _quoted(self.added_words)))
        if self.abbreviations:
            told.append(tr("Removed from your abbreviations: {0}.", _quoted(self.abbreviations)))
        return " ".join(told + deletions(self.checkpoints, self.copies))


def deletions(checkpoints: int, copies: int) -> list[str]:
    """What had to go with some text, in a sentence each."""
    retired = tr_count(
        checkpoints,
        "Deleted {0} checkpoint that was trained on it.",
        "Deleted {0:,} checkpoints that were trained on it.",
    )
    deleted = tr_count(
        copies,
        "Deleted {0} set-aside copy of a damaged profile.",
        "Deleted {0:,} set-aside copies of a damaged profile.",
    )
    return [retired] * bool(checkpoints) + [deleted] * bool(copies)


def _quoted(words: list[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else caseless(key_of(text)).casefold()


def scrub_forgotten(
    connection: Connection, hints: Sequence[str] = ("",), earlier: Forgotten | None = None
) -> Forgetting:
    """Only text that holds one of `hints` is looked at.

    An entry stays if it holds only words of `earlier`, as the writer made it in spite of them.
    """
    forgotten = Forgotten.load(connection)
    if not forgotten:
        return Forgetting()
    hints = list(map(_folded, hints))
    blanking, spared = Blanking(forgotten), Blanking(earlier or Forgotten())

    def is_hinted(text: str) -> bool:
        return any(map(_folded(text).__contains__, hints))

    def delete(table: str, text: str) -> list[tuple[str, str]]:
        entries = connection.execute(f"SELECT key, {text} FROM {table}")
        rows = [
            (key, entry)
            for key, entry in entries
            if is_hinted(entry) and blanking.entry(entry) != spared.entry(entry)
        ]
        connection.executemany(f"DELETE FROM {table} WHERE key = ?", [row[:1] for row in rows])
        return rows

    rows = connection.execute("SELECT document, text FROM sentences")
    sentences = [
        change
        for document in sorted({document for document, text in rows if is_hinted(text)})
        for change in _scrub_document(connection, document, blanking, is_hinted)
    ]
    renamed = set()
    for column in ("name", "program", "sender"):
        query = f"SELECT id, {column} FROM sources WHERE name NOT IN ('{TYPED}', '{GIVEN}')"
        for source, old in connection.execute(query).fetchall():
            if is_hinted(old) and (name := blanking.name(old)) != old:
                connection.execute(f"UPDATE sources SET {column} = ? WHERE id = ?", (name, source))
                renamed.add(source)
    added = [spelling for _, spelling in delete("words", "coalesce(added_spelling, key)")]
    shorts = [short for short, _ in delete("abbreviations", "key || ' ' || expansion")]

    # A checkpoint knows a compound or a Chinese word only by its pieces.
    pieces = {key for _, old, new in sentences for key in words_in([old]) - words_in([new])}
    first = min((sentence for sentence, _, _ in sentences), default=0)
    checkpoints = retire_checkpoints(connection, first, lambda seen: not pieces.isdisjoint(seen))
    checkpoints += retire_checkpoints(
        connection, 0, lambda seen: any(map(forgotten.holds, filter(is_hinted, seen)))
    )
    touch(connection, Part.WORDS, Part.REMOVALS, *[Part.ADDED] * bool(added))
    left = sum(bool(new) for _, _, new in sentences)
    return Forgetting([], left, len(renamed), added, shorts, checkpoints)


def _scrub_document(
    connection: Connection, document: int, blanking: Blanking, is_hinted: Callable[[str], bool]
) -> list[tuple[int, str, str]]:
    """Returns each sentence that changed, with its old and new text."""
    stored = read_document(connection, document)
    # Each sentence that a name reaches into holds a part of it, so the others need no search.
    runs = (run for line in lines_of(stored.values()) for run in groupby(line, is_hinted))
    left = (blanking.line([*run]) if has_hint else run for has_hint, run in runs)
    changes = [
        (sentence, old.text, new)
        for (sentence, old), new in zip(stored.items(), chain.from_iterable(left), strict=True)
        if new != old.text
    ]
    for sentence, _, new in changes:
        if new:
            host = sentence
            query = "UPDATE sentences SET text = ?, words = ? WHERE id = ?"
            connection.execute(query, (new, count_words(new), sentence))
        elif number(connection, "DELETE FROM sentences WHERE id = ? RETURNING is_secret", sentence):
            # What is left of it has joined the sentence before.
            connection.execute("UPDATE sentences SET is_secret = 1 WHERE id = ?", (host,))
    if changes:
        reckon_again(connection, document)
    return changes
