"""The neural architectures. `model/passes.py` repeats each in NumPy; a test holds them equal.

Each reads runs of tokens, and answers for every place that has `n_step` tokens before it. Whatever
precedes a document's START is invisible, exactly as when a writer begins in an empty editor.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model.architectures import NORM_EPSILON, Architecture, Design
from nplm_keyboard.model.vocabulary import START_ID
from nplm_keyboard.model.weights import Weights
from nplm_keyboard.training.network.base import Network


def _normalise(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[-1:], eps=NORM_EPSILON)


def _latest(inputs: Tensor, tokens: Tensor, windows: int, count: int) -> list[Tensor]:
    """The last `count` inputs of each window, oldest first: each (runs, windows, embedding)."""
    document = (tokens == START_ID).cumsum(1)
    first = tokens.shape[1] - windows - count + 1
    places = [slice(start, start + windows) for start in range(first, first + count)]
    return [inputs[:, at] * (document[:, at] == document[:, -windows:])[..., None] for at in places]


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


class Nplm(Network):
    """Bengio et al. (2003), with the deeper body and pooled context of Sun and Iyyer (2021)."""

    def __init__(self, design: Design, vocabulary_size: int) -> None:
        super().__init__(design, vocabulary_size)
        width, hidden = design.embedding, design.hidden
        # Each pool starts with a longer memory than the last.
        ages = torch.arange(design.n_step - 1, -1, -1)
        self.pool_ages = nn.Parameter(-ages / (6.0 * 6 ** torch.arange(design.pools))[:, None])
        self.pool_salience = nn.Parameter(torch.zeros(design.pools, width))
        self.pool_direct = nn.Parameter(torch.zeros(design.pools, width))
        self.entry = nn.Linear((design.near + design.pools) * width, hidden)
        self.blocks = nn.ModuleList(Block(hidden, design.inner) for _ in range(design.layers))
        self.to_word = nn.Linear(hidden, width)

    def hidden_matrices(self) -> list[Tensor]:
        return [self.entry.weight, *self.blocks.parameters()]

    def forward(self, tokens: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        n_step, length = self.design.n_step, tokens.shape[1]
        windows = length - n_step + 1
        # (runs, length) -> (runs, length, embedding); overlapping windows share their look-ups
        inputs = _normalise(self.look_up(tokens, self.words)) + self.shape_vectors(shapes)

        document = (tokens == START_ID).cumsum(1)
        position = torch.arange(length, device=tokens.device)
        place = position - position[:windows, None]  # (windows, length): index within the window
        visible = (document[:, None] == document[:, -windows:, None]) & (place >= 0)
        visible &= place < n_step  # (runs, windows, length)

        salience = (inputs @ self.pool_salience.T).transpose(1, 2)[:, :, None]
        scores = salience + self.pool_ages[:, place % n_step]
        weights = scores.masked_fill(~visible[:, None], -torch.inf).softmax(-1)
        # (runs, pools * windows, length) -> (runs, windows, pools, embedding)
        pooled = (weights.flatten(1, 2) @ inputs).unflatten(1, (-1, windows)).transpose(1, 2)

        # (runs, windows, (near + pools) * embedding) -> (runs, windows, hidden)
        latest = _latest(inputs, tokens, windows, self.design.near)
        hidden = self.entry(self.drop(torch.cat([*latest, pooled.flatten(2)], -1)))
        for block in self.blocks:
            hidden = hidden + self.drop(block(hidden))
        hidden = _normalise(hidden)
        return hidden, self.to_word(hidden) + (pooled * self.pool_direct).sum(2)


class Nplm2003(Network):
    """Bengio et al. (2003): y = b + Wx + U tanh(d + Hx). `words` is U, with W beside it."""

    def __init__(self, design: Design, vocabulary_size: int) -> None:
        super().__init__(design, vocabulary_size)
        width = design.embedding
        self.inputs = nn.Parameter(torch.randn(vocabulary_size, width) * 0.7 / width**0.5)
        self.entry = nn.Linear(design.n_step * width, design.hidden)
        # Offsets that every context shares would only push tanh towards its flat ends.
        with torch.no_grad():
            self.words.mul_(0.1)
            self.shapes.zero_()
            self.entry.bias.zero_()

    def tables(self) -> list[Tensor]:
        return [*super().tables(), self.inputs]

    def hidden_matrices(self) -> list[Tensor]:
        return [self.entry.weight]

    def forward(self, tokens: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        n_step = self.design.n_step
        inputs = self.look_up(tokens, self.inputs) + self.shape_vectors(shapes)
        x = self.drop(torch.cat(_latest(inputs, tokens, tokens.shape[1] - n_step + 1, n_step), -1))
        hidden = self.drop(torch.tanh(self.entry(x)))
        return hidden, torch.cat([hidden, x], -1) if self.design.direct else hidden


class Recurrent(Network):
    """An LSTM (Hochreiter and Schmidhuber 1997) or GRU (Cho et al. 2014), with tied vectors."""

    def __init__(self, design: Design, vocabulary_size: int) -> None:
        super().__init__(design, vocabulary_size)
        cell = nn.LSTMCell if design.architecture is Architecture.LSTM else nn.GRUCell
        widths = [design.embedding] + [design.hidden] * (design.layers - 1)
        self.cells = nn.ModuleList(cell(width, design.hidden) for width in widths)
        self.to_word = nn.Linear(design.hidden, design.embedding)

    def hidden_matrices(self) -> list[Tensor]:
        return [weight for weight in self.cells.parameters() if weight.dim() == 2]

    def forward(self, tokens: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        values = _normalise(self.look_up(tokens, self.words)) + self.shape_vectors(shapes)
        # Cells, unlike nn.LSTM, let the state be cleared wherever a document starts.
        keeps = (tokens != START_ID).to(values.dtype)[..., None].unbind(1)
        for cell in self.cells:
            state = memory = values.new_zeros(len(tokens), self.design.hidden)
            states = []
            for value, keep in zip(self.drop(values).unbind(1), keeps, strict=True):
                if isinstance(cell, nn.LSTMCell):
                    state, memory = cell(value, (state * keep, memory * keep))
                else:
                    state = cell(value, state * keep)
                states.append(state)
            values = torch.stack(states, 1)
        hidden = self.drop(values[:, self.design.n_step - 1 :])
        return hidden, self.to_word(hidden)


_NETWORKS: dict[Architecture, type[Network]] = {
    Architecture.NPLM: Nplm,
    Architecture.NPLM_2003: Nplm2003,
    Architecture.LSTM: Recurrent,
    Architecture.GRU: Recurrent,
}


def new_network(design: Design, vocabulary_size: int) -> Network:
    return _NETWORKS[design.architecture](design, vocabulary_size)


def load_network(design: Design, weights: Weights) -> Network:
    network = new_network(design, len(weights["words"]))
    network.load_weights(weights)
    return network
