"""All that prediction knows about the writer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from nplm_keyboard.model.memory import Memory
from nplm_keyboard.model.word_table import WordTable, table_arrays

#: A word that no model has is offered from this many uses.
MIN_USES = 2


class AddedWords:
    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.spellings = spellings  # by key

    @cached_property
    def table(self) -> WordTable | None:
        keys = sorted(self.spellings)
        return WordTable(table_arrays(keys, [self.spellings[k] for k in keys])) if keys else None


@dataclass(frozen=True)
class Writer:
    memory: Memory = field(default_factory=Memory)
    added: AddedWords = field(default_factory=lambda: AddedWords({}))
    #: Whether they have hidden or forgotten the word with this key, after tokens with those.
    bars: Callable[[str, Sequence[str]], bool] = lambda key, before: False

    @cached_property
    def tables(self) -> list[WordTable]:
        """Of the words that they have written or added."""
        tables = [*(segment.words for segment in self.memory.segments), self.added.table]
        return [table for table in tables if table]
