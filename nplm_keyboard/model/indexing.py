"""Building a segment of the writer's memory from their sentences."""

from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.memory import (
    CODE_BITS,
    CODE_SHIFTS,
    COUNT_COLUMNS,
    DOCUMENTS,
    HOLDERS,
    KINDS,
    LAST_SENTENCE,
    LONGEST_MATCH,
    ROW_BIT,
    SENTENCE_BIT,
    SHAPES,
    SLOTS,
    USES,
    Segment,
    Sentence,
    code_part,
    hash_keys,
    match_lengths,
)
from nplm_keyboard.model.word_table import Arrays, table_arrays
from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import Shape, shape_of, tidy
from nplm_keyboard.text.context import context_tokens
from nplm_keyboard.text.tokeniser import (
    LINE,
    START,
    UNKNOWN,
    Kind,
    chunks,
)

_TOKENS_AT_ONCE = 1 << 18  # which bounds the working memory of indexing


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
    """Of the contexts of these places. `form_parts` has each form's `code_part`."""
    codes = np.zeros(len(places), np.uint64)
    for age, (bits, shift) in enumerate(zip(CODE_BITS, CODE_SHIFTS, strict=True), 1):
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
        repeated[later], again[later] = match_lengths(codes[earlier], codes[later]), True
    return repeated, again


def _holders(
    rows: NDArray[np.int32], documents: NDArray[np.intc], words: int
) -> NDArray[np.uint16]:
    """As a Segment has them, given each pair of a word and a document once."""
    numbers, sizes = np.unique_counts(documents)
    pairs = rows.astype(np.int64)
    pairs <<= 32
    pairs += documents
    pairs.sort()
    # A word's latest documents are the last of its pairs.
    bounds = pairs.searchsorted(np.arange(words + 2) << 32)
    places = bounds[1:, None] - np.arange(1, HOLDERS + 1)
    is_held = (places >= bounds[:-1, None]).ravel()
    latest = pairs[places.ravel()[is_held]].astype(np.intc)
    holders = np.zeros((2, len(is_held)), np.uint16)
    holders[0, is_held] = 1 + latest % (SLOTS - 1)
    holders[1, is_held] = np.minimum(sizes, np.iinfo(np.uint16).max)[numbers.searchsorted(latest)]
    return holders


def build_segment(sentences: Iterable[Sentence]) -> Segment:
    """Give each document's sentences together, in their order."""
    forms = _Forms()
    stream, sentence_ids, documents = _read(sentences, forms)
    keys = sorted({key for key, _, _ in forms.numbers})
    row_of = {key: row for row, key in enumerate(keys)}
    form_rows = np.array([row_of[key] for key, _, _ in forms.numbers], np.int32)
    form_shapes = np.array([shape_of(text) for _, text, _ in forms.numbers], np.uint8)
    form_parts = np.array([code_part(key) for key in keys], np.uint64)[form_rows]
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
    holders = _holders(rows[~again], documents[~again], len(keys))

    counts = np.zeros((len(keys) + 1, COUNT_COLUMNS), np.int32)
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
    entries <<= ROW_BIT - SENTENCE_BIT
    entries += sentence_ids
    entries <<= SENTENCE_BIT
    entries += (shapes * KINDS[1] + repeated) * KINDS[2]
    hashes = hash_keys(keys)
    by_hash = hashes.argsort().astype(np.int32)
    arrays: Arrays = {
        "by_hash": by_hash,
        "hashes": hashes[by_hash],
        "codes": codes,
        "entries": entries,
        "counts": counts.ravel(),
        "holders": holders.ravel(),
        "totals": np.array(totals, np.int64),
    }
    return Segment(table_arrays(keys, spellings) | arrays)
