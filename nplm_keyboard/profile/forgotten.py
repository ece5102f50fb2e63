"""Forgotten words, of which only salted hashes are kept."""

import secrets
import sqlite3
from hashlib import blake2b

from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, is_unspaced, segment


def _hash(key: str, salt: bytes) -> bytes:
    stem = key.removesuffix("'s").encode(errors="replace")
    return blake2b(stem, salt=salt, digest_size=16).digest()


class Forgotten:
    """A profile has one salt, and one more for each other profile imported into it.

    Chinese has no spaces to find a word by, so the lengths of such words are stored too, each as
    the hash of its digits, and every stretch of those lengths is tried.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._rows = set(connection.execute("SELECT salt, hash FROM forgotten"))
        self._salts = sorted({salt for salt, _ in self._rows})
        self._han_lengths = [n for n in range(1, MAX_UNSPACED_WORD + 1) if self._has(str(n))]

    def __bool__(self) -> bool:
        return bool(self._rows)

    def _has(self, key: str) -> bool:
        return any((salt, _hash(key, salt)) in self._rows for salt in self._salts)

    def holds(self, key: str) -> bool:
        """Whether this is a forgotten word, or a Chinese one with a forgotten word inside it."""
        return self._has(key) or (is_unspaced(key) and bool(self._stretches(key)))

    def spans_in(self, run: str) -> list[range]:
        spans = self._stretches(run)
        # One character is part of too many other words, so it goes only where it stands alone.
        if 1 in self._han_lengths and any(self._has(key_of(one)) for one in run):
            start = 0
            for word in segment(run):
                if len(word) == 1 and self._has(key_of(word)):
                    spans.append(range(start, start + 1))
                start += len(word)
        return spans

    def _stretches(self, run: str) -> list[range]:
        return [
            range(start, start + length)
            for length in self._han_lengths
            if length > 1
            for start in range(len(run) - length + 1)
            if self._has(key_of(run[start : start + length]))
        ]

    def add(self, connection: sqlite3.Connection, key: str) -> None:
        salt = self._salts[0] if self._salts else secrets.token_bytes(16)
        keys = [key, str(len(key))] if is_unspaced(key) else [key]
        rows = [(salt, _hash(one, salt)) for one in keys]
        connection.executemany("REPLACE INTO forgotten VALUES (?, ?)", rows)

    def remove(self, connection: sqlite3.Connection, key: str) -> None:
        rows = [(salt, _hash(key, salt)) for salt in self._salts]
        connection.executemany("DELETE FROM forgotten WHERE salt = ? AND hash = ?", rows)
