"""A training recipe: every choice that shapes a model, read from TOML."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from nplm_keyboard.documents.reading import read_text
from nplm_keyboard.errors import TrainingError, reason
from nplm_keyboard.model_format import NetworkSizes

Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(gt=0)]


class CorpusRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    validation_share: Annotated[float, Meta(ge=0, le=0.5)] = 0.05
    #: How often a file is drawn, relative to its size; keys are file-name patterns.
    weights: dict[str, Rate] = {}


class VocabularyRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    size: Count = 50_000
    #: Files of correct words, one a line, commonest list first. With none, no word is a typo.
    word_lists: tuple[str, ...] = ()


class Schedule(Struct, frozen=True, forbid_unknown_fields=True):
    #: Tokens to train on. By default, four passes over the corpus and at least 200 steps.
    tokens: Count | None = None
    batch_tokens: Count = 2048
    rivals: Annotated[int, Meta(ge=2)] = 2048
    learning_rate: Rate = 0.003
    embedding_rate: Rate = 0.003
    weight_decay: Annotated[float, Meta(ge=0)] = 0.05
    decay_share: Annotated[float, Meta(ge=0, le=1)] = 0.7


class BlendRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    ngram_order: Annotated[int, Meta(ge=2, le=6)] = 4
    ngram_entries: Count = 1_000_000
    #: Held-out words on which the blend's weights are fitted.
    words: Count = 20_000


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 1
    #: A GPT-2-style model, by Hugging Face name or folder, whose token vectors start the words'.
    pretrained_embeddings: str | None = None
    corpus: CorpusRecipe = msgspec.field(default_factory=CorpusRecipe)
    vocabulary: VocabularyRecipe = VocabularyRecipe()
    network: NetworkSizes = NetworkSizes()
    schedule: Schedule = Schedule()
    blend: BlendRecipe = BlendRecipe()


def read_recipe(path: Path) -> Recipe:
    try:
        return msgspec.toml.decode(read_text(path), type=Recipe)
    except msgspec.DecodeError as error:
        raise TrainingError(f"The recipe {path} is not valid: {reason(error)}.") from error
