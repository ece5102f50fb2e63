"""Forgotten words, of which only salted hashes are kept."""

import secrets
import sqlite3
from hashlib import blake2b


def _hash(key: str, salt: bytes) -> bytes:
    stem = key.removesuffix("'s").encode(errors="replace")
    return blake2b(stem, salt=salt, digest_size=16).digest()


class Forgotten:
    """A profile has one salt, and one more for each other profile imported into it."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._rows = set(connection.execute("SELECT salt, hash FROM forgotten"))
        self._salts = sorted({salt for salt, _ in self._rows})

    def __bool__(self) -> bool:
        return bool(self._rows)

    def holds(self, key: str) -> bool:
        return any((salt, _hash(key, salt)) in self._rows for salt in self._salts)

    def add(self, connection: sqlite3.Connection, key: str) -> None:
        salt = self._salts[0] if self._salts else secrets.token_bytes(16)
        connection.execute("REPLACE INTO forgotten VALUES (?, ?)", (salt, _hash(key, salt)))

    def remove(self, connection: sqlite3.Connection, key: str) -> None:
        rows = [(salt, _hash(key, salt)) for salt in self._salts]
        connection.executemany("DELETE FROM forgotten WHERE salt = ? AND hash = ?", rows)
