"""The stored text as fine-tuning reads it, and whether a checkpoint of it may still be kept."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import Self

from nplm_keyboard.model.memory import Sentence
from nplm_keyboard.profile.checkpoints import words_in
from nplm_keyboard.profile.index import read_sentences
from nplm_keyboard.profile.removal import lacks_any
from nplm_keyboard.profile.schema import Part, last_sentence, revisions


@dataclass(frozen=True)
class TrainingText:
    sentences: list[Sentence]  # all that teach, by document
    last_sentence: int
    removals: str | None

    @classmethod
    def load(cls, connection: Connection) -> Self:
        last, removals = last_sentence(connection), revisions(connection).get(Part.REMOVALS)
        return cls(read_sentences(connection, 0, last), last, removals)

    def is_current(self, connection: Connection) -> bool:
        """False if text has been removed since, other than by small corrections in typing."""
        if revisions(connection).get(Part.REMOVALS) != self.removals:
            return False
        present = {sentence for (sentence,) in connection.execute("SELECT id FROM sentences")}
        gone = (one.text for one in self.sentences if one.id not in present)
        return not lacks_any(connection, words_in(gone))
