"""Holding on to the general language while fine-tuning, with no general text at hand.

The bundled network writes some text of its own, and the tuned one is asked to predict it alike.
"""

import torch
from torch import Tensor
from torch.nn import functional

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, START_ID
from nplm_keyboard.training.network.base import Network
from nplm_keyboard.training.network.batches import RUN_LENGTH

_WRITTEN_WORDS = 8192
_COMPARED_WORDS = 2048
_RUNS_AT_ONCE = 16


class Rehearsal:
    @torch.no_grad()
    def __init__(self, base: Network, frequency: Tensor, runs: int) -> None:
        self._base = base
        commonest = frequency.argsort(descending=True)
        self._compared = commonest[:_COMPARED_WORDS]
        choices = commonest[:_WRITTEN_WORDS]
        vectors, bias = base.words[choices], base.word_bias[choices, 0]
        n_step = base.design.n_step
        tokens = torch.full((runs, n_step + 2 * RUN_LENGTH), START_ID)
        shapes = torch.zeros_like(tokens)
        for place in range(n_step, tokens.shape[1]):
            window = slice(place - n_step, place)
            hidden, query = (part[:, 0] for part in base(tokens[:, window], shapes[:, window]))
            words = choices[_draw(functional.linear(query, vectors, bias))]
            tokens[:, place] = words
            shapes[:, place] = _draw(base.shape_logits(hidden, words)) * (words >= FIRST_WORD_ID)
        # Each text gives two runs: its opening, and what follows.
        self.tokens, self.shapes = (
            torch.cat([part[:, :-RUN_LENGTH], part[:, RUN_LENGTH:]]) for part in (tokens, shapes)
        )

    def drift(self, tuned: Network) -> Tensor:
        """How far `tuned` strays from the base on a random sample, in nats a token."""
        rows = torch.randint(len(self.tokens), (_RUNS_AT_ONCE,))
        with torch.no_grad():
            wanted = self._predict(self._base, rows)
        pairs = zip(self._predict(tuned, rows), wanted, strict=True)
        return torch.stack(
            [functional.kl_div(p, q, reduction="batchmean", log_target=True) for p, q in pairs]
        ).sum()

    def _predict(self, network: Network, rows: Tensor) -> tuple[Tensor, Tensor]:
        tokens, shapes = self.tokens[rows], self.shapes[rows]
        hidden, query = (part.flatten(0, 1) for part in network(tokens[:, :-1], shapes[:, :-1]))
        # Rare words stand in for their kind through the ones that the texts happen to hold.
        targets = tokens[:, -RUN_LENGTH:].flatten()
        words = torch.cat([self._compared, targets]).unique()
        vectors = functional.embedding(words, network.words, sparse=True)
        bias = functional.embedding(words, network.word_bias, sparse=True)[:, 0]
        logits = functional.linear(query, vectors, bias)
        return logits.log_softmax(-1), network.shape_logits(hidden, targets).log_softmax(-1)


def _draw(logits: Tensor) -> Tensor:
    totals = logits.softmax(-1).cumsum(-1)
    drawn = torch.searchsorted(totals, torch.rand(len(logits), 1))[:, 0]
    return drawn.clamp(max=logits.shape[1] - 1)
