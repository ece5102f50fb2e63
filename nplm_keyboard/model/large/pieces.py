"""The model's tokens, seen as pieces of words."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np
import regex
from msgspec import Struct
from tokenizers import Tokenizer

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.large.folder import TOKENISER, WORD_STARTS
from nplm_keyboard.model.large.messages import MAX_CONTEXT, Surprises, Tokens, probabilities
from nplm_keyboard.model.ngram import Ngram
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, prefix_range
from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.text.casing import Shape, reshape

#: About how often a word is written in each Shape, where that is not its usual one.
RARITY = (0.1, 0.1, 0.003)
#: About the frequency of all the words outside the vocabulary that start with any one token.
UNSEEN = 3e-7

_OPENING = "<|endoftext|>\n"
_MOST_CHARACTERS = 1800
_FEWEST_KEPT, _KNOWN_BY = 200, 48  # characters, of a steady window
_WORD_PIECE = regex.compile(r"[ ']?\p{L}+")
_WORD_START = regex.compile(r"(?<=\s)\S")


class WordStarts(Struct):
    """For each token, about the bundled model's words that start with it."""

    frequency: list[float]
    commonest: list[str]
    doubt: list[float]  # the chance that another than the commonest is meant


def write_word_starts(folder: Path, model: Model) -> None:
    tokeniser = Tokenizer.from_file(str(folder / TOKENISER))
    size = tokeniser.get_vocab_size()
    totals, most, commonest = [UNSEEN] * size, [0.0] * size, [""] * size
    frequencies = Ngram(model.ngram).frequency[FIRST_WORD_ID:].tolist()
    for usual, frequency in zip(model.vocabulary.words, frequencies, strict=True):
        capitalised = {reshape(usual, Shape.CAPITAL): frequency * RARITY[Shape.CAPITAL]}
        for word, share in (capitalised | {usual: frequency}).items():
            for lead in ("", " "):
                first = tokeniser.encode(lead + word, add_special_tokens=False).ids[0]
                totals[first] += share
                if share > most[first]:
                    most[first], commonest[first] = share, word
    doubts = [1 - share / total for share, total in zip(most, totals, strict=True)]
    (folder / WORD_STARTS).write_bytes(msgspec.json.encode(WordStarts(totals, commonest, doubts)))


def window(text: str, most: int = _MOST_CHARACTERS) -> str:
    """The end of a text, from a place that stays put for many words, so that the cache serves.

    The words themselves choose the place, as no result may depend on an earlier call.
    """
    if len(text) <= most:
        return text
    starts = _WORD_START.finditer(text, len(text) - most, len(text) - most // 3)
    places = [start.start() for start in starts] or [len(text) - most // 3]
    return text[min(places, key=lambda at: crc32(text[at : at + 24].encode(errors="replace"))) :]


class SteadyWindow:
    """For front ends, where a result need not repeat but each move costs several lists their help.

    It keeps its start for as long as it can, and then starts again near the end.
    """

    def __init__(self) -> None:
        self._opening = ""

    def __call__(self, text: str) -> str:
        start = text.find(self._opening, -_MOST_CHARACTERS, -_FEWEST_KEPT)
        if self._opening and start >= 0:
            return text[start:]
        if len(text) > _MOST_CHARACTERS:
            text = window(text, _MOST_CHARACTERS // 2)
            self._opening = text[:_KNOWN_BY]
        return text


class Pieces:
    def __init__(self, folder: Path) -> None:
        self._tokeniser = Tokenizer.from_file(str(folder / TOKENISER))
        self.starts = msgspec.json.decode((folder / WORD_STARTS).read_bytes(), type=WordStarts)
        self.texts: list[str] = [
            self._tokeniser.decode([token]) for token in range(len(self.starts.doubt))
        ]
        pieces = sorted(
            (text.lower(), token)
            for token, text in enumerate(self.texts)
            if _WORD_PIECE.fullmatch(text)
        )
        self._keys = [key for key, _ in pieces]
        self._tokens = np.array([token for _, token in pieces], np.intp)
        self.is_capital = np.array([text.lstrip()[:1].isupper() for text in self.texts])
        self._apostrophes = self.starting_with("'")
        self._curly = [token for token, text in enumerate(self.texts) if text == "’"]
        self.of_word = lru_cache(8192)(self.encode)
        self._opening = self.encode(_OPENING)

    def encode(self, text: str) -> Tokens:
        whole = text.replace("’", "'").encode(errors="replace").decode()  # no lone surrogates
        return tuple(self._tokeniser.encode(whole, add_special_tokens=False).ids)

    def context(self, settled: str) -> tuple[Tokens, str]:
        """Its tokens, and the space at its end, if any, which is part of the next word's first."""
        lead = " " * settled.endswith(" ")
        most = _MOST_CHARACTERS
        while True:
            text = window(settled, most).removesuffix(lead)
            # Before a word, the last of several line ends is a token of its own.
            cut = len(text) - (not lead and text[-1:].isspace())
            tokens = self._opening + self.encode(text[:cut]) + self.encode(text[cut:])
            if len(tokens) <= MAX_CONTEXT:
                return tokens, lead
            most //= 2

    def starting_with(self, prefix: str) -> Ids:
        """In any case. With no prefix, those that carry a word on."""
        if not prefix:
            return self._tokens[prefix_range(self._keys, " ").stop :]
        span = prefix_range(self._keys, prefix)
        return self._tokens[span.start : span.stop]

    def within(self, prefix: str) -> list[int]:
        """Those that are a start of `prefix`, in any case, and leave some of it over."""
        return [
            self._tokens.item(place)
            for length in range(1, len(prefix))
            for place in self._places_of(prefix[:length])
        ]

    def _places_of(self, key: str) -> range:
        return range(bisect_left(self._keys, key), bisect_right(self._keys, key))

    def chances(self, row: Surprises, *, in_word: bool) -> Floats:
        chances = probabilities(row)
        if in_word:  # a curly apostrophe is a token apart, and words are scored with straight ones
            straight = chances[self._apostrophes]
            chances[self._apostrophes] *= 1 + chances[self._curly].sum() / (straight.sum() + 1e-12)
        return chances
