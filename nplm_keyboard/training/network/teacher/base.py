"""What the kinds of teacher share: a published model's files, and one input for each word."""

import json

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model.architectures import Design
from nplm_keyboard.training.network.base import Network
from nplm_keyboard.training.network.pretrained import WEIGHTS, fetch, mean_vectors


class Pretrained:
    """A model's tensors, made into modules."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.config = json.loads(fetch(name, "config.json").read_bytes())
        self.tensors = {
            key.removeprefix("roberta.").removeprefix("model."): tensor.float()
            for key, tensor in safetensors.torch.load_file(fetch(name, WEIGHTS)).items()
        }

    def linear(self, *names: str) -> nn.Linear:
        """One layer that gives the outputs of all of `names`, end to end."""
        has_bias = f"{names[0]}.bias" in self.tensors
        state = {
            part: torch.cat([self.tensors[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")[: 1 + has_bias]
        }
        outputs, inputs = state["weight"].shape
        layer = nn.Linear(inputs, outputs, has_bias, device="meta")
        layer.load_state_dict(state, assign=True)
        return layer

    def norm(self, name: str) -> nn.Module:
        width, epsilon = self.config["hidden_size"], self.config.get("rms_norm_eps")
        layer = nn.RMSNorm(width, epsilon) if epsilon else nn.LayerNorm(width)
        layer.load_state_dict({part: self.tensors[f"{name}.{part}"] for part in layer.state_dict()})
        return layer


class Teacher(Network):
    """It predicts the next word of our own vocabulary, and sees only what precedes that."""

    layers: nn.ModuleList
    longest: int  # in tokens

    def __init__(self, model: Pretrained, vocabulary_size: int, n_step: int) -> None:
        width = model.config["hidden_size"]
        super().__init__(Design(n_step=n_step, embedding=width, hidden=width), vocabulary_size)
        nn.init.zeros_(self.shapes)

    def vectors(self) -> list[Tensor]:
        """The tables of word vectors."""
        return [self.words]

    def scales(self) -> list[Tensor]:
        """Single numbers, which must move faster than the layers."""
        return []

    def look_up(self, ids: Tensor, table: Tensor) -> Tensor:
        return functional.embedding(ids, table)

    def queries(self, tokens: Tensor, shapes: Tensor) -> Tensor:
        """For the word after each token: (runs, length) -> (runs, length, width)"""
        raise NotImplementedError

    def forward(self, tokens: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        query = self.queries(tokens, shapes)[:, self.design.n_step - 1 :]
        return query, query


def word_inputs(table: Tensor, pieces: list[list[int]]) -> tuple[Tensor, Tensor]:
    """One vector for each word's tokens, less the centre of them all; and that centre."""
    vectors = mean_vectors(table, pieces)
    centre = vectors.mean(0)
    # A mean of several tokens is shorter than any of them, which the root makes up for.
    return (vectors - centre) * torch.tensor([[len(word) ** 0.5] for word in pieces]), centre
