"""The NPLM: Bengio et al. (2003), with the deeper body of Sun and Iyyer (2021).

`prediction/network.py` repeats this forward pass in NumPy; a test holds the two equal.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model_format import NORM_EPSILON, NetworkSizes, Weights, dequantise, quantise
from nplm_keyboard.text.casing import Shape
from nplm_keyboard.text.vocabulary import START_ID


def _normalise(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[-1:], eps=NORM_EPSILON)


class Block(nn.Module):
    """What a residual layer adds, through a gated activation (Shazeer 2020)."""

    def __init__(self, hidden: int, inner: int) -> None:
        super().__init__()
        self.gate = nn.Linear(hidden, inner, bias=False)
        self.up = nn.Linear(hidden, inner, bias=False)
        self.down = nn.Linear(inner, hidden, bias=False)
        nn.init.zeros_(self.down.weight)

    def forward(self, hidden: Tensor) -> Tensor:
        normal = _normalise(hidden)
        change: Tensor = self.down(functional.silu(self.gate(normal)) * self.up(normal))
        return change


class Nplm(nn.Module):
    """Predicts the next token, and the shape of its capitals, from the last `n_step` tokens."""

    def __init__(self, sizes: NetworkSizes, vocabulary_size: int) -> None:
        super().__init__()
        self.sizes = sizes
        self.dropout = 0.0  # only fine-tuning sees its text often enough to need any
        width, shapes = sizes.embedding, len(Shape)
        # Input and output share the word vectors.
        self.words = nn.Parameter(torch.randn(vocabulary_size, width) / width**0.5)
        self.word_bias = nn.Parameter(torch.zeros(vocabulary_size, 1))
        self.word_shape_bias = nn.Parameter(torch.zeros(vocabulary_size, shapes))
        self.shapes = nn.Parameter(torch.randn(shapes, width) * 0.2)
        # Each pool starts with a longer memory than the last.
        ages = torch.arange(sizes.n_step - 1, -1, -1)
        self.pool_ages = nn.Parameter(-ages / (6.0 * 6 ** torch.arange(sizes.pools))[:, None])
        self.pool_salience = nn.Parameter(torch.zeros(sizes.pools, width))
        self.pool_direct = nn.Parameter(torch.zeros(sizes.pools, width))
        self.entry = nn.Linear((sizes.near + sizes.pools) * width, sizes.hidden)
        self.blocks = nn.ModuleList(Block(sizes.hidden, sizes.inner) for _ in range(sizes.layers))
        self.to_word = nn.Linear(sizes.hidden, width)
        self.to_shape = nn.Linear(sizes.hidden, shapes)
        self.to_word_capital = nn.Linear(sizes.hidden, width, bias=False)
        nn.init.zeros_(self.to_word_capital.weight)

    def forward(self, tokens: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        """The hidden state and word query after each window of `n_step` tokens in each run.

        Overlapping windows share their look-ups. Whatever precedes a document's START is
        invisible, exactly as when a writer begins in an empty editor.
        """
        n_step, near = self.sizes.n_step, self.sizes.near
        length = tokens.shape[1]
        windows = length - n_step + 1
        # (runs, length) -> (runs, length, embedding)
        inputs = _normalise(functional.embedding(tokens, self.words, sparse=True))
        inputs = inputs + functional.one_hot(shapes, len(Shape)).to(inputs.dtype) @ self.shapes

        document = (tokens == START_ID).cumsum(1)
        position = torch.arange(length, device=tokens.device)
        place = position - position[:windows, None]  # (windows, length): index within the window
        visible = (document[:, None] == document[:, -windows:, None]) & (place >= 0)
        visible &= place < n_step  # (runs, windows, length)

        salience = (inputs @ self.pool_salience.T).transpose(1, 2)[:, :, None]
        scores = salience + self.pool_ages[:, place.clamp(0, n_step - 1)]
        weights = scores.masked_fill(~visible[:, None], -torch.inf).softmax(-1)
        # (runs, pools * windows, length) -> (runs, windows, pools, embedding)
        pooled = (weights.flatten(1, 2) @ inputs).unflatten(1, (-1, windows)).transpose(1, 2)

        recent = inputs[:, n_step - near :]
        latest = [
            recent[:, step : step + windows]
            * visible.diagonal(n_step - near + step, 1, 2)[..., None]
            for step in range(near)
        ]
        # (runs, windows, (near + pools) * embedding) -> (runs, windows, hidden)
        joined = torch.cat([*latest, pooled.flatten(2)], -1)
        hidden = self.entry(functional.dropout(joined, self.dropout))
        for block in self.blocks:
            hidden = hidden + functional.dropout(block(hidden), self.dropout)
        hidden = _normalise(hidden)
        return hidden, self.to_word(hidden) + (pooled * self.pool_direct).sum(2)

    @classmethod
    def from_weights(cls, sizes: NetworkSizes, weights: Weights) -> "Nplm":
        arrays = dequantise(weights)
        network = cls(sizes, len(arrays["words"]))
        network.load_state_dict({name: torch.from_numpy(value) for name, value in arrays.items()})
        return network

    def to_weights(self) -> Weights:
        return quantise({name: w.cpu().numpy().copy() for name, w in self.state_dict().items()})

    def word_logits(self, query: Tensor) -> Tensor:
        """(..., embedding) -> (..., vocabulary)"""
        return functional.linear(query, self.words, self.word_bias[:, 0])

    def shape_logits(self, hidden: Tensor, words: Tensor) -> Tensor:
        """How each of `words` would be capitalised here: (..., hidden) -> (..., shapes)"""
        vectors = functional.embedding(words, self.words, sparse=True)
        capital = (self.to_word_capital(hidden) * vectors).sum(-1, keepdim=True)
        has_capital = torch.arange(len(Shape), device=words.device) != Shape.LOWER
        habit = functional.embedding(words, self.word_shape_bias, sparse=True)
        logits: Tensor = self.to_shape(hidden) + habit + capital * has_capital
        return logits
