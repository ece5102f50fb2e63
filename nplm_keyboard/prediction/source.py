"""What a source of evidence about the next word must supply."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.memory import Stored
from nplm_keyboard.model.mixture import Mixture
from nplm_keyboard.model.vocabulary import UNKNOWN_ID
from nplm_keyboard.prediction.context import Context
from nplm_keyboard.prediction.spelling import Speller
from nplm_keyboard.prediction.words import Words
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.text.casing import Usage

_STEEPNESS, _ONE = np.array(8, np.float32), np.array(1, np.float32)


class Knowledge(NamedTuple):
    """What any source may draw on, whatever the context."""

    model: Model
    words: Words
    mixture: Mixture
    speller: Speller


def knowledge_of(model: Model) -> Knowledge:
    mixture = Mixture(model)
    rare = model.lexicon.shares * mixture.frequency[UNKNOWN_ID]
    frequency = np.concatenate([mixture.frequency, rare])
    speller = Speller(model.vocabulary, model.lexicon, frequency, model.language.key_rows)
    return Knowledge(model, Words(model.vocabulary, model.lexicon), mixture, speller)


class Query(NamedTuple):
    typed: str  # the word so far, as written
    prefix: str  # its key
    size: int  # about how many words the general language should propose
    marks: bool = False  # whether a mark or a line end may come next too

    @property
    def depth(self) -> int:
        """How many completions to look at. A typed capital favours names far down the order."""
        return self.size * (4 if self.typed[:1].isupper() else 1)


class Candidates:
    """The words that any source proposed, in the views that several of them need."""

    def __init__(self, ids: list[int], words: Words, context: Context) -> None:
        self.listed, self.ids, self._words = ids, np.array(ids, np.intp), words
        #: The places of those that are out of vocabulary.
        self.outside: list[int] = (self.ids >= words.first_rare).nonzero()[0].tolist()
        #: With UNKNOWN_ID at those places.
        self.known = words.known(self.ids) if self.outside else self.ids
        #: What the model's own network makes of them.
        self.scores = context.forecast.scores(self.known)
        self._memory = context.writer.memory

    @cached_property
    def stored(self) -> Stored:
        return self._memory.look_up(self._words.hashes_of(self.ids))

    @property
    def keys(self) -> list[str]:
        return self._words.keys_of(self.listed)


class Reading:
    """A source's view of one context. It is made once a word, and asked once a letter."""

    #: Whether its words are the writer's, and so serve in a language that no model has.
    is_personal: ClassVar[bool] = False

    def propose(self, query: Query) -> Sequence[int]:
        return ()

    def describe(self, query: Query, candidates: Candidates, out: Floats) -> None:
        """Fill `out`, of (features, candidates). It comes as zeros, which mean no evidence."""
        raise NotImplementedError

    def usage(self, word: int) -> Usage | None:
        """How a word that is out of vocabulary was written, if the source vouches for it."""
        return None


class Source(Protocol):
    #: The fitted ranker stores these names, and weighs no feature that it has not met.
    features: ClassVar[tuple[str, ...]]

    def read(self, context: Context) -> Reading | None:
        """None where it has nothing to say."""


SourceType = Callable[[Knowledge], Source]


def named(source: str, names: str) -> tuple[str, ...]:
    return tuple(f"{source}.{name}" for name in names.split())


def sources_of(features: Sequence[str]) -> set[str]:
    return {feature.partition(".")[0] for feature in features}


def take_logs(counts: Floats) -> None:
    """In place. Zero for none, and steep enough near it that a faded use still shows."""
    counts *= _STEEPNESS
    counts += _ONE  # log1p is several times slower
    np.log(counts, out=counts)
