"""The settled text before the caret, as arrays of token ids."""

import struct
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.vocabulary import LINE_ID, START_ID, UNKNOWN_ID, Vocabulary
from nplm_keyboard.system.arrays import Ids
from nplm_keyboard.text.casing import Shape
from nplm_keyboard.text.scrubbing import stand_in_for
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.sentences import TITLES
from nplm_keyboard.text.tokeniser import SENTENCE_BREAKS, Kind, chunk_tokens, chunks

# Its id, its known id, its shape, its spelling's number, and whether a sentence goes on after it.
_TOKEN = struct.Struct("5i")
_START = _TOKEN.pack(START_ID, START_ID, Shape.LOWER, 0, False)
_CUTS = (". ", "t ", "a ")
_TITLES = {title.lower() for title in TITLES}
_STRETCH = 400  # the most characters between cuts, on average
_REMEMBERED_STRETCHES = 1500


@dataclass(frozen=True)
class Context:
    """Tokens from START on. A stranger is a word outside the vocabulary."""

    ids: Ids  # each stranger has an id of its own, past the vocabulary's
    known_ids: Ids  # strangers are UNKNOWN_ID
    shapes: Ids
    mid_sentence: NDArray[np.bool_]  # where a capital is a choice; the last is the caret's place
    spelling_numbers: NDArray[np.intc]
    _spellings: list[str]

    @property
    def ends_mid_sentence(self) -> bool:
        return bool(self.mid_sentence[-1])

    @property
    def is_blank(self) -> bool:
        return len(self.ids) <= 2 and self.ids[-1] in (START_ID, LINE_ID)

    def opening(self) -> "Context":
        """As it was before anything had been written."""
        start = self.ids[:1], self.known_ids[:1], self.shapes[:1], self.mid_sentence[:2]
        return Context(*start, self.spelling_numbers[:1], self._spellings)

    def spelling_at(self, place: int) -> str:
        return self._spellings[int(self.spelling_numbers[place])]


class ContextReader(dict[str, bytes]):
    """Remembers each chunk's tokens, so that reading a long text again is mostly look-ups."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.stranger_ids: dict[str, int] = {}
        self.spellings = [""]
        self._stretches = {
            cut: lru_cache(_REMEMBERED_STRETCHES)(partial(self._pack, ending=cut)) for cut in _CUTS
        }

    def forget_chunks(self) -> None:
        """Free their memory. Strangers keep their ids, and earlier contexts stay valid."""
        self.clear()
        for stretches in self._stretches.values():
            stretches.cache_clear()
        self.spellings = [""]

    def __missing__(self, chunk: str) -> bytes:
        if is_unspaced(chunk) and not self._vocabulary.has_unspaced:
            # To this model it is one unknown name, and needs no cutting into words.
            return _TOKEN.pack(UNKNOWN_ID, UNKNOWN_ID, Shape.LOWER, 0, True)
        packed = bytearray()
        tokens = chunk_tokens(chunk)
        ids = [self._vocabulary.id_of(token.key) for token in tokens]
        is_secret = UNKNOWN_ID in ids and stand_in_for(chunk) is not None
        previous = ""
        for token, known in zip(tokens, ids, strict=True):
            index = known
            # A piece of what may be a password is never offered, even from the open document.
            is_foreign = is_unspaced(token.key) and not self._vocabulary.has_unspaced
            if index == UNKNOWN_ID and not is_secret and not is_foreign:
                fresh = len(self._vocabulary) + len(self.stranger_ids)
                index = self.stranger_ids.setdefault(token.key, fresh)
            goes_on = token.key not in SENTENCE_BREAKS or (token.key == "." and previous in _TITLES)
            packed += _TOKEN.pack(index, known, token.shape, len(self.spellings), goes_on)
            previous = token.key
            self.spellings.append(token.text if token.kind is Kind.WORD else "")
        self[chunk] = result = bytes(packed)
        return result

    def _pack(self, text: str, ending: str = "") -> bytes:
        return b"".join(map(self.__getitem__, chunks(text + ending)))

    def read(self, text: str) -> Context:
        return self._context([self._pack(text)])

    def read_again(self, text: str) -> Context:
        """As `read`, for a text that differs from a recent one mostly at its two ends.

        It is cut at some of its spaces, and the stretches between them are remembered.
        """
        for cut, pack in self._stretches.items():
            stretches = text.split(cut)
            if len(stretches) > 1 + len(text) / _STRETCH:
                first, *middle, last = stretches
                return self._context([self._pack(first, cut), *map(pack, middle), self._pack(last)])
        return self.read(text)

    def _context(self, parts: list[bytes]) -> Context:
        table = np.frombuffer(b"".join([_START, *parts]), np.intc).reshape(-1, 5).T
        ids, known_ids, shapes = table[:3].astype(np.intp, "C")
        mid_sentence = np.zeros(len(ids) + 1, bool)
        mid_sentence[1:] = table[4]
        return Context(ids, known_ids, shapes, mid_sentence, table[3], self.spellings)
