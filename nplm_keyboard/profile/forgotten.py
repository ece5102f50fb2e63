"""Forgotten words, of which only salted hashes are kept."""

import secrets
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b
from itertools import combinations, product
from sqlite3 import Connection
from typing import Self

import regex

from nplm_keyboard.profile.forms import (
    MAX_PARTS,
    PART,
    breaks_in,
    breaks_of_a_name,
    cases_of,
    joints_of,
    outlines_of,
    parts_of,
    plurals_of,
    stems_of,
    unelided,
    without_abbreviation_dots,
)
from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import caseless, key_of
from nplm_keyboard.text.language import all_contractions
from nplm_keyboard.text.marks import APOSTROPHES, without_marks
from nplm_keyboard.text.scrubbing import Scrubber
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, is_unspaced, segment

# What is known of a word is stored as the hash of the word behind one of these.
_VARIANT = "~"  # of a forgotten word, such as its plural
_COINED = "*"  # no lexicon holds it, so it is part of no other word
_SPARED = "!"  # a real word that only looks like a forgotten one with a clitic: o'clock
_ONLY = "={}="  # a possessive whose stem stays; a hash leaves out a final 's
_PARTS = "#"  # behind this, a number: some forgotten compound has so many parts
_MARKS = "|"  # a compound whose breaks are recorded, each behind its own mark
_CASE = "//"  # one case of one part of a name; by itself, that there are any
_SHORTEST_COINED = 4


def _is_count(entry: str) -> bool:
    return entry.isdigit() and len(entry) <= 2


def _hash(key: str, salt: bytes) -> bytes:
    stem = key.removesuffix("'s").encode(errors="replace")
    return blake2b(stem, salt=salt, digest_size=16).digest()


def _case(outline: str, part: str) -> str:
    return f"{_CASE}{outline}{_CASE}{part}"


def _marked(mark: str, key: str) -> list[str]:
    return [mark + outline for outline in outlines_of(stems_of(key)[-1])]


class Forgotten:
    """A profile has one salt, and one more for each other profile imported into it.

    Chinese has no spaces to find a word by, so the lengths of such words are stored too, each as
    the hash of its digits, and every stretch of those lengths is tried. Compounds are found alike.
    """

    def __init__(self, rows: Iterable[tuple[bytes, bytes]] = ()) -> None:
        self._rows = set(rows)
        self._salts = sorted({salt for salt, _ in self._rows})
        self.lengths = [n for n in range(1, MAX_UNSPACED_WORD + 1) if self._has(str(n))]
        self.part_counts = [n for n in range(MAX_PARTS, 1, -1) if self._has(f"{_PARTS}{n}")]
        self._has_cases = self._has(_CASE)
        self._verdicts = text_cache(20_000, self._holds)

    @classmethod
    def load(cls, connection: Connection) -> Self:
        return cls(connection.execute("SELECT salt, hash FROM forgotten"))

    def __bool__(self) -> bool:
        return bool(self._rows)

    def _has(self, key: str) -> bool:
        forms = {key, caseless(key)}  # version 1 stored the hash of the first
        return any((s, _hash(form, s)) in self._rows for s in self._salts for form in forms)

    def is_coined(self, key: str) -> bool:
        """Whether it was forgotten, and no lexicon holds it."""
        return self._has(_COINED + key)

    def holds(self, key: str) -> bool:
        """Whether this is a form of a forgotten word, or a Chinese word with one inside it."""
        return bool(self._rows) and self._verdicts(key)

    def _holds(self, key: str) -> bool:
        stems = stems_of(key)
        front, _, rest = stems[-1].partition("'")
        if unelided(stems[-1]) and not self._has(_SPARED + stems[-1]):
            stems.append(rest)
        is_unlisted_ending = rest and " " not in rest and f"'{rest}" not in all_contractions()
        if is_unlisted_ending and self.is_coined(front):
            return True
        if key.endswith("'s") and any(self._has(_ONLY.format(s)) for s in stems):
            return True
        found = (self._has(s) or self._has(_VARIANT + s) for s in stems if not _is_count(s))
        return any(found) or (is_unspaced(key) and bool(self._stretches(key)))

    def holds_compound(self, key: str) -> bool:
        """`key` has a space between its parts, each of which may be in any grammatical case."""
        if self._holds(key):
            return True
        return self._has_cases and any(
            all(self._has(_case(outline, part)) for part in key.split(" "))
            for outline in outlines_of(key)
        )

    def may_be_written(self, key: str, written: str) -> bool:
        """A name reaches across a comma. Any other compound must have been given with the mark."""

        def has(mark: str) -> bool:
            return any(map(self._has, _marked(mark, key)))

        first, *middle, last = PART.findall(written)
        if middle and not (first[0].islower() or last[0].islower()):
            return True  # a long name is no chance meeting of words
        # Older profiles did not record the marks, so there any within a sentence may be meant.
        if not has(_MARKS) and (first[0].isupper() or "\n" not in written):
            return True
        breaks = breaks_in(without_abbreviation_dots(written)) - breaks_of_a_name(written)
        return all(map(has, breaks))

    def covers(self, word: str) -> bool:
        """A capital may set a name off, as in VelmoraTech. A real word is spared, for iPhone."""
        if not self._rows:
            return False
        if self.holds(key_of(word)):
            return True
        if word[1:].islower() or len(word) > 2 * MAX_WORD:
            return False
        return any(
            self.is_coined(key_of(part[start:stop]))
            for part in regex.split(f"[{APOSTROPHES}]", word)
            for start, stop in combinations(sorted(joints_of(part)), 2)
        )

    def spans_in(self, run: str) -> list[range]:
        spans = self._stretches(run)
        # One character is part of too many other words, so it goes only where it stands alone.
        if 1 in self.lengths and any(self._has(key_of(one)) for one in run):
            start = 0
            for word in segment(run):
                if len(word) == 1 and self._has(key_of(word)):
                    spans.append(range(start, start + 1))
                start += len(word)
        return spans

    def _stretches(self, run: str) -> list[range]:
        return [
            range(start, start + length)
            for length in self.lengths
            if length > 1
            for start in range(len(run) - length + 1)
            if self._has(key_of(run[start : start + length]))
        ]

    def add(self, connection: Connection, words: Iterable[str], lexicon: Collection[str]) -> None:
        """`lexicon` has the keys of real words, which go only if they are named themselves."""
        salt = self._salts[0] if self._salts else secrets.token_bytes(16)
        elisions = [key for key in lexicon if "'" in key and unelided(key)]
        entries = {entry for word in words for entry in _entries(word, lexicon)}
        entries |= {_SPARED + key for key in elisions if unelided(key) in entries}
        rows = [(salt, _hash(caseless(entry), salt)) for entry in entries]
        connection.executemany("REPLACE INTO forgotten VALUES (?, ?)", rows)

    def remove(self, connection: Connection, word: str) -> None:
        key = " ".join(parts_of(word))
        # A real word behind an elision, as in O'Connor, went only if it was named itself.
        core = unelided(key.removesuffix("'s"))
        own = () if self.is_coined(core) else (core,)
        # Counts of parts and of characters may be another word's too.
        entries = [e for e in _entries(word, own) if e != _CASE and not _is_count(e.lstrip(_PARTS))]
        entries = [*(entries if self._has(key) else ()), _VARIANT + key, _ONLY.format(key)]
        entries += [caseless(entry) for entry in entries]
        rows = [(salt, _hash(entry, salt)) for salt in self._salts for entry in entries]
        connection.executemany("DELETE FROM forgotten WHERE salt = ? AND hash = ?", rows)


def _entries(word: str, lexicon: Collection[str]) -> Iterator[str]:
    parts = parts_of(word)
    if len(parts) < 2:
        yield from _word_entries(word, lexicon)
        return
    yield from _compound_entries(word, lexicon)
    # 12 Elm Street is stored as 0 Elm Street. With one word left, it would be no name.
    stored = Scrubber().scrub(word)
    if sum(map(str.isalpha, parts_of(stored))) > 1:
        yield from _compound_entries(stored, lexicon)
    for part in parts:
        if _may_be_coined(part) and stems_of(part)[-1] not in lexicon:
            yield from _word_entries(part, lexicon)


def _may_be_coined(key: str) -> bool:
    return len(key) >= _SHORTEST_COINED and not key.isdigit()


def _compound_entries(word: str, lexicon: Collection[str]) -> Iterator[str]:
    key = " ".join(parts_of(word)).removesuffix("'s")
    parts = key.split(" ")
    yield from (key, f"{_PARTS}{len(parts)}")
    yield from (str(len(part)) for part in (parts[0], parts[-1]) if is_unspaced(part))
    for mark in (_MARKS, *breaks_in(without_marks(word)), *breaks_of_a_name(word)):
        yield from _marked(mark, key)
    plurals = (plural for plural in plurals_of(parts[-1]) if plural not in lexicon)
    yield from (_VARIANT + " ".join([*parts[:-1], plural]) for plural in plurals)
    if len(parts) == 2:
        mixes = map(" ".join, product(*map(cases_of, parts)))
        yield from (_VARIANT + mix for mix in mixes if mix != key)
    # Longer names in every mix of cases would be too many: over 10,000 for three parts.
    elif (cases := {case for part in parts for case in cases_of(part)}) != set(parts):
        yield _CASE
        yield from (_case(outline, case) for outline in outlines_of(key) for case in cases)


def _word_entries(word: str, lexicon: Collection[str]) -> Iterator[str]:
    part = "".join(parts_of(word))
    key = part.removesuffix("'s")
    if key != part and key in lexicon:
        yield _ONLY.format(part)
        return
    yield key
    if is_unspaced(key):
        yield str(len(key))
        return
    # In capitals, ß is written SS.
    if word.isupper() and "ss" in key:
        yield key.replace("ss", "ß")
    variants = {*plurals_of(key), *cases_of(key), key.casefold()} - {key}
    yield from (_VARIANT + variant for variant in variants if variant not in lexicon)
    if len(key) >= _SHORTEST_COINED and key not in lexicon:
        yield _COINED + key
        stem = stems_of(key)[-1]
        core = stem if stem in lexicon else unelided(stem) or stem
        if core != key and _may_be_coined(core) and core not in lexicon:
            yield from _word_entries(core, lexicon)
