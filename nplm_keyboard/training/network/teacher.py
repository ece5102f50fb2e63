"""A pretrained RoBERTa model, made to predict the next word of our own vocabulary."""

import json

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.vocabulary import START_ID, Vocabulary
from nplm_keyboard.system.errors import TrainingError, reason
from nplm_keyboard.training.network.base import Network
from nplm_keyboard.training.network.pretrained import WEIGHTS, fetch, mean_vectors, split_words

_FIRST_POSITION = 2  # RoBERTa's numbering


class _Pretrained:
    """A model's tensors, made into modules."""

    def __init__(self, name: str) -> None:
        self.config = json.loads(fetch(name, "config.json").read_bytes())
        tensors = safetensors.torch.load_file(fetch(name, WEIGHTS))
        self.tensors = {key.removeprefix("roberta."): t.float() for key, t in tensors.items()}

    def linear(self, *names: str) -> nn.Linear:
        """One layer that gives the outputs of all of `names`, end to end."""
        state = {
            part: torch.cat([self.tensors[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        }
        layer = nn.Linear(state["weight"].shape[1], len(state["bias"]), device="meta")
        layer.load_state_dict(state, assign=True)
        return layer

    def norm(self, name: str) -> nn.LayerNorm:
        layer = nn.LayerNorm(self.config["hidden_size"])
        layer.load_state_dict({part: self.tensors[f"{name}.{part}"] for part in ("weight", "bias")})
        return layer


class _Layer(nn.Module):
    def __init__(self, model: _Pretrained, name: str) -> None:
        super().__init__()
        self.heads = model.config["num_attention_heads"]
        self.attend = model.linear(
            *(f"{name}.attention.self.{n}" for n in ("query", "key", "value"))
        )
        self.merge = model.linear(f"{name}.attention.output.dense")
        self.merge_norm = model.norm(f"{name}.attention.output.LayerNorm")
        self.up = model.linear(f"{name}.intermediate.dense")
        self.down = model.linear(f"{name}.output.dense")
        self.down_norm = model.norm(f"{name}.output.LayerNorm")

    def forward(self, hidden: Tensor, visible: Tensor, dropout: float) -> Tensor:
        # (runs, length, width) -> 3 x (runs, heads, length, width / heads)
        parts = self.attend(hidden).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        query, key, value = parts.unbind()
        read = functional.scaled_dot_product_attention(query, key, value, attn_mask=visible)
        change = self.merge(read.transpose(1, 2).flatten(2))
        hidden = self.merge_norm(hidden + functional.dropout(change, dropout))
        change = self.down(functional.gelu(self.up(hidden)))
        result: Tensor = self.down_norm(hidden + functional.dropout(change, dropout))
        return result


class Teacher(Network):
    """Each word is one input, made of its tokens' vectors, and sees only what precedes it."""

    def __init__(
        self, model: _Pretrained, pieces: list[list[int]], n_step: int, masked: bool
    ) -> None:
        width = model.config["hidden_size"]
        super().__init__(Design(n_step=n_step, embedding=width, hidden=width), len(pieces) - 1)
        self.masked = masked
        vectors = mean_vectors(model.tensors["embeddings.word_embeddings.weight"], pieces)
        centre = vectors.mean(0)
        # A mean of several tokens is shorter than any of them, which the root makes up for.
        vectors = (vectors - centre) * torch.tensor([[len(word) ** 0.5] for word in pieces])
        self.words, self.mask = (
            nn.Parameter(vectors[:-1].clone()),
            nn.Parameter(vectors[-1].clone()),
        )
        nn.init.zeros_(self.shapes)
        positions = model.tensors["embeddings.position_embeddings.weight"][_FIRST_POSITION:]
        kind = model.tensors["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Parameter(positions + kind + centre)
        self.entry_norm = model.norm("embeddings.LayerNorm")
        self.layers = nn.ModuleList(
            _Layer(model, f"encoder.layer.{n}") for n in range(model.config["num_hidden_layers"])
        )
        self.to_word = model.linear("lm_head.dense")
        self.exit_norm = model.norm("lm_head.layer_norm")
        # Whole words' vectors are not those that it was trained on, so it starts less sure.
        self.sharpness = nn.Parameter(torch.tensor(0.4))

    def queries(self, tokens: Tensor, shapes: Tensor) -> Tensor:
        """For the word after each token: (runs, length) -> (runs, length, width)"""
        length = tokens.shape[1]
        hidden = functional.embedding(tokens, self.words) + self.shape_vectors(shapes)
        hidden = hidden + self.positions[:length]
        document = (tokens == START_ID).cumsum(1)
        visible = (document[:, :, None] == document[:, None]).tril()
        if self.masked:
            # A mask stands in for each next word, and sees the words before it and itself.
            masks = (self.mask + self.positions[1 : length + 1]).expand_as(hidden)
            hidden = torch.cat([hidden, masks], 1)
            visible = functional.pad(visible.repeat(1, 2, 1), (0, length))
            visible |= torch.eye(2 * length, dtype=torch.bool, device=tokens.device)
        hidden = functional.dropout(self.entry_norm(hidden), self.dropout)
        for layer in self.layers:
            hidden = layer(hidden, visible[:, None], self.dropout)
        query: Tensor = self.exit_norm(functional.gelu(self.to_word(hidden[:, -length:])))
        return query * self.sharpness

    def forward(self, tokens: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        query = self.queries(tokens, shapes)[:, self.design.n_step - 1 :]
        return query, query


def load_teacher(name: str, vocabulary: Vocabulary, n_step: int, masked: bool) -> Teacher:
    texts = [*vocabulary.spellings, "<mask>"]
    texts[START_ID] = "<s>"
    try:
        return Teacher(_Pretrained(name), split_words(name, texts), n_step, masked)
    except (KeyError, ValueError, SafetensorError) as error:
        raise TrainingError(f"The teacher {name} is no RoBERTa model: {reason(error)}.") from error
