"""A RoBERTa model as a teacher."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model.vocabulary import START_ID
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.network.counted import frequency_bias
from nplm_keyboard.training.network.pretrained import split_words
from nplm_keyboard.training.network.teacher.base import Pretrained, Teacher, word_inputs

_FIRST_POSITION = 2  # RoBERTa's numbering


class _Layer(nn.Module):
    def __init__(self, model: Pretrained, name: str) -> None:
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


class Roberta(Teacher):
    def __init__(self, model: Pretrained, inputs: Inputs) -> None:
        super().__init__(model, len(inputs.vocabulary), inputs.recipe.network.n_step)
        self.masked = inputs.recipe.teacher.masked
        texts = [*inputs.vocabulary.spellings, "<mask>"]
        texts[START_ID] = "<s>"
        table = model.tensors["embeddings.word_embeddings.weight"]
        vectors, centre = word_inputs(table, split_words(model.name, texts))
        self.words, self.mask = (
            nn.Parameter(vectors[:-1].clone()),
            nn.Parameter(vectors[-1].clone()),
        )
        self.word_bias.data = torch.from_numpy(frequency_bias(inputs.smoothed_counts()))
        positions = model.tensors["embeddings.position_embeddings.weight"][_FIRST_POSITION:]
        kind = model.tensors["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Parameter(positions + kind + centre)
        self.longest = len(positions)
        self.entry_norm = model.norm("embeddings.LayerNorm")
        self.layers = nn.ModuleList(
            _Layer(model, f"encoder.layer.{n}") for n in range(model.config["num_hidden_layers"])
        )
        self.to_word = model.linear("lm_head.dense")
        self.exit_norm = model.norm("lm_head.layer_norm")
        # Whole words' vectors are not those that it was trained on, so it starts less sure.
        self.sharpness = nn.Parameter(torch.tensor(0.4))

    def scales(self) -> list[Tensor]:
        return [self.sharpness]

    def queries(self, tokens: Tensor, shapes: Tensor) -> Tensor:
        length = tokens.shape[1]
        hidden = self.look_up(tokens, self.words) + self.shape_vectors(shapes)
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
