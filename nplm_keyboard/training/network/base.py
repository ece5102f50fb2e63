"""What the neural architectures share: the table of words, and the head for capitals."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.weights import Weights, dequantise, quantise
from nplm_keyboard.text.casing import Shape


def mixed_precision(device: torch.device) -> torch.autocast:
    """Most processors only emulate bfloat16, so it is for GPUs alone."""
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


class Network(nn.Module):
    """`forward(tokens, shapes)` gives a state and a query: each (runs, windows, its width)."""

    def __init__(self, design: Design, vocabulary_size: int) -> None:
        super().__init__()
        self.design = design
        self.dropout = 0.0  # set only for the length of a training step
        width, shapes = design.query_width, len(Shape)
        self.words = nn.Parameter(torch.randn(vocabulary_size, width) / width**0.5)
        self.word_bias = nn.Parameter(torch.zeros(vocabulary_size, 1))
        self.word_shape_bias = nn.Parameter(torch.zeros(vocabulary_size, shapes))
        self.shapes = nn.Parameter(torch.randn(shapes, design.embedding) * 0.2)
        self.to_shape = nn.Linear(design.state_width, shapes)
        self.to_word_capital = nn.Linear(design.state_width, width, bias=False)
        nn.init.zeros_(self.to_word_capital.weight)

    def tables(self) -> list[Tensor]:
        """The parameters that have a row for each word."""
        return [self.words, self.word_bias, self.word_shape_bias]

    def hidden_matrices(self) -> list[Tensor]:
        raise NotImplementedError

    def look_up(self, ids: Tensor, table: Tensor) -> Tensor:
        return functional.embedding(ids, table, sparse=not table.is_cuda)

    def shape_vectors(self, shapes: Tensor) -> Tensor:
        return functional.one_hot(shapes, len(Shape)).to(self.shapes.dtype) @ self.shapes

    def drop(self, values: Tensor) -> Tensor:
        if not self.dropout:
            return values
        # On a processor this is several times quicker than torch's own Bernoulli draws.
        kept = torch.rand_like(values).ge_(self.dropout).div_(1 - self.dropout)
        return values * kept

    def load_weights(self, weights: Weights) -> None:
        """Blocks beyond those in `weights` stay as they are."""
        loaded = {name: torch.from_numpy(weight) for name, weight in dequantise(weights).items()}
        self.load_state_dict(self.state_dict() | loaded)

    def to_weights(self) -> Weights:
        return quantise({name: w.cpu().numpy().copy() for name, w in self.state_dict().items()})

    def word_logits(self, query: Tensor) -> Tensor:
        """(..., query) -> (..., vocabulary)"""
        return functional.linear(query, self.words, self.word_bias[:, 0])

    def shape_logits(self, hidden: Tensor, words: Tensor) -> Tensor:
        """How each of `words` would be capitalised here: (..., state) -> (..., shapes)"""
        vectors = self.look_up(words, self.words)
        capital = (self.to_word_capital(hidden) * vectors).sum(-1, keepdim=True)
        has_capital = torch.arange(len(Shape), device=words.device) != Shape.LOWER
        bias = self.look_up(words, self.word_shape_bias)
        logits: Tensor = self.to_shape(hidden) + bias + capital * has_capital
        return logits
