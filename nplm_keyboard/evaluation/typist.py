"""An ideal typist, who copies a text and reads the list before every letter.

If the word is there exactly as written, one key enters it and a space. That space is free where
the text has one, and is taken back at no cost where it has not. Any other character costs a key.
"""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from nplm_keyboard.text.caret import TAIL_CHARACTERS

#: What the score counts as a word. It is fixed, so that scores outlive changes to the tokeniser.
SCORED_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")

Suggest = Callable[[str, int], Sequence[str]]


@dataclass
class Tally:
    characters: int = 0
    keys_saved: int = 0
    words: int = 0
    foreseen: int = 0  # words offered before their first letter
    seconds: list[float] = field(default_factory=list)

    @property
    def savings(self) -> float:
        return 100 * self.keys_saved / self.characters

    @property
    def next_word_recall(self) -> float:
        return 100 * self.foreseen / self.words

    def milliseconds(self, percentile: float) -> float:
        return 1000 * float(np.percentile(self.seconds, percentile, method="lower"))


def text_before(text: str, place: int) -> str:
    return text[max(0, place - TAIL_CHARACTERS) : place]


def type_texts(
    texts: Iterable[str], suggest: Suggest, k: int, *, ignore_case: bool = False
) -> Tally:
    """Type each text into an empty editor."""

    def plain(word: str) -> str:
        return (word.casefold() if ignore_case else word).replace("’", "'")

    tally = Tally()
    for text in texts:
        tally.characters += len(text)
        for match in SCORED_WORD.finditer(text):
            tally.words += 1
            wanted, (start, end) = plain(match.group()), match.span()
            for place in range(start, end):
                before = text_before(text, place)
                began = time.perf_counter()
                offered = suggest(before, k)
                tally.seconds.append(time.perf_counter() - began)
                if any(plain(word) == wanted for word in offered[:k]):
                    free_space = text[end : end + 1] == " "
                    tally.keys_saved += end - place + free_space - 1
                    tally.foreseen += place == start
                    break
    return tally
