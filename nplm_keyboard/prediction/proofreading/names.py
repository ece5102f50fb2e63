"""Telling the names that the writer uses or signs with from misspellings that have a capital."""

from functools import cache

import numpy as np

from nplm_keyboard.model.memory import Memory
from nplm_keyboard.prediction.proofreading.passage import Flags, Passage
from nplm_keyboard.prediction.slips import SHORT_NAME, Slips
from nplm_keyboard.prediction.source import Knowledge
from nplm_keyboard.prediction.writer import MIN_USES
from nplm_keyboard.text.casing import Shape, Usage, key_of
from nplm_keyboard.text.tokeniser import LINE


class Names:
    def __init__(self, knowledge: Knowledge) -> None:
        self._words, self._slips = knowledge.words, Slips(knowledge)
        self._language = knowledge.model.language
        self._capital_words = {*map(key_of, self._language.capital_words)}

    def find(self, passage: Passage, memory: Memory) -> Flags:
        """For each token."""
        is_name = np.zeros(len(passage.tokens), bool)
        keys = [*(token.key for token in passage.tokens), LINE]
        is_remembered = cache(lambda key: self._is_remembered(key, memory))
        for place in np.flatnonzero(passage.is_word & (passage.shapes != Shape.LOWER)).tolist():
            key = keys[place]
            if keys[place - 2 : place + 2] == [",", LINE, key, LINE]:  # a signature
                is_name[place] = not self._is_misspelt(key, _once(key, True), is_name_due=True)
            if key not in (keys[place - 1], keys[place + 1]):  # a name can be doubled too
                is_name[place] |= is_remembered(key.removesuffix(self._language.possessive))
        return is_name

    def _is_remembered(self, key: str, memory: Memory) -> bool:
        may_be_noun = self._language.capitalises_nouns and key in self._words.vocabulary
        if may_be_noun or key in self._capital_words:
            return False
        _, uses, usage = memory.word(key)
        return uses >= MIN_USES and usage.is_name and not self._is_misspelt(key, usage)

    def _is_misspelt(self, key: str, usage: Usage, *, is_name_due: bool = False) -> bool:
        if self._slips.meant_by(key, usage, is_name_due=is_name_due) is not None:
            return True
        # Greetings and headings give any word a capital: Yours Sincerly.
        meant = self._slips.meant_by(key, _once(key, False)) if len(key) > SHORT_NAME else None
        return meant is not None and self._words.spelling(meant) == self._words.keys[meant]


def _once(key: str, mid_sentence: bool) -> Usage:
    """That of a word that was written once, with a capital."""
    usage = Usage()
    usage.add(key.capitalize(), mid_sentence, 1)
    return usage
