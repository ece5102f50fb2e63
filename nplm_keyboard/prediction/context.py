"""The settled text before the caret, as arrays of token ids."""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model_format import Ids
from nplm_keyboard.text.casing import Shape
from nplm_keyboard.text.chinese import is_han
from nplm_keyboard.text.scrubbing import stand_in_for
from nplm_keyboard.text.sentences import TITLES
from nplm_keyboard.text.tokeniser import SENTENCE_BREAKS, SYMBOLS, Kind, chunk_tokens, chunks
from nplm_keyboard.text.vocabulary import FIRST_WORD_ID, LINE_ID, START_ID, UNKNOWN_ID, Vocabulary

# Indexed by id, with one more place that stands for every word.
_BREAKS_SENTENCE = np.array([*(symbol in SENTENCE_BREAKS for symbol in SYMBOLS), False])
_FULL_STOP_ID = SYMBOLS.index(".")
_TOKEN = struct.Struct("iii")  # id, shape, spelling
_CUTS = (". ", "t ", "a ")
_STRETCH = 400  # the most characters between cuts, on average
_REMEMBERED_STRETCHES = 3000


@dataclass(frozen=True)
class Context:
    """Tokens from START on. A stranger is a word outside the vocabulary."""

    ids: Ids  # each stranger has an id of its own, past the vocabulary's
    known_ids: Ids  # strangers are UNKNOWN_ID
    shapes: Ids
    mid_sentence: NDArray[np.bool_]  # where a capital is a choice; the last is the caret's place
    spelling_numbers: Ids
    _spellings: list[str]

    @property
    def ends_mid_sentence(self) -> bool:
        return bool(self.mid_sentence[-1])

    @property
    def is_blank(self) -> bool:
        return len(self.ids) <= 2 and self.ids[-1] in (START_ID, LINE_ID)

    def spelling_at(self, place: int) -> str:
        return self._spellings[int(self.spelling_numbers[place])]


class ContextReader(dict[str, bytes]):
    """Remembers each chunk's tokens, so that reading a long text again is mostly look-ups."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.stranger_ids: dict[str, int] = {}
        self.spellings = [""]
        self._stretches: dict[str, bytes] = {}
        self._is_title = np.zeros(len(vocabulary), bool)
        self._is_title[[vocabulary.id_of(t.lower()) for t in TITLES if t.lower() in vocabulary]] = 1

    def forget_chunks(self) -> None:
        """Free their memory. Strangers keep their ids, and earlier contexts stay valid."""
        self.clear()
        self._stretches.clear()
        self.spellings = [""]

    def __missing__(self, chunk: str) -> bytes:
        if is_han(chunk) and not self._vocabulary.has_han:
            # To this model it is one unknown name, and needs no cutting into words.
            return _TOKEN.pack(UNKNOWN_ID, Shape.LOWER, 0)
        packed = bytearray()
        tokens = chunk_tokens(chunk)
        ids = [self._vocabulary.id_of(token.key) for token in tokens]
        is_secret = UNKNOWN_ID in ids and stand_in_for(chunk) is not None
        for token, index in zip(tokens, ids, strict=True):
            # A piece of what may be a password is never offered, even from the open document.
            is_foreign = is_han(token.key) and not self._vocabulary.has_han
            if index == UNKNOWN_ID and not is_secret and not is_foreign:
                fresh = len(self._vocabulary) + len(self.stranger_ids)
                index = self.stranger_ids.setdefault(token.key, fresh)
            packed += _TOKEN.pack(index, token.shape, len(self.spellings))
            self.spellings.append(token.text if token.kind is Kind.WORD else "")
        self[chunk] = result = bytes(packed)
        return result

    def _pack(self, text: str) -> bytes:
        return b"".join(map(self.__getitem__, chunks(text)))

    def read(self, text: str) -> Context:
        return self._context(self._pack(text))

    def read_again(self, text: str) -> Context:
        """As `read`, for a text that differs from a recent one mostly at its two ends.

        It is cut at some of its spaces, and the stretches between them are remembered.
        """
        cut = next((one for one in _CUTS if text.count(one) > len(text) / _STRETCH), None)
        if cut is None:
            return self.read(text)
        first, *middle, last = text.split(cut)
        if len(self._stretches) > _REMEMBERED_STRETCHES:
            self._stretches.clear()
        known, parts = self._stretches, [self._pack(first + cut)]
        for stretch in middle:
            stretch += cut
            parts.append(known.get(stretch) or known.setdefault(stretch, self._pack(stretch)))
        return self._context(b"".join([*parts, self._pack(last)]))

    def _context(self, tokens: bytes) -> Context:
        packed = _TOKEN.pack(START_ID, Shape.LOWER, 0) + tokens
        ids, shapes, spellings = (
            np.frombuffer(packed, np.intc).reshape(-1, 3).T.astype(np.intp, "C")
        )
        known_ids = np.where(ids < len(self._vocabulary), ids, UNKNOWN_ID)
        mid_sentence = np.zeros(len(ids) + 1, bool)
        mid_sentence[1:] = ~_BREAKS_SENTENCE[np.minimum(ids, FIRST_WORD_ID)]
        mid_sentence[2:] |= (ids[1:] == _FULL_STOP_ID) & self._is_title[known_ids[:-1]]
        return Context(ids, known_ids, shapes, mid_sentence, spellings, self.spellings)
