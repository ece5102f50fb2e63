"""Forgotten words, of which only salted hashes are kept, and the forms in which they are found."""

import secrets
from collections.abc import Callable, Collection, Iterable, Iterator
from hashlib import blake2b
from itertools import combinations, product
from sqlite3 import Connection
from typing import Self

import regex

from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import caseless, key_of
from nplm_keyboard.text.language import (
    Language,
    all_clitics,
    for_all_languages,
    installed_languages,
)
from nplm_keyboard.text.marks import APOSTROPHES
from nplm_keyboard.text.scrubbing import FORGOTTEN, Blanker, stand_in_for
from nplm_keyboard.text.segmenting import MAX_UNSPACED_WORD, UNSPACED, is_unspaced, segment
from nplm_keyboard.text.sentences import sentence_spans

MAX_PARTS = 24
# What is known of a word is stored as the hash of the word behind one of these.
_VARIANT = "~"  # of a forgotten word, such as its plural
_COINED = "*"  # no lexicon holds it, so it is part of no other word
_SPARED = "!"  # a real word that only looks like a forgotten one with a clitic: o'clock
_ONLY = "={}="  # a possessive whose stem stays; a hash leaves out a final 's
_PARTS = "#"  # behind this, a number: some forgotten compound has so many parts
_LONGEST_ELISION = 2  # of one that no language lists: O'Velmora
_SHORTEST_COINED, _SHORTEST_ROOT = 4, 3
_LONGEST_DECLINED = 2  # parts of a name; a third would make over 10,000 forms

_LETTERS = rf"[[\p{{L}}\p{{M}}\d]--[{UNSPACED}]]+"
_PART = regex.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*|[{UNSPACED}]+", regex.V1)
_JOINT = regex.compile(r"^|$|(?<=\p{Ll})\p{Lu}|(?<=\p{Lu})\p{Lu}(?=\p{Ll})|(?<=\d)\D|(?<=\D)\d")


def parts_of(word: str) -> list[str]:
    """The keys of what stands between its spaces, hyphens and other marks."""
    return _PART.findall(key_of(word))


@for_all_languages
def _contractions(languages: Iterable[Language]) -> frozenset[str]:
    return frozenset(one for language in languages for one in language.contractions)


def stems_of(key: str) -> list[str]:
    """The word itself, and what is left as each of its clitics is taken off."""
    stem, mark, ending = key.rpartition("'")
    if stem and mark + ending in all_clitics():
        return [key, *stems_of(stem)]
    front, mark, rest = key.partition("'")
    return [key, *stems_of(rest)] if rest and front + mark in all_clitics() else [key]


def _inflections(key: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each root that it may have as a name, in any language, with its endings."""
    for language in installed_languages().values():
        yield key, language.plurals
    yield from _declensions(key)


def _declensions(key: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for language in installed_languages().values():
        if language.declensions and language.writes(key[-1:]):
            for endings in language.declensions:
                roots = (key.removesuffix(one) for one in endings if key.endswith(one))
                yield from ((root, endings) for root in roots if len(root) >= _SHORTEST_ROOT)


def _cases_of(parts: list[str]) -> Iterator[str]:
    """Of a full name, in which each part changes its ending."""
    forms = (
        {part, *(root + one for root, endings in _declensions(part) for one in endings)}
        for part in parts
    )
    return map(" ".join, product(*forms))


def roots_of(word: str) -> list[str]:
    """Each form of the word holds one of these."""
    stems = (stems_of(part)[-1] for part in parts_of(word))
    return [min([stem, *(root for root, _ in _inflections(stem))], key=len) for stem in stems]


def _joints(part: str) -> set[int]:
    """Its ends, and where capitals or digits part the words that are run together in it."""
    return {joint.start() for joint in _JOINT.finditer(part)}


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    kept, end = [], 0
    for start, stop in sorted(spans):
        if start >= end:
            kept.append(text[end:start])
        end = max(end, stop)
    return FORGOTTEN.join([*kept, text[end:]])


def _is_count(entry: str) -> bool:
    return entry.isdigit() and len(entry) <= 2


def _hash(key: str, salt: bytes) -> bytes:
    stem = key.removesuffix("'s").encode(errors="replace")
    return blake2b(stem, salt=salt, digest_size=16).digest()


class Forgotten:
    """A profile has one salt, and one more for each other profile imported into it.

    Chinese has no spaces to find a word by, so the lengths of such words are stored too, each as
    the hash of its digits, and every stretch of those lengths is tried. Compounds are found alike.
    """

    def __init__(self, rows: Iterable[tuple[bytes, bytes]] = ()) -> None:
        self._rows = set(rows)
        self._salts = sorted({salt for salt, _ in self._rows})
        self._lengths = [n for n in range(1, MAX_UNSPACED_WORD + 1) if self._has(str(n))]
        self._compounds = [n for n in range(MAX_PARTS, 1, -1) if self._has(f"{_PARTS}{n}")]
        self._verdicts = text_cache(20_000, self._holds)

    @classmethod
    def load(cls, connection: Connection) -> Self:
        return cls(connection.execute("SELECT salt, hash FROM forgotten"))

    def __bool__(self) -> bool:
        return bool(self._rows)

    def _has(self, key: str) -> bool:
        forms = {key, caseless(key)}  # version 1 stored the hash of the first
        return any((s, _hash(form, s)) in self._rows for s in self._salts for form in forms)

    def holds(self, key: str) -> bool:
        """Whether this is a form of a forgotten word, or a Chinese word with one inside it."""
        return bool(self._rows) and self._verdicts(key)

    def _holds(self, key: str) -> bool:
        stems = stems_of(key)
        front, _, rest = stems[-1].partition("'")
        if rest and len(front) <= _LONGEST_ELISION and not self._has(_SPARED + stems[-1]):
            stems.append(rest)
        is_unlisted_ending = rest and " " not in rest and f"'{rest}" not in _contractions()
        if is_unlisted_ending and self._has(_COINED + front):
            return True
        if key.endswith("'s") and any(self._has(_ONLY.format(s)) for s in stems):
            return True
        found = (self._has(s) or self._has(_VARIANT + s) for s in stems if not _is_count(s))
        return any(found) or (is_unspaced(key) and bool(self._stretches(key)))

    def covers(self, word: str) -> bool:
        """A capital may set a name off, as in VelmoraTech. A real word is spared, for iPhone."""
        if not self._rows:
            return False
        if self.holds(key_of(word)):
            return True
        if word[1:].islower() or len(word) > 2 * MAX_WORD:
            return False
        return any(
            self._has(_COINED + key_of(part[start:stop]))
            for part in regex.split(f"[{APOSTROPHES}]", word)
            for start, stop in combinations(sorted(_joints(part)), 2)
        )

    def spans_in(self, run: str) -> list[range]:
        spans = self._stretches(run)
        # One character is part of too many other words, so it goes only where it stands alone.
        if 1 in self._lengths and any(self._has(key_of(one)) for one in run):
            start = 0
            for word in segment(run):
                if len(word) == 1 and self._has(key_of(word)):
                    spans.append(range(start, start + 1))
                start += len(word)
        return spans

    def _stretches(self, run: str) -> list[range]:
        return [
            range(start, start + length)
            for length in self._lengths
            if length > 1
            for start in range(len(run) - length + 1)
            if self._has(key_of(run[start : start + length]))
        ]

    def blanker(self) -> Callable[[str], str]:
        """For one sentence at a time, so that no compound reaches into the next."""
        words = Blanker(self)
        return lambda text: words.without_forgotten(self._blank_compounds(text)) if self else text

    def blank_split_names(self, line: str) -> str:
        """Ft. Smith would be cut into two sentences, neither of which holds it."""
        spans = [
            (start, stop)
            for start, stop in self._compounds_in(line)
            if line[start].isupper() and len(list(sentence_spans(line[start:stop]))) > 1
        ]
        return _blanked(line, spans)

    def _blank_compounds(self, text: str) -> str:
        return _blanked(text, self._compounds_in(text))

    def _compounds_in(self, text: str) -> Iterator[tuple[int, int]]:
        parts = list(_PART.finditer(text)) if self._compounds else []
        keys = [key_of(part[0]) for part in parts]
        for length in self._compounds:
            for place, (first, last) in enumerate(zip(parts, parts[length - 1 :], strict=False)):
                middle = keys[place + 1 : place + length - 1]
                for head, tail in product(self._sizes(first[0]), self._sizes(last[0])):
                    words = key_of(first[0][-head:]), *middle, key_of(last[0][:tail])
                    if self._holds(" ".join(words)):
                        yield first.end() - head, last.start() + tail

    def _sizes(self, part: str) -> list[int]:
        """How much of it may open or close a compound. In Chinese the sentence runs on."""
        return [len(part), *(n for n in self._lengths if n < len(part) and is_unspaced(part))]

    def is_in(self, text: str) -> bool:
        """Inside an ordinary word it counts only where a capital sets it off."""
        return bool(self._rows) and self.blank_entry(text) != NOTHING.blank_entry(text)

    def blank_entry(self, text: str) -> tuple[str, str]:
        """What is left of it, and of its addresses and codes."""
        codes = " ".join(filter(stand_in_for, text.split()))
        return self.blank_name(text, anywhere=False), self.blank_name(codes)

    def blank_name(self, name: str, *, anywhere: bool = True) -> str:
        """In a file's name or an address, words are also run together."""
        if not self._rows:
            return name
        name = self._blank_compounds(name)
        name = _PART.sub(lambda part: self._blank_part(part[0], anywhere), name)
        return Blanker(self).without_forgotten(name)

    def _blank_part(self, part: str, anywhere: bool) -> str:
        if is_unspaced(part):  # `Blanker` finds the word itself in it
            return part
        joints = _joints(part)
        longest_first = sorted(combinations(range(len(part) + 1), 2), key=lambda s: s[0] - s[1])
        for start, stop in longest_first if len(part) <= 2 * MAX_WORD else ():
            key = key_of(part[start:stop])
            is_set_off = {start, stop} <= joints
            if self._holds(key) if is_set_off else anywhere and self._has(_COINED + key):
                sides = part[:start], part[stop:]
                return FORGOTTEN.join(self._blank_part(side, anywhere) for side in sides)
        return part

    def add(self, connection: Connection, words: Iterable[str], lexicon: Collection[str]) -> None:
        """`lexicon` has the keys of real words, which go only if they are named themselves."""
        salt = self._salts[0] if self._salts else secrets.token_bytes(16)
        elisions = [key for key in lexicon if "'" in key and key.index("'") <= _LONGEST_ELISION]
        entries = [entry for word in words for entry in _entries(word, lexicon)]
        entries += [_SPARED + key for key in elisions if key.partition("'")[2] in entries]
        rows = [(salt, _hash(caseless(entry), salt)) for entry in entries]
        connection.executemany("REPLACE INTO forgotten VALUES (?, ?)", rows)

    def remove(self, connection: Connection, word: str) -> None:
        key = " ".join(parts_of(word))
        # Counts of parts and of characters may be another word's too.
        entries = [e for e in _entries(word, ()) if not _is_count(e.lstrip(_PARTS))]
        entries = [*(entries if self._has(key) else ()), _VARIANT + key, _ONLY.format(key)]
        entries += [caseless(entry) for entry in entries]
        rows = [(salt, _hash(entry, salt)) for salt in self._salts for entry in entries]
        connection.executemany("DELETE FROM forgotten WHERE salt = ? AND hash = ?", rows)


NOTHING = Forgotten()


def _entries(word: str, lexicon: Collection[str]) -> Iterator[str]:
    parts = parts_of(word)
    key = " ".join(parts).removesuffix("'s")
    if parts == [f"{key}'s"] and key in lexicon:
        yield _ONLY.format(parts[0])
        return
    yield key
    if len(parts) > 1:
        yield f"{_PARTS}{len(parts)}"
        yield from (str(len(part)) for part in (parts[0], parts[-1]) if is_unspaced(part))
        if len(parts) <= _LONGEST_DECLINED:
            yield from (_VARIANT + form for form in _cases_of(parts) if form != key)
        for part in parts:
            is_coined = len(part) >= _SHORTEST_COINED and stems_of(part)[-1] not in lexicon
            if is_coined and not part.isdigit():
                yield from _entries(part, lexicon)
    elif is_unspaced(key):
        yield str(len(key))
    else:
        # In capitals, ß is written SS.
        if word.isupper() and "ss" in key:
            yield key.replace("ss", "ß")
        forms = (root + ending for root, endings in _inflections(key) for ending in endings)
        variants = {*forms, key.casefold()} - {key}
        yield from (_VARIANT + variant for variant in variants if variant not in lexicon)
        if len(key) >= _SHORTEST_COINED and key not in lexicon:
            yield _COINED + key
