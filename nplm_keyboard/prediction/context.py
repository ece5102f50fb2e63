"""The settled text before the caret, as arrays of token ids."""

import struct
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.memory import LONGEST_MATCH
from nplm_keyboard.model.mixture import Forecast, Mixture
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, LINE_ID, START_ID, UNKNOWN_ID
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.prediction.writer import Writer
from nplm_keyboard.system.arrays import Ids
from nplm_keyboard.text.casing import Shape, key_of
from nplm_keyboard.text.context import context_tokens
from nplm_keyboard.text.scrubbing import stand_in_for
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.tokeniser import Kind, chunks

# Its id, its known id, its shape, its spelling's number, and whether a sentence goes on after it.
_TOKEN = struct.Struct("5i")
_START = _TOKEN.pack(START_ID, START_ID, Shape.LOWER, 0, False)
_CUTS = (". ", "t ", "a ")
_STRETCH = 400  # the most characters between cuts, on average
_REMEMBERED_STRETCHES = 1500


@dataclass(slots=True)
class Tokens:
    """A text's tokens, from START on."""

    ids: Ids  # in the numbering of `Words`
    known_ids: Ids  # UNKNOWN_ID for a word that is out of vocabulary
    shapes: Ids
    mid_sentence: NDArray[np.bool_]  # where a capital is a choice; the last is the caret's place
    _spelling_numbers: NDArray[np.intc]
    _spellings: list[str]

    @property
    def ends_mid_sentence(self) -> bool:
        return bool(self.mid_sentence[-1])

    @property
    def is_blank(self) -> bool:
        return len(self.ids) <= 2 and self.ids[-1] in (START_ID, LINE_ID)

    @property
    def capital_is_due(self) -> bool:
        """Whether a sentence opens here, and the writer opened the last one with a capital."""
        if self.ends_mid_sentence:
            return False
        starts = self.shapes[(self.ids >= FIRST_WORD_ID) > self.mid_sentence[:-1]]
        return len(starts) > 0 and starts.item(-1) != Shape.LOWER

    def spelling_at(self, place: int) -> str:
        """Empty for a token that is no word."""
        return self._spellings[self._spelling_numbers.item(place)]

    def last_spellings(self, count: int) -> list[str]:
        return [self._spellings[number] for number in self._spelling_numbers[-count:].tolist()]


class Context:
    """What every source reads."""

    def __init__(
        self, text: str, tokens: Tokens, writer: Writer, words: Words, mixture: Mixture
    ) -> None:
        self.text, self.tokens, self.writer, self._words = text, tokens, writer, words
        self._mixture = mixture
        self.forecast = mixture.forecast(tokens.known_ids, tokens.shapes)

    @cached_property
    def tuned(self) -> Forecast | None:
        """That of the writer's fine-tuned network, if they have one."""
        if not (network := self._mixture.tuned):
            return None
        tokens, window = self.tokens, slice(-network.design.n_step, None)
        rows = self._words.network_rows(tokens.ids[window], tokens.known_ids[window])
        return Forecast(self._mixture, network, rows, tokens.shapes, self.forecast.ngram)

    @cached_property
    def last_keys(self) -> list[str]:
        """As many as a match in the writer's memory can have."""
        keys = self._words.keys_of(self.tokens.ids[-LONGEST_MATCH:].tolist())
        spellings = self.tokens.last_spellings(LONGEST_MATCH)
        return [key_of(spelling) or key for spelling, key in zip(spellings, keys, strict=True)]

    @cached_property
    def out_of_vocabulary(self) -> dict[int, str]:
        """The key of each such word that the text holds, by id and in order of first use."""
        ids = self.tokens.ids
        found = dict.fromkeys(ids[ids >= self._words.first_rare].tolist())
        return dict(zip(found, self._words.keys_of(found), strict=True))


class TokenReader(dict[str, bytes]):
    """Remembers each chunk's tokens, so that reading a long text again is mostly look-ups."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self.spellings = [""]
        self._stretches = {
            cut: lru_cache(_REMEMBERED_STRETCHES)(partial(self._pack, ending=cut)) for cut in _CUTS
        }
        self._middle = lru_cache(len(_CUTS))(self._pack_stretches)

    def __missing__(self, chunk: str) -> bytes:
        vocabulary = self._words.vocabulary
        if is_unspaced(chunk) and not vocabulary.has_unspaced:
            # To this model it is one unknown name, and needs no cutting into words.
            return _TOKEN.pack(UNKNOWN_ID, UNKNOWN_ID, Shape.LOWER, 0, True)
        packed = bytearray()
        tokens = context_tokens(chunk)
        ids = [vocabulary.id_of(token.key) for token, _ in tokens]
        # A piece of what may be a password is never offered, even from the open document.
        is_secret = UNKNOWN_ID in ids and stand_in_for(chunk) is not None
        for (token, goes_on), known in zip(tokens, ids, strict=True):
            is_own = known == UNKNOWN_ID and not is_secret and vocabulary.could_hold(token.key)
            word = self._words.id_of(token.key) if is_own else known
            packed += _TOKEN.pack(word, known, token.shape, len(self.spellings), goes_on)
            self.spellings.append(token.text if token.kind is Kind.WORD else "")
        self[chunk] = result = bytes(packed)
        return result

    def _pack(self, text: str, ending: str = "") -> bytes:
        return b"".join(map(self.__getitem__, chunks(text + ending)))

    def read(self, text: str) -> Tokens:
        return self._tokens([self._pack(text)])

    def read_again(self, text: str) -> Tokens:
        """As `read`, for a text that differs from a recent one mostly at its two ends.

        It is cut at some of its spaces, and the stretches between them are remembered.
        """
        for cut in _CUTS:
            start, stop = text.find(cut) + len(cut), text.rfind(cut)
            if start < stop and (middle := self._middle(text[start:stop], cut)):
                last = self._pack(text[stop + len(cut) :])
                return self._tokens([self._pack(text[:start]), middle, last])
        return self.read(text)

    def _pack_stretches(self, text: str, cut: str) -> bytes | None:
        """None if the cuts are too few to help."""
        stretches = text.split(cut)
        if len(text) > _STRETCH * len(stretches):
            return None
        return b"".join(map(self._stretches[cut], stretches))

    def _tokens(self, parts: list[bytes]) -> Tokens:
        table = np.frombuffer(b"".join([_START, *parts]), np.intc).reshape(-1, 5).T
        ids, known_ids, shapes = table[:3].astype(np.intp, "C")
        mid_sentence = np.zeros(len(ids) + 1, bool)
        mid_sentence[1:] = table[4]
        return Tokens(ids, known_ids, shapes, mid_sentence, table[3], self.spellings)
