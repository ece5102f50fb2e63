"""A Llama model as a teacher. It reads from left to right, so it can also write."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model.units import Unit
from nplm_keyboard.model.vocabulary import FIRST_WORD_ID, LINE_ID, START_ID
from nplm_keyboard.text.casing import Shape, reshape
from nplm_keyboard.training.corpus import Split
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.network.counted import shape_bias
from nplm_keyboard.training.network.pretrained import mean_vectors, split_texts
from nplm_keyboard.training.network.teacher.base import Pretrained, Teacher, word_inputs

_FIRST_TOKEN_SHARE = 0.7  # of a word's output vector; the rest is the mean of its tokens


class _Layer(nn.Module):
    def __init__(self, model: Pretrained, name: str) -> None:
        super().__init__()
        self.attend_norm = model.norm(f"{name}.input_layernorm")
        self.locate = model.linear(f"{name}.self_attn.q_proj", f"{name}.self_attn.k_proj")
        self.value = model.linear(f"{name}.self_attn.v_proj")
        self.merge = model.linear(f"{name}.self_attn.o_proj")
        self.up_norm = model.norm(f"{name}.post_attention_layernorm")
        self.gate, self.up, self.down = (
            model.linear(f"{name}.mlp.{part}_proj") for part in ("gate", "up", "down")
        )

    def forward(
        self, hidden: Tensor, turns: Tensor, cache: Tensor | None, dropout: float
    ) -> Tensor:
        """`cache` holds the keys and values so far, and its last places are for the new ones."""
        length, width = turns.shape[1], turns.shape[-1]
        normal = self.attend_norm(hidden)
        # (runs, length, heads, width)
        located, value = (f(normal).unflatten(2, (-1, width)) for f in (self.locate, self.value))
        cosines, sines = turns.to(located.dtype)
        located = torch.addcmul(located * cosines, located.roll(width // 2, -1), sines)
        query, key = located.tensor_split([-value.shape[2]], 2)
        query, key, value = (part.transpose(1, 2) for part in (query, key, value))
        if cache is not None:
            cache[0, :, :, -length:], cache[1, :, :, -length:] = key, value
        if cache is not None and length == 1:
            # Heads that share their keys stand in for places, so the cache is read once.
            grouped = query.reshape(*key.shape[:2], -1, width)
            read = functional.scaled_dot_product_attention(grouped, cache[0], cache[1])
        else:
            read = functional.scaled_dot_product_attention(
                query, key, value, is_causal=True, enable_gqa=True
            ).transpose(1, 2)
        hidden = hidden + functional.dropout(self.merge(read.reshape_as(hidden)), dropout)
        normal = self.up_norm(hidden)
        change = self.down(functional.silu(self.gate(normal)) * self.up(normal))
        return hidden + functional.dropout(change, dropout)


class Llama(Teacher):
    written: Tensor  # the input for each word in each shape

    def __init__(self, model: Pretrained, inputs: Inputs) -> None:
        size, config = len(inputs.vocabulary), model.config
        super().__init__(model, size, inputs.recipe.network.n_step)
        self.longest, self._rope_base = config["max_position_embeddings"], config["rope_theta"]
        self._head_width = config["hidden_size"] // config["num_attention_heads"]
        self._shared_heads = config["num_key_value_heads"]
        self.layers = nn.ModuleList(
            _Layer(model, f"layers.{n}") for n in range(config["num_hidden_layers"])
        )
        self.exit_norm = model.norm("norm")
        table, pieces = model.tensors["embed_tokens.weight"], _pieces(model, inputs)
        vectors, centre = word_inputs(table, pieces)
        self.register_buffer("written", (vectors + centre).unflatten(0, (size, -1)))
        self.corrections = nn.Parameter(torch.zeros_like(self.words))
        self._start_outputs(model.tensors.get("lm_head.weight", table), pieces, inputs)

    @torch.no_grad()
    def _start_outputs(self, table: Tensor, pieces: list[list[int]], inputs: Inputs) -> None:
        """A word starts as likely as its first token, shared among the words that start so."""
        stream, size = inputs.streams[Split.TRAINING], len(self.words)
        self.word_shape_bias.copy_(torch.from_numpy(shape_bias(stream.ids, stream.shapes, size)))
        nn.init.zeros_(self.to_shape.weight)
        shares = self.word_shape_bias.softmax(1)
        firsts = torch.tensor([word[0] for word in pieces])
        vectors = mean_vectors(table, pieces).lerp(table[firsts], _FIRST_TOKEN_SHARE)
        words = (vectors.unflatten(0, (size, -1)) * shares[..., None]).sum(1)
        self.words.copy_(words - words.mean(0))
        uses = (torch.from_numpy(inputs.smoothed_counts() + 1)[:, None] * shares).flatten()
        rivals = torch.from_numpy(np.bincount(firsts, uses))[firsts]
        self.word_bias.copy_((uses / rivals).log().view(size, -1).mul(shares).sum(1, keepdim=True))

    def vectors(self) -> list[Tensor]:
        return [self.words, self.corrections]

    def new_cache(self, runs: int, length: int) -> Tensor:
        sizes = len(self.layers), 2, runs, self._shared_heads, length, self._head_width
        return self.written.new_empty(sizes)

    def queries(self, tokens: Tensor, shapes: Tensor, cache: Tensor | None = None) -> Tensor:
        """With a cache, `tokens` are all that it is to hold, or only the last one."""
        hidden = self.written[tokens, shapes] + self.look_up(tokens, self.corrections)
        end = tokens.shape[1] if cache is None else cache.shape[-2]
        turns = self._turns(torch.arange(end - tokens.shape[1], end, device=tokens.device))
        for number, layer in enumerate(self.layers):
            hidden = layer(hidden, turns, None if cache is None else cache[number], self.dropout)
        query: Tensor = self.exit_norm(hidden)
        return query

    def _turns(self, places: Tensor) -> Tensor:
        """The cosines and signed sines of rotary positions (Su et al. 2021)."""
        steps = torch.arange(0, self._head_width, 2, device=places.device) / self._head_width
        angles = places[:, None, None] * self._rope_base**-steps
        angles = torch.cat([-angles, angles], -1)
        return torch.stack([angles.cos(), angles.sin()])


def _pieces(model: Pretrained, inputs: Inputs) -> list[list[int]]:
    """The model's tokens for each of our own in each shape, as they would stand in a text."""
    spellings = list(inputs.vocabulary.spellings)
    spellings[LINE_ID] = "\n"
    symbols = [Unit.WORD.append("a", symbol)[1:] for symbol in spellings[:FIRST_WORD_ID]]
    texts = [symbol for symbol in symbols for _ in Shape]
    texts += [" " + reshape(word, shape) for word in spellings[FIRST_WORD_ID:] for shape in Shape]
    pieces = split_texts(model.name, texts)
    for shape in Shape:
        pieces[START_ID * len(Shape) + shape] = [model.config["bos_token_id"]]
    return pieces
