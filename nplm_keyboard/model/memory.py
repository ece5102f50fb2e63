"""An index of the writer's own text: their words, and what they wrote after each context.

Every token is filed under a code of the seven tokens before it, latest first. The places that match
a context best therefore lie side by side, and one binary search finds them in a text of any size.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.word_table import Arrays, WordTable, table_arrays
from nplm_keyboard.system.arrays import Ids, top
from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import Shape, Usage, shape_of, tidy
from nplm_keyboard.text.context import context_tokens
from nplm_keyboard.text.tokeniser import (
    LINE,
    NUMBER,
    ONE,
    ORDINAL,
    START,
    SYMBOLS,
    UNKNOWN,
    YEAR,
    Kind,
    chunks,
)

Hashes = NDArray[np.uint64]
_Fact = TypeVar("_Fact")
_BITS = (20, 13, 9, 7, 5, 5, 5)  # of the code, for each token of context
LONGEST_MATCH = len(_BITS)
_SHIFTS = [64 - sum(_BITS[: age + 1]) for age in range(LONGEST_MATCH)]
_LAST_CODE = (1 << 64) - 1
# Two codes whose difference is below the nth of these, from the end, share n tokens.
_SHARED = np.array([1 << shift for shift in reversed(_SHIFTS)], np.uint64)
# Stored text has one stand-in for all of these.
_AS_STORED = dict.fromkeys((ONE, YEAR, ORDINAL), NUMBER)
#: The columns of a word's counts. Each Shape's leaves out the capitals that open sentences.
USES, DOCUMENTS, LAST_SENTENCE, SHAPES = 0, 1, 2, slice(3, 3 + len(Shape))
_COUNTS = SHAPES.stop
#: A match's kind is its place in an array of this shape. The axes are its Shape; the length up to
#: which another place in the same document says the same; and its own length, in tokens.
KINDS = len(Shape), LONGEST_MATCH + 1, LONGEST_MATCH + 1
# A token's entry is one number, so that entries are quick to read and to sort. From the lowest bit
# up, it holds its kind but for the length, its sentence and its word's row.
_SENTENCE_BIT, _ROW_BIT = 8, 39
_TOKENS_AT_ONCE = 1 << 18  # which bounds the working memory of indexing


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


def hash_keys(keys: Iterable[str]) -> Hashes:
    """Words are looked up by these, which is several times quicker than by their letters."""
    digests = [blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in keys]
    return np.frombuffer(b"".join(digests), np.uint64)


def _code_part(key: str) -> int:
    return crc32(_AS_STORED.get(key, key).encode(errors="replace"))


def context_code(keys: Sequence[str]) -> int:
    """`keys` are a document's last tokens, from its START if it has few."""
    latest = [*reversed(keys), *[START] * LONGEST_MATCH]
    parts = zip(latest, _BITS, _SHIFTS, strict=False)
    return sum(_code_part(key) % (1 << bits) << shift for key, bits, shift in parts)


def _match_lengths(
    codes: NDArray[np.uint64], others: NDArray[np.uint64] | np.uint64
) -> NDArray[np.intp]:
    return LONGEST_MATCH - _SHARED.searchsorted(codes ^ others, "right")


class Segment:
    """The index of some sentences. Its arrays are only read, so they may be mapped from a file."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays = {name: np.asarray(values) for name, values in arrays.items()}
        self.words = WordTable(arrays)
        #: (words + 1, counts). The last row, of zeros, is that of any word that it lacks.
        self.counts: NDArray[np.int32] = arrays["counts"].reshape(-1, _COUNTS)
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

    def matches(self, code: int, most: int) -> Matches:
        """Of each segment, the `most` best places that share at least the last token."""
        unshared = (1 << _SHIFTS[0]) - 1
        stops = (min(stop + 1, _LAST_CODE) for stop in (code, code | unshared))
        bounds = np.array([code & ~unshared, *stops], np.uint64)
        codes, parts = zip(*[segment.near(bounds, most) for segment in self.segments], strict=True)
        pairs = zip(parts, self.first_rows, strict=True)
        entries = np.concatenate([part + (row << _ROW_BIT) if row else part for part, row in pairs])
        entries += _match_lengths(np.concatenate(codes), np.uint64(code))
        entries.sort()
        kinds, sentences = entries & (1 << _SENTENCE_BIT) - 1, entries & (1 << _ROW_BIT) - 1
        return Matches(entries >> _ROW_BIT, kinds, sentences >> _SENTENCE_BIT)

    def count(self, hashes: Hashes, column: int = USES) -> NDArray[np.int32]:
        total = np.zeros(len(hashes), np.int32)
        for segment in self.segments:
            total += segment.counts[segment.rows(hashes), column]
        return total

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


class _Forms(dict[str, bytes]):
    """Chunk -> the numbers of its tokens, where each way of writing a word has its own."""

    def __init__(self) -> None:
        self.numbers = {
            (START, "", False): 0,
            (LINE, "", False): 1,
        }  # and whether a sentence goes on

    def __missing__(self, chunk: str) -> bytes:
        forms: Iterable[tuple[str, str, bool]] = (
            (UNKNOWN, "", True)
            if len(token.key) > MAX_WORD
            else (token.key, tidy(token.text) if token.kind is Kind.WORD else "", goes_on)
            for token, goes_on in context_tokens(chunk)
        )
        numbers = [self.numbers.setdefault(form, len(self.numbers)) for form in forms]
        self[chunk] = packed = array("i", numbers).tobytes()
        return packed

    def read(self, text: str) -> bytes:
        return b"".join(map(self.__getitem__, chunks(text)))


def _read(sentences: Iterable[Sentence], forms: _Forms) -> tuple[NDArray[np.intc], ...]:
    """The form, sentence and document of each token. Mere context has the sentence -1."""
    stream, spans, document = bytearray(), array("i"), None
    start, line_end = bytes(4 * LONGEST_MATCH), array("i", [1]).tobytes()
    for sentence in sentences:
        opens_document = sentence.document != document and not sentence.before
        if sentence.document != document or sentence.before is not None:
            context = start + forms.read(sentence.before or "")
            stream += context
            spans.extend((len(context) // 4, -1, sentence.document))
        tokens = line_end * (sentence.opens_line and not opens_document) + forms.read(sentence.text)
        stream += tokens
        spans.extend((len(tokens) // 4, sentence.id, sentence.document))
        document = sentence.document
    lengths, *labels = np.frombuffer(spans, np.intc).reshape(-1, 3).T
    return np.frombuffer(stream, np.intc), *(label.repeat(lengths) for label in labels)


def _codes(
    stream: NDArray[np.intc], places: NDArray[np.int32], form_parts: NDArray[np.uint64]
) -> NDArray[np.uint64]:
    """Of the contexts of these places. `form_parts` has each form's `_code_part`."""
    codes = np.zeros(len(places), np.uint64)
    for age, (bits, shift) in enumerate(zip(_BITS, _SHIFTS, strict=True), 1):
        parts = form_parts % (1 << bits) << shift
        for start in range(0, len(places), _TOKENS_AT_ONCE):
            some = slice(start, start + _TOKENS_AT_ONCE)
            codes[some] |= parts.take(stream.take(places[some] - age))
    return codes


def _repeats(
    codes: NDArray[np.uint64], rows: NDArray[np.int32], documents: NDArray[np.intc]
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The second axis of KINDS for each token, and whether it is a further use in its document."""
    # Each word's uses in each document, side by side and still in the order of their codes.
    order = (documents.astype(np.int64) << 32 | rows).argsort(kind="stable")
    repeated, again = np.zeros(len(codes), np.uint8), np.zeros(len(codes), bool)
    for start in range(0, len(order), _TOKENS_AT_ONCE):
        some = order[start : start + _TOKENS_AT_ONCE + 1]
        same = (np.diff(rows[some]) == 0) & (np.diff(documents[some]) == 0)
        earlier, later = some[:-1][same], some[1:][same]
        repeated[later], again[later] = _match_lengths(codes[earlier], codes[later]), True
    return repeated, again


def build_segment(sentences: Iterable[Sentence]) -> Segment:
    """Give each document's sentences together, in their order."""
    forms = _Forms()
    stream, sentence_ids, documents = _read(sentences, forms)
    keys = sorted({key for key, _, _ in forms.numbers})
    row_of = {key: row for row, key in enumerate(keys)}
    form_rows = np.array([row_of[key] for key, _, _ in forms.numbers], np.int32)
    form_shapes = np.array([shape_of(text) for _, text, _ in forms.numbers], np.uint8)
    form_parts = np.array([_code_part(key) for key in keys], np.uint64)[form_rows]
    goes_on = np.array([flag for _, _, flag in forms.numbers])

    places = (sentence_ids >= 0).nonzero()[0].astype(np.int32)
    document_count = len(np.unique_counts(documents).values)  # plain `unique` loads numpy.ma
    codes = _codes(stream, places, form_parts)
    places = places[codes.argsort(kind="stable")]
    codes.sort()
    sentence_ids, documents = sentence_ids[places], documents[places]
    written, mid_sentence = stream[places], goes_on[stream[places - 1]]
    del stream, places
    rows, shapes = form_rows[written], form_shapes[written]
    repeated, again = _repeats(codes, rows, documents)

    counts = np.zeros((len(keys) + 1, _COUNTS), np.int32)
    counts[:, USES] = np.bincount(rows, minlength=len(counts))
    counts[:, DOCUMENTS] = counts[:, USES] - np.bincount(rows[again], minlength=len(counts))
    np.maximum.at(counts[:, LAST_SENTENCE], rows, sentence_ids)
    chosen = mid_sentence | (shapes == Shape.LOWER)
    cells = rows[chosen] * len(Shape) + shapes[chosen]
    counts[:, SHAPES] = np.bincount(cells, minlength=len(counts) * len(Shape)).reshape(
        -1, len(Shape)
    )

    # A spelling that the writer chose outvotes any number that a sentence's start forced.
    votes = np.bincount(written, minlength=len(form_rows))
    votes += len(codes) * np.bincount(written[mid_sentence], minlength=len(form_rows))
    texts, spellings = [text for _, text, _ in forms.numbers], [""] * len(keys)
    for form in votes.argsort(kind="stable").tolist():
        spellings[form_rows[form]] = texts[form]
    totals = [len(codes), document_count, sentence_ids.max(initial=0)]
    entries = rows.astype(np.int64)
    entries <<= _ROW_BIT - _SENTENCE_BIT
    entries += sentence_ids
    entries <<= _SENTENCE_BIT
    entries += (shapes * KINDS[1] + repeated) * KINDS[2]
    hashes = hash_keys(keys)
    arrays: Arrays = {
        "by_hash": hashes.argsort().astype(np.int32),
        "hashes": np.sort(hashes),
        "codes": codes,
        "entries": entries,
        "counts": counts.ravel(),
        "totals": np.array(totals, np.int64),
    }
    return Segment(table_arrays(keys, spellings) | arrays)
