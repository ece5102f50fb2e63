"""Whole words from a model of characters, found by best-first search."""

import heapq

import numpy as np

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.next_token import NextToken
from nplm_keyboard.model.vocabulary import UNKNOWN_ID
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.system.arrays import top
from nplm_keyboard.text.caret import MAX_CHUNK, MAX_WORD, Caret
from nplm_keyboard.text.casing import Shape, key_of
from nplm_keyboard.text.tokeniser import Kind, chunk_tokens, tokenise

_MAX_EXPANSIONS = 300
_BRANCHES = 8


def _joins_letters(character: str) -> bool:
    return [token.kind for token in chunk_tokens(f"a{character}a")] == [Kind.WORD]


class CharacterPredictor(Predictor):
    """It follows the writer's hidden and forgotten words, but takes nothing from their text."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._next = NextToken(model)
        self._in_word = np.array([*map(_joins_letters, model.vocabulary.keys)])

    def suggest(self, caret: Caret, k: int, *, own_only: bool = False) -> list[Suggestion]:
        start = self._next.encode(caret.settled[-MAX_CHUNK:] + caret.typed)
        kind = SuggestionKind.COMPLETION if caret.typed else SuggestionKind.NEXT
        # Minus the probability, the word so far, whether it has ended, and its tokens.
        frontier = [(-1.0, caret.typed, False, start)]
        found: list[Suggestion] = []
        letters = np.flatnonzero(self._in_word)
        before = [token.key for token in tokenise(caret.settled[-MAX_CHUNK:])]
        expansions = 0
        while frontier and len(found) < k:
            score, word, ended, tokens = heapq.heappop(frontier)
            if ended:
                if self.allows(key_of(word), key_of(caret.typed), before):
                    word = word.replace("'", caret.apostrophe)
                    found.append(Suggestion(word, len(caret.typed), min(1.0, -score), kind))
            elif expansions < _MAX_EXPANSIONS and len(word) < MAX_WORD:
                expansions += 1
                chances, state = self._next.predict(tokens)
                if word:
                    ending = float(chances[~self._in_word].sum())
                    heapq.heappush(frontier, (score * ending, word, True, tokens))
                for index in letters[top(chances[letters], _BRANCHES)].tolist():
                    shape = int(self._next.shape_chances(state, index).argmax())
                    letter = self.model.vocabulary.keys[index]
                    longer = word + (letter if shape == Shape.LOWER else letter.upper())
                    entry = (
                        score * float(chances[index]),
                        longer,
                        False,
                        [*tokens, (index, shape)],
                    )
                    heapq.heappush(frontier, entry)
        return found

    def word_probability(self, settled: str, word: str) -> tuple[float, float] | None:
        """Of the word's characters and then its end. The mixture's figure is given for both."""
        tokens, letters = self._next.encode(settled[-MAX_CHUNK:]), self._next.encode(word)[1:]
        chance = 1.0
        for index, shape in letters:
            if index == UNKNOWN_ID:
                return None
            chance *= float(self._next.predict(tokens)[0][index])
            tokens.append((index, shape))
        chance *= float(self._next.predict(tokens)[0][~self._in_word].sum())
        return chance, chance
