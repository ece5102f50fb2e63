"""Text drawn from a model, token by token."""

from collections.abc import Iterator

import numpy as np

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.next_token import NextToken
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, LINE_ID, START_ID
from nplm_keyboard.text.casing import Shape, reshape
from nplm_keyboard.text.tokeniser import LINE, START, SYMBOLS

# These stand for whole classes, such as numbers, and have no spelling.
_CLASS_IDS = [i for i, name in enumerate(SYMBOLS) if name[0] == "<" and name not in (START, LINE)]


def samples(
    model: Model, prompt: str, length: int, temperature: float, top_k: int | None, seed: int | None
) -> Iterator[str]:
    """Texts without end. Each stops after `length` tokens, or where the model ends its document."""
    source, random = NextToken(model), np.random.default_rng(seed)
    vocabulary = model.vocabulary
    barred = np.array([*map(model.language.word_filter.bars, vocabulary.keys)])
    barred[_CLASS_IDS] = True

    def draw(chances: np.ndarray, keep: int | None = None) -> int:
        order = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)][:keep]
        # The largest of the scaled logs plus Gumbel noise is a multinomial draw.
        noise = random.gumbel(size=len(order))
        return int(order[(np.log(chances[order]) + temperature * noise).argmax()])

    while True:
        text, tokens = prompt, source.encode(prompt)
        for drawn in range(length):
            chances, state = source.predict(tokens)
            chances = np.where(barred, 0, chances.astype(np.float64) + 1e-300)
            chances[START_ID] *= drawn > 0
            index, shape = draw(chances, top_k), Shape.LOWER
            if index == START_ID:
                break
            written = "\n" if index == LINE_ID else vocabulary.spellings[index]
            if index >= FIRST_WORD_ID:
                shape = Shape(draw(source.shape_chances(state, index), top_k))
                written = reshape(written, shape)
            text = model.unit.append(text, written)
            tokens.append((index, shape))
        yield text
