"""A training recipe: every choice that shapes a model."""

from enum import StrEnum
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.units import Unit

#: A key that is not in a Recipe, which has the tokens that it comes to.
PASSES = "schedule.passes"

Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(gt=0)]
Decay = Annotated[float, Meta(ge=0)]
Dropout = Annotated[float, Meta(ge=0, lt=1)]
Share = Annotated[float, Meta(ge=0, le=0.4)]


class Curve(StrEnum):
    LINEAR = "linear"
    CONSTANT = "constant"
    STEP = "step"
    EXPONENTIAL = "exponential"
    COSINE = "cosine"


class CorpusRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    unit: Unit = Unit.WORD
    validation_share: Share = 0.1
    test_share: Share = 0.1
    #: How often a file is drawn, relative to its size; keys are file-name patterns.
    weights: dict[str, Rate] = {}


class VocabularyRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    size: Count = 50_000
    min_count: Count = 1
    han_only: bool = False
    #: Files of correct words, one a line, commonest list first. With none, no word is a typo.
    word_lists: tuple[str, ...] = ()
    #: How many files must hold an unlisted name for it to enter the lexicon.
    name_files: Count = 1
    #: Words, in lower case, that the corpus overuses. They are read as unknown.
    leave_out: tuple[str, ...] = ()


class TeacherRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    #: A RoBERTa model, by Hugging Face name or folder, for the network to learn from.
    model: str | None = None
    #: Whether it predicts at a mask, as in pretraining. That takes twice as long.
    masked: bool = True
    tokens: Count = 10_000_000
    batch_tokens: Count = 8192
    learning_rate: Rate = 0.0002
    dropout: Dropout = 0.1
    #: Copies of the corpus with some words swapped, which the teacher labels too.
    variants: Annotated[int, Meta(ge=0, le=100)] = 3
    #: How much the corpus's own next token counts beside the teacher's guesses.
    truth_share: Annotated[float, Meta(ge=0, le=0.9)] = 0.125


class Schedule(Struct, frozen=True, forbid_unknown_fields=True):
    tokens: Count = 1_000_000
    batch_tokens: Count = 2048
    rivals: Annotated[int, Meta(ge=2)] = 2048
    learning_rate: Rate = 0.003
    embedding_rate: Rate | None = None  # by default, the learning rate
    weight_decay: Decay = 0.05
    embedding_decay: Decay = 0.0
    dropout: Dropout = 0.0
    curve: Curve = Curve.LINEAR
    decay_share: Annotated[float, Meta(ge=0, le=1)] = 0.7
    #: Validations in a row that may bring no gain before the run stops.
    patience: Count = 5


class BlendRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    mix: bool = True  # whether a network gets an n-gram beside it
    ngram_order: Annotated[int, Meta(ge=2, le=8)] = 4
    ngram_entries: Count = 3_500_000
    #: Held-out words on which the ranker is fitted.
    words: Count = 20_000


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 1
    #: A GPT-2 or BERT model, by Hugging Face name or folder, whose vectors start the words'.
    pretrained_embeddings: str | None = None
    corpus: CorpusRecipe = msgspec.field(default_factory=CorpusRecipe)
    vocabulary: VocabularyRecipe = VocabularyRecipe()
    teacher: TeacherRecipe = TeacherRecipe()
    network: Design = Design()
    schedule: Schedule = Schedule()
    blend: BlendRecipe = BlendRecipe()
