"""The weights and words of a checkpoint, stored under a checksum."""

import json
from dataclasses import dataclass
from functools import reduce
from sqlite3 import Connection
from zlib import crc32

import msgspec
import numpy as np

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.weights import Weights, unpack_network


@dataclass(frozen=True)
class TunedNetwork:
    new_words: list[str]  # keys, in the order of their rows after the vocabulary's
    trained_words: list[str]  # the key of every word that it or its ancestors were trained on
    network: bytes

    def weights(self, model: Model) -> Weights:
        """Raises ValueError if they are not this model's, or were damaged before any checksum."""
        size = len(model.vocabulary) + len(self.new_words)
        weights = unpack_network(self.network, model.design, size)
        if not all(np.isfinite(w).all() for w in weights.values() if w.dtype.kind == "f"):
            raise ValueError("a weight is not a number")
        return weights


def _checksum(*parts: bytes) -> int:
    return reduce(lambda checksum, part: crc32(part, checksum), parts, 0)


def write_network(connection: Connection, checkpoint: int, tuned: TunedNetwork) -> None:
    new, trained = json.dumps(tuned.new_words), json.dumps(tuned.trained_words)
    checksum = _checksum(new.encode(), trained.encode(), tuned.network)
    row = checkpoint, checksum, new, trained, tuned.network
    connection.execute("INSERT INTO checkpoint_data VALUES (?, ?, ?, ?, ?)", row)


def read_network(connection: Connection, checkpoint: int) -> TunedNetwork | None:
    """None if it is damaged."""
    query = """SELECT checksum, CAST(new_words AS BLOB), CAST(trained_words AS BLOB),
        CAST(network AS BLOB) FROM checkpoint_data WHERE id = ?"""
    row = connection.execute(query, (checkpoint,)).fetchone()
    if not row or None in row or row[0] != _checksum(*row[1:]):
        return None
    new, trained = _words(row[1]), _words(row[2])
    return None if new is None or trained is None else TunedNetwork(new, trained, row[3])


def trained_words(connection: Connection, checkpoint: int) -> list[str] | None:
    """Quicker than reading the whole network. None if they are damaged."""
    query = "SELECT CAST(trained_words AS BLOB) FROM checkpoint_data WHERE id = ?"
    row = connection.execute(query, (checkpoint,)).fetchone()
    return _words(row[0]) if row else None


def _words(data: bytes) -> list[str] | None:
    try:
        return msgspec.json.decode(data, type=list[str])
    except (ValueError, TypeError, msgspec.DecodeError):
        return None
