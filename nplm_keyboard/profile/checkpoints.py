"""Fine-tuned networks. They live in the database, so forgetting a word retires them atomically."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from nplm_keyboard.profile.checkpoint_data import (
    TunedNetwork,
    read_network,
    trained_words,
    write_network,
)
from nplm_keyboard.profile.database import Database, Work
from nplm_keyboard.profile.schema import number
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.tokeniser import Kind, tokenise

KEPT = 3


class Scores(NamedTuple):
    """On held-out personal text, without a checkpoint and with it."""

    perplexity_before: float
    perplexity_after: float
    savings_before: float | None = None  # of keys, in per cent
    savings_after: float | None = None


@dataclass(frozen=True)
class CheckpointInfo:
    id: int
    created: str
    base: str  # the identity of the model that it was tuned from
    active: bool
    last_sentence: int
    perplexity_before: float
    perplexity_after: float
    savings_before: float | None
    savings_after: float | None

    @property
    def scores(self) -> Scores:
        return Scores(*(getattr(self, name) for name in Scores._fields))

    @property
    def gain(self) -> str:
        if self.savings_before is None:
            return tr("perplexity {0:.1f} to {1:.1f}", *self.scores[:2])
        return tr("{0:.1f}% to {1:.1f}% of keys saved", *self.scores[2:])


def list_checkpoints(connection: Connection) -> list[CheckpointInfo]:
    """Oldest first."""
    query = f"""SELECT id, created, base, active, last_sentence, {", ".join(Scores._fields)}
        FROM checkpoints ORDER BY id"""
    rows = connection.execute(query)
    return [CheckpointInfo(n, made, base, bool(on), *rest) for n, made, base, on, *rest in rows]


def live_checkpoints(connection: Connection) -> dict[str, int]:
    """For each base model, its newest that has not been rolled back."""
    query = "SELECT base, max(id) FROM checkpoints WHERE active GROUP BY base"
    return dict(connection.execute(query).fetchall())


def insert_checkpoint(
    connection: Connection, base: str, tuned: TunedNetwork, last_sentence: int, scores: Scores
) -> None:
    row = datetime.now().isoformat(" ", "minutes"), base, last_sentence, *Scores(*scores)
    query = "INSERT INTO checkpoints VALUES (NULL, ?, ?, 1, ?, ?, ?, ?, ?, 0)"
    write_network(connection, connection.execute(query, row).lastrowid or 0, tuned)
    # Tuning one language must not push out another's checkpoints.
    live = live_checkpoints(connection).values()
    own = [info for info in list_checkpoints(connection) if info.base == base]
    own.sort(key=lambda info: (info.id in live, info.active, info.id), reverse=True)
    _delete(connection, (info.id for info in own[KEPT:]))


def _delete(connection: Connection, checkpoints: Iterable[int]) -> None:
    connection.executemany("DELETE FROM checkpoints WHERE id = ?", zip(checkpoints))


def words_in(texts: Iterable[str]) -> set[str]:
    return {token.key for text in texts for token in tokenise(text) if token.kind is Kind.WORD}


def retire_checkpoints(
    connection: Connection, sentence: int, is_tainted: Callable[[list[str]], bool] = lambda _: True
) -> int:
    """Delete those trained since `sentence` was stored, if their words are tainted; count them."""
    query = "SELECT id FROM checkpoints WHERE last_sentence >= ?"
    tainted = [
        checkpoint
        for (checkpoint,) in connection.execute(query, (sentence,)).fetchall()
        if (seen := trained_words(connection, checkpoint)) is None or is_tainted(seen)
    ]
    _delete(connection, tainted)
    return len(tainted)


class Checkpoints:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[CheckpointInfo]:
        """Oldest first."""
        return self._database.read(list_checkpoints)

    def live(self) -> list[CheckpointInfo]:
        """The one in use for each model that has any."""
        live = self._database.read(live_checkpoints).values()
        return [info for info in self.all() if info.id in live]

    def trained_words(self, checkpoint: int) -> list[str]:
        return self._database.read(lambda connection: trained_words(connection, checkpoint)) or []

    def live_network(self, base: str) -> TunedNetwork | None:
        """A damaged one is deleted, and the one before it takes its place."""

        def read(connection: Connection) -> tuple[int, TunedNetwork | None]:
            checkpoint = live_checkpoints(connection).get(base, 0)
            return checkpoint, read_network(connection, checkpoint)

        while True:
            checkpoint, tuned = self._database.read(read)
            if tuned or not checkpoint:
                return tuned
            self.discard(checkpoint)

    def discard(self, damaged: int) -> None:
        self._database.write(lambda connection: _delete(connection, [damaged]))
        self._database.tell(
            tr("Checkpoint {0} was damaged, so it was deleted; fine-tune to make another.", damaged)
        )

    def drop_all_but(self, bases: Iterable[str]) -> None:
        """Of the models that are no longer there, only the last few checkpoints are kept."""
        present = set(bases)
        others = [info.id for info in self.all() if info.base not in present]
        if others[:-KEPT]:
            self._database.write(lambda connection: _delete(connection, others[:-KEPT]))

    def add(
        self,
        base: str,
        tuned: TunedNetwork,
        last_sentence: int,
        scores: Scores,
        is_current: Work[bool] = lambda _: True,
    ) -> bool:
        """Refused unless the text that it was trained on `is_current` still."""

        def work(connection: Connection) -> bool:
            if current := is_current(connection):
                insert_checkpoint(connection, base, tuned, last_sentence, scores)
            return current

        return self._database.write(work)

    def roll_back(self, to: int | None = None) -> None:
        """Go to checkpoint `to`, or by default leave the newest. 0 leaves those of every model."""

        def work(connection: Connection) -> None:
            known = list_checkpoints(connection)
            active = [info.id for info in known if info.active]
            if to is None and not active:
                raise ProfileError(tr("No checkpoint is in use, so there is nothing to roll back."))
            if to and to not in [info.id for info in known]:
                raise ProfileError(tr("There is no checkpoint number {0}.", to))
            if number(connection, "SELECT saw_secrets FROM checkpoints WHERE id = ?", to):
                raise ProfileError(
                    tr("Checkpoint {0} may have been trained on a password; fine-tune again.", to)
                )
            if to is None:
                connection.execute("UPDATE checkpoints SET active = 0 WHERE id = ?", active[-1:])
            else:
                connection.execute(
                    """UPDATE checkpoints SET active = (id = :to OR (id < :to AND active))
                    WHERE :to = 0 OR base = (SELECT base FROM checkpoints WHERE id = :to)""",
                    {"to": to},
                )

        self._database.write(work)
