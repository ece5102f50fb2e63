"""A small table by which a language's words are recognised without loading its model.

It gives the probability that a word begins with some letters: from a table of the commonest
beginnings and whole words, and past those, letter by letter from trigrams. Entries are found by
their hashes, and hold costs, which are negative natural logarithms.
"""

import struct
from collections import defaultdict
from collections.abc import Mapping
from math import log
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from nplm_keyboard.system.errors import ModelError, reason
from nplm_keyboard.text.casing import bare

FINGERPRINT_FILE = "fingerprint.bin"
#: It follows a whole word, and stands for the letters before a word's first.
EDGE = " "
_HEADER = b"NPLM fingerprint 1\n\0"
_SLOTS = 1 << 16
_SLOT = struct.Struct("<H")  # ten bits of a hash, then six of a cost
_COST_BITS = 6
_DEAREST = (1 << _COST_BITS) - 1
_STEPS_IN_A_NAT = 4
_TRIGRAMS = 1 << 15
_TRIGRAMS_AT = len(_HEADER) + _SLOTS * _SLOT.size
_PROBES = 6
_ENTRIES = _SLOTS * 3 // 4
#: The cost of leaving the table, and of a letter never seen after the two before it.
_LEAVING, _UNSEEN = 2.0, 7.0
#: How often writers leave out a word's accents or apostrophe.
_UNACCENTED = 0.15


def _hash(letters: str) -> int:
    return crc32(letters.encode(errors="replace"))


def _places(code: int) -> list[int]:
    return [len(_HEADER) + (code + probe) % _SLOTS * _SLOT.size for probe in range(_PROBES)]


def _check(code: int) -> int:
    return code >> 22 or 1


def _last_trigram(letters: str) -> str:
    return (EDGE * 2 + letters)[-3:]


class Lookup(NamedTuple):
    """Where to find a word's first letters, which is the same in every language's table."""

    places: list[int]
    check: int
    trigram: int

    @classmethod
    def of(cls, letters: str) -> "Lookup":
        code, trigram = _hash(letters), _hash(_last_trigram(letters)) % _TRIGRAMS
        return cls(_places(code), _check(code), _TRIGRAMS_AT + trigram)


class Fingerprint:
    def __init__(self, path: Path) -> None:
        try:
            self._table = path.read_bytes()
        except OSError as error:
            raise ModelError(f"Cannot read {path}: {reason(error)}.") from error
        if not self._table.startswith(_HEADER) or len(self._table) != _TRIGRAMS_AT + _TRIGRAMS:
            raise ModelError(f"Cannot read {path}: it is damaged, or from another version.")

    def extend(self, letters: Lookup, cost: float, is_listed: bool) -> tuple[float, bool]:
        """The cost of `letters`, and whether they are listed, given both for all but the last."""
        if is_listed:
            for place in letters.places:
                (slot,) = _SLOT.unpack_from(self._table, place)
                found = (slot & _DEAREST) / _STEPS_IN_A_NAT
                # Another word's entry may pass the check, but seldom costs no less than this start.
                if slot >> _COST_BITS == letters.check and found >= cost:
                    return found, True
                if not slot:
                    break
            cost += _LEAVING
        return cost + self._table[letters.trigram] / _STEPS_IN_A_NAT, False


def _steps(probability: float, dearest: float) -> int:
    return round(min(-log(probability), dearest) * _STEPS_IN_A_NAT)


def fingerprint_bytes(frequencies: Mapping[str, float]) -> bytes:
    """The contents of FINGERPRINT_FILE, from the keys of words and how often each is used."""
    beginnings: defaultdict[str, float] = defaultdict(float)
    trigrams: defaultdict[str, float] = defaultdict(float)
    total = 0.0
    for key, frequency in frequencies.items():
        if frequency > 0 and key[:1].isalpha():
            total += frequency
            for spelling, share in {bare(key): _UNACCENTED, key: 1.0}.items():
                word = spelling + EDGE
                for end in range(1, len(word) + 1):
                    beginnings[word[:end]] += frequency * share
                    # Trigrams serve rare words, so a common word counts no more than a rare one.
                    trigrams[_last_trigram(word[:end])] += share

    table = bytearray(_HEADER).ljust(_TRIGRAMS_AT, b"\0")
    for letters, frequency in sorted(beginnings.items(), key=lambda pair: -pair[1])[:_ENTRIES]:
        code, steps = _hash(letters), _steps(min(1, frequency / total), _DEAREST / _STEPS_IN_A_NAT)
        for place in _places(code):
            if _SLOT.unpack_from(table, place) == (0,):
                _SLOT.pack_into(table, place, _check(code) << _COST_BITS | steps)
                break
    return bytes(table + _trigram_table(trigrams))


def _trigram_table(trigrams: Mapping[str, float]) -> bytearray:
    after: defaultdict[str, float] = defaultdict(float)
    for trigram, count in trigrams.items():
        after[trigram[:2]] += count
    table = bytearray([round(_UNSEEN * _STEPS_IN_A_NAT)]) * _TRIGRAMS
    for trigram, count in trigrams.items():
        place = _hash(trigram) % _TRIGRAMS
        # A few sightings of two letters say little about what follows them.
        table[place] = min(table[place], _steps(count / (after[trigram[:2]] + 10), _UNSEEN))
    return table
