"""A model's exact distribution over its next token, with no document or profile."""

import numpy as np

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.mixture import Mixture
from nplm_keyboard.model.network import State
from nplm_keyboard.model.vocabulary import START_ID
from nplm_keyboard.system.arrays import Floats, softmax
from nplm_keyboard.text.casing import Shape

#: A document's tokens from START on, each as its id and shape.
Tokens = list[tuple[int, int]]


class NextToken:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._mixture = mixture = Mixture(model)
        self._reach = max(model.design.n_step, mixture.ngram.order)

    def encode(self, text: str) -> Tokens:
        unit, vocabulary = self._model.unit, self._model.vocabulary
        tokens = (token for piece in unit.pieces(text) for token in unit.tokens(piece))
        return [(START_ID, Shape.LOWER), *((vocabulary.id_of(t.key), t.shape) for t in tokens)]

    def predict(self, tokens: Tokens) -> tuple[Floats, State]:
        ids, shapes = np.array(tokens[-self._reach :], np.intp).T
        forecast = self._mixture.forecast(ids, shapes)
        return forecast.exact()[1], forecast.state

    def shape_chances(self, state: State, index: int) -> Floats:
        chances: Floats = softmax(self._mixture.network.shape_logits(state, np.array([index])))[0]
        return chances
