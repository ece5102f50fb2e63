"""An ideal typist, who copies a text and reads the list before every letter.

If the word is there exactly as written, one key enters it and a space. That space is free where
the text has one, and is taken back at no cost where it has not. Any other character costs a key.
In Chinese, a character counts as a key, and what is offered is the rest of the word.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import regex

from nplm_keyboard.text.caret import TAIL_CHARACTERS
from nplm_keyboard.text.segmenting import UNSPACED, is_unspaced, segment

_LETTERS = rf"(?:[\p{{L}}--[{UNSPACED}]][\p{{M}}--\ufe0f]*)+"
#: What the score counts as a word. It is fixed, so that scores outlive changes to the tokeniser.
SCORED_WORD = regex.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*|[{UNSPACED}]+", regex.V1)

Suggest = Callable[[str, int], Sequence[str]]


@dataclass
class Tally:
    characters: int = 0
    keys_saved: int = 0
    words: int = 0
    #: For each word that was offered before its first letter, its place in the list, from 1.
    ranks: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    @property
    def savings(self) -> float:
        return 100 * self.keys_saved / self.characters

    def recall(self, within: int) -> float:
        return 100 * sum(rank <= within for rank in self.ranks) / self.words

    def milliseconds(self, percentile: float) -> float:
        return 1000 * float(np.percentile(self.seconds, percentile, method="lower"))


def text_before(text: str, place: int) -> str:
    return text[max(0, place - TAIL_CHARACTERS) : place]


def scored_words(text: str) -> Iterator[tuple[int, str]]:
    """Each word, and where it starts."""
    for match in SCORED_WORD.finditer(text):
        start = match.start()
        for word in segment(match[0]) if is_unspaced(match[0]) else [match[0]]:
            yield start, word
            start += len(word)


def type_texts(
    texts: Iterable[str],
    suggest: Suggest,
    k: int,
    *,
    ignore_case: bool = False,
    typed: Callable[[str, str], object] = lambda before, word: None,
) -> Tally:
    """Type each text into an empty editor. `typed` hears of each word, and of what came before."""

    def plain(word: str) -> str:
        return (word.casefold() if ignore_case else word).replace("’", "'")

    tally = Tally()
    for text in texts:
        tally.characters += len(text)
        for start, word in scored_words(text):
            tally.words += 1
            end, takes_no_space = start + len(word), is_unspaced(word)
            for place in range(start, end):
                before = text_before(text, place)
                began = time.perf_counter()
                offered = suggest(before, k)
                tally.seconds.append(time.perf_counter() - began)
                shown = [*map(plain, offered[:k])]
                wanted = plain(text[place:end] if takes_no_space else word)
                if wanted in shown:
                    free_space = text[end : end + 1] == " " and not takes_no_space
                    tally.keys_saved += end - place + free_space - 1
                    if place == start:
                        tally.ranks.append(shown.index(wanted) + 1)
                    break
            typed(text_before(text, start), word)
    return tally
