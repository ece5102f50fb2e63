"""An index of the writer's own text: their words, and what they wrote after each context.

Every token is filed under a code of the seven tokens before it, latest first. The places that match
a context best therefore lie side by side, and one binary search finds them in a text of any size.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.word_table import Arrays, WordTable
from nplm_keyboard.system.arrays import Ids, top
from nplm_keyboard.text.casing import Shape, Usage, shape_of
from nplm_keyboard.text.tokeniser import (
    NUMBER,
    ONE,
    ORDINAL,
    START,
    SYMBOLS,
    YEAR,
)

Hashes = NDArray[np.uint64]
_Fact = TypeVar("_Fact")
CODE_BITS = (20, 13, 9, 7, 5, 5, 5)  # of the code, for each token of context
LONGEST_MATCH = len(CODE_BITS)
CODE_SHIFTS = [64 - sum(CODE_BITS[: age + 1]) for age in range(LONGEST_MATCH)]
_LAST_CODE = (1 << 64) - 1
# Two codes whose difference is below the nth of these, from the end, share n tokens.
_SHARED = np.array([1 << shift for shift in reversed(CODE_SHIFTS)], np.uint64)
# Stored text has one stand-in for all of these.
_AS_STORED = dict.fromkeys((ONE, YEAR, ORDINAL), NUMBER)
#: The columns of a word's counts. Each Shape's leaves out the capitals that open sentences.
USES, DOCUMENTS, LAST_SENTENCE, SHAPES = 0, 1, 2, slice(3, 3 + len(Shape))
COUNT_COLUMNS = SHAPES.stop
#: Each word lists so many of the latest documents that hold it, by their slots. Slot 0 is for none.
#: Documents that lie far apart may share a slot, which keeps a table of all slots small.
HOLDERS, SLOTS = 8, 2048
#: A match's kind is its place in an array of this shape. The axes are its Shape; the length up to
#: which another place in the same document says the same; and its own length, in tokens.
KINDS = len(Shape), LONGEST_MATCH + 1, LONGEST_MATCH + 1
# A token's entry is one number, so that entries are quick to read and to sort. From the lowest bit
# up, it holds its kind but for the length, its sentence and its word's row.
SENTENCE_BIT, ROW_BIT = 8, 39


class Sentence(NamedTuple):
    id: int  # larger for later ones
    document: int
    opens_line: bool
    text: str
    #: The document's text just before it, where that is not the sentence given before this one.
    before: str | None = None


class OwnWord(NamedTuple):
    key: str
    uses: int
    usage: Usage


class Matches(NamedTuple):
    """Places in the writer's text whose context ends as the present one does."""

    rows: Ids  # of the token that came next, from its segment's `first_rows` on; in rising order
    kinds: Ids
    sentences: Ids


class Stored(NamedTuple):
    """Some words in all the segments."""

    own_rows: list[NDArray[np.int32]]  # in each
    #: (segments, words), as in Matches. A lacking word falls on the previous segment's spare row.
    rows: Ids
    counts: NDArray[np.int32]  # (words, counts)


def hash_keys(keys: Iterable[str]) -> Hashes:
    """Words are looked up by these, which is several times quicker than by their letters."""
    digests = [blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in keys]
    return np.frombuffer(b"".join(digests), np.uint64)


def code_part(key: str) -> int:
    return crc32(_AS_STORED.get(key, key).encode(errors="replace"))


def context_code(keys: Sequence[str]) -> int:
    """`keys` are a document's last tokens, from its START if it has few."""
    code = 0
    for key, bits in zip([*reversed(keys), *[START] * LONGEST_MATCH], CODE_BITS, strict=False):
        code = code << bits | code_part(key) % (1 << bits)
    return code


def match_lengths(
    codes: NDArray[np.uint64], others: NDArray[np.uint64] | np.uint64
) -> NDArray[np.intp]:
    return LONGEST_MATCH - _SHARED.searchsorted(codes ^ others, "right")


class Segment:
    """The index of some sentences. Its arrays are only read, so they may be mapped from a file."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays = {name: np.asarray(values) for name, values in arrays.items()}
        self.words = WordTable(arrays)
        #: (words + 1, counts). The last row, of zeros, is that of any word that it lacks.
        self.counts: NDArray[np.int32] = arrays["counts"].reshape(-1, COUNT_COLUMNS)
        #: (2, words + 1, HOLDERS): the documents' slots, and their sizes in distinct tokens.
        self.holders = arrays["holders"].reshape(2, -1, HOLDERS)
        self.tokens, self.documents, self.last_sentence = arrays["totals"].tolist()
        self._codes, self._entries = arrays["codes"], arrays["entries"]
        self._by_hash, self._hashes = arrays["by_hash"], arrays["hashes"]
        self._facts: dict[Hashable, Any] = {}

    def once(self, work_out: Callable[..., _Fact], *arguments: Hashable) -> _Fact:
        """`work_out(self, *arguments)`. A cache elsewhere would keep forgotten words alive."""
        if (key := (work_out, arguments)) not in self._facts:
            self._facts[key] = work_out(self, *arguments)
        fact: _Fact = self._facts[key]
        return fact

    def rows(self, hashes: Hashes) -> NDArray[np.int32]:
        """Of these words; -1 for one that it lacks."""
        places = self._hashes.searchsorted(hashes)
        rows = self._by_hash.take(places, mode="clip")
        rows[self._hashes.take(places, mode="clip") != hashes] = -1
        return rows

    def commonest(self, count: int) -> list[tuple[str, int]]:
        """Those words' keys and uses."""
        rows = top(self.counts[:-1, USES], count)
        pairs = zip(self.words.keys(rows), self.counts[rows, USES].tolist(), strict=True)
        return [pair for pair in pairs if pair[0] not in SYMBOLS]

    def near(self, bounds: NDArray[np.uint64], most: int) -> tuple[NDArray[np.uint64], Ids]:
        """Codes and entries of up to `most` places round the middle bound, within the others."""
        first, middle, stop = self._codes.searchsorted(bounds).tolist()
        start = max(first, min(middle - most // 2, stop - most))
        places = slice(start, min(stop, start + most))
        return self._codes[places], self._entries[places]


class Memory:
    """All that the writer has written, in every language."""

    def __init__(self, segments: Sequence[Segment] = ()) -> None:
        self.segments = tuple(segment for segment in segments if segment.tokens > 0)
        self.tokens = sum(segment.tokens for segment in self.segments)
        self.documents = sum(segment.documents for segment in self.segments)
        self.last_sentence = max((segment.last_sentence for segment in self.segments), default=0)
        #: Where each segment's rows begin, when those of all are numbered in one run.
        self.first_rows = [0, *accumulate(len(one.counts) for one in self.segments)][:-1]
        self._offsets = np.array(self.first_rows, np.intp)[:, None]

    def matches(self, code: int, most: int) -> Matches:
        """Of each segment, the `most` best places that share at least the last token."""
        unshared = (1 << CODE_SHIFTS[0]) - 1
        stops = (min(stop + 1, _LAST_CODE) for stop in (code, code | unshared))
        bounds = np.array([code & ~unshared, *stops], np.uint64)
        codes, parts = zip(*[segment.near(bounds, most) for segment in self.segments], strict=True)
        pairs = zip(parts, self.first_rows, strict=True)
        entries = np.concatenate([part + (row << ROW_BIT) if row else part for part, row in pairs])
        entries += match_lengths(np.concatenate(codes), np.uint64(code))
        entries.sort()
        kinds, sentences = entries & (1 << SENTENCE_BIT) - 1, entries & (1 << ROW_BIT) - 1
        return Matches(entries >> ROW_BIT, kinds, sentences >> SENTENCE_BIT)

    def look_up(self, hashes: Hashes) -> Stored:
        """There must be a segment."""
        rows = [segment.rows(hashes) for segment in self.segments]
        counts = self.segments[0].counts.take(rows[0], 0)
        for segment, own in zip(self.segments[1:], rows[1:], strict=True):
            more = segment.counts.take(own, 0)
            latest = np.maximum(counts[:, LAST_SENTENCE], more[:, LAST_SENTENCE])
            counts += more
            counts[:, LAST_SENTENCE] = latest
        return Stored(rows, np.array(rows, np.intp) + self._offsets, counts)

    def holders(self, words: Stored) -> NDArray[np.uint16]:
        """(2, words, HOLDERS for each segment)"""
        pairs = zip(self.segments, words.own_rows, strict=True)
        return np.concatenate([segment.holders.take(rows, 1) for segment, rows in pairs], 2)

    def word(self, key: str) -> OwnWord:
        uses, usage, wanted = 0, Usage(), hash_keys([key])
        for segment in self.segments:
            if (row := segment.rows(wanted).item()) >= 0:
                counts = segment.counts[row].tolist()
                spelling = segment.words.spelling(row)
                chosen = counts[SHAPES][shape_of(spelling)]
                usage.add(spelling, True, chosen)
                usage.add(spelling, False, counts[USES] - chosen)
                uses += counts[USES]
        return OwnWord(key, uses, usage)

    def uses(self) -> Counter[str]:
        """Of every word, by key."""
        uses: Counter[str] = Counter()
        for segment in self.segments:
            rows = segment.counts[:, USES].nonzero()[0]
            counts = segment.counts[rows, USES].tolist()
            uses.update(dict(zip(segment.words.keys(rows), counts, strict=True)))
        for symbol in (*SYMBOLS, ""):
            del uses[symbol]
        return uses

    def words(self) -> Iterator[OwnWord]:
        return map(self.word, self.uses())
