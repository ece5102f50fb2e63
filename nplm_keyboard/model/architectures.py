"""The kinds of model, their sizes, and the tensors that each one stores."""

from enum import StrEnum
from math import prod
from typing import Annotated

from msgspec import Meta, Struct

from nplm_keyboard.model.vocabulary import FIRST_WORD_ID
from nplm_keyboard.text.casing import Shape

NORM_EPSILON = 1e-5
Size = Annotated[int, Meta(ge=1, le=4096)]
Shapes = dict[str, tuple[int, ...]]


class Architecture(StrEnum):
    NPLM = "nplm"
    NPLM_2003 = "nplm-2003"
    LSTM = "lstm"
    GRU = "gru"
    NGRAM = "ngram"


#: The fields of a Design that mean something to each architecture.
SIZES_OF = {
    Architecture.NPLM: ("n_step", "near", "pools", "embedding", "hidden", "inner", "layers"),
    Architecture.NPLM_2003: ("n_step", "embedding", "hidden", "direct"),
    Architecture.LSTM: ("n_step", "embedding", "hidden", "layers"),
    Architecture.GRU: ("n_step", "embedding", "hidden", "layers"),
    Architecture.NGRAM: (),
}
_GATES = {Architecture.LSTM: 4, Architecture.GRU: 3}


class Design(Struct, frozen=True, forbid_unknown_fields=True):
    """Every network turns a context into a state, and that into a query for the table `words`."""

    architecture: Architecture = Architecture.NPLM
    n_step: Size = 1  # tokens of context
    near: Size = 1  # the latest of them, concatenated one by one
    pools: Size = 2  # learned weighted sums of all of them
    embedding: Size = 64
    hidden: Size = 128
    inner: Size = 128  # the width inside a residual block
    layers: Annotated[int, Meta(ge=0, le=64)] = 1
    direct: bool = False  # connections from the context straight to the output

    def __post_init__(self) -> None:
        if self.near > self.n_step:
            raise ValueError(f"near ({self.near}) is larger than n_step ({self.n_step})")
        if self.architecture in _GATES and not self.layers:
            raise ValueError(f"{self.architecture} needs at least one layer")

    @property
    def sizes(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in SIZES_OF[self.architecture]}

    @property
    def state_width(self) -> int:
        # An n-gram's stand-in for a network knows only which symbol, if any, came last.
        return FIRST_WORD_ID + 1 if self.architecture is Architecture.NGRAM else self.hidden

    @property
    def query_width(self) -> int:
        if self.architecture is Architecture.NPLM_2003:
            return self.hidden + self.direct * self.n_step * self.embedding
        return 1 if self.architecture is Architecture.NGRAM else self.embedding

    def tensor_shapes(self, vocabulary_size: int) -> Shapes:
        return self._body_shapes(vocabulary_size) | {
            "words": (vocabulary_size, self.query_width),
            "word_bias": (vocabulary_size, 1),
            "word_shape_bias": (vocabulary_size, len(Shape)),
            "to_shape.weight": (len(Shape), self.state_width),
            "to_shape.bias": (len(Shape),),
            "to_word_capital.weight": (self.query_width, self.state_width),
        }

    def weight_count(self, vocabulary_size: int) -> int:
        return sum(map(prod, self.tensor_shapes(vocabulary_size).values()))

    def _body_shapes(self, vocabulary_size: int) -> Shapes:
        width, hidden = self.embedding, self.hidden
        if self.architecture is Architecture.NGRAM:
            return {}
        body: Shapes = {"shapes": (len(Shape), width)}
        if self.architecture is Architecture.NPLM_2003:
            body["inputs"] = (vocabulary_size, width)
            return body | {"entry.weight": (hidden, self.n_step * width), "entry.bias": (hidden,)}
        body |= {"to_word.weight": (width, hidden), "to_word.bias": (width,)}
        if gates := _GATES.get(self.architecture):
            for layer in range(self.layers):
                body[f"cells.{layer}.weight_ih"] = (gates * hidden, hidden if layer else width)
                body[f"cells.{layer}.weight_hh"] = (gates * hidden, hidden)
                body[f"cells.{layer}.bias_ih"] = body[f"cells.{layer}.bias_hh"] = (gates * hidden,)
            return body
        for layer in range(self.layers):
            body[f"blocks.{layer}.gate.weight"] = (self.inner, hidden)
            body[f"blocks.{layer}.up.weight"] = (self.inner, hidden)
            body[f"blocks.{layer}.down.weight"] = (hidden, self.inner)
        return body | {
            "pool_ages": (self.pools, self.n_step),
            "pool_salience": (self.pools, width),
            "pool_direct": (self.pools, width),
            "entry.weight": (hidden, (self.near + self.pools) * width),
            "entry.bias": (hidden,),
        }
