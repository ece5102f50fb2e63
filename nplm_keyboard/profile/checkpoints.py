"""Fine-tuned networks. They live in the database, so forgetting a word retires them atomically."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import datetime

from nplm_keyboard.profile.database import Database, Part, revisions, touch
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.detection import LanguageCode, language_of

KEPT = 3


@dataclass(frozen=True)
class CheckpointInfo:
    id: int
    created: str
    base: str  # the identity of the model that it was tuned from
    active: bool
    last_sentence: int
    perplexity_before: float  # on held-out personal text
    perplexity_after: float

    @property
    def gain(self) -> str:
        return tr("{0:.1f} to {1:.1f}", self.perplexity_before, self.perplexity_after)


@dataclass(frozen=True)
class TunedNetwork:
    new_words: list[str]  # keys, in the order of their rows after the vocabulary's
    trained_words: list[str]  # the key of every word that it or its ancestors were trained on
    network: bytes


def list_checkpoints(connection: sqlite3.Connection) -> list[CheckpointInfo]:
    rows = connection.execute("SELECT * FROM checkpoints ORDER BY id")
    return [CheckpointInfo(n, made, base, bool(on), *rest) for n, made, base, on, *rest in rows]


def _live(stored: list[CheckpointInfo]) -> list[CheckpointInfo]:
    newest = {info.base: info for info in stored if info.active}
    return sorted(newest.values(), key=lambda info: info.id)


def live_network(connection: sqlite3.Connection, base: str) -> TunedNetwork | None:
    """The newest checkpoint of this base model that has not been rolled back."""
    row = connection.execute(
        """SELECT new_words, trained_words, network FROM checkpoint_data
        WHERE id = (SELECT max(id) FROM checkpoints WHERE active AND base = ?)""",
        (base,),
    ).fetchone()
    return TunedNetwork(json.loads(row[0]), json.loads(row[1]), row[2]) if row else None


def insert_checkpoint(
    connection: sqlite3.Connection,
    base: str,
    tuned: TunedNetwork,
    last_sentence: int,
    perplexities: tuple[float, float],
) -> None:
    created = datetime.now().isoformat(" ", "minutes")
    number = connection.execute(
        "INSERT INTO checkpoints VALUES (NULL, ?, ?, 1, ?, ?, ?)",
        (created, base, last_sentence, *perplexities),
    ).lastrowid
    connection.execute(
        "INSERT INTO checkpoint_data VALUES (?, ?, ?, ?)",
        (number, json.dumps(tuned.new_words), json.dumps(tuned.trained_words), tuned.network),
    )
    # Tuning one language must not push out the other's checkpoints.
    stored = list_checkpoints(connection)
    live = _live(stored)
    stored.sort(key=lambda info: (info in live, info.active, info.id), reverse=True)
    own, others = ([c for c in stored if (c.base == base) == mine] for mine in (True, False))
    surplus = [(info.id,) for info in own[KEPT:] + others[KEPT:]]
    connection.executemany("DELETE FROM checkpoints WHERE id = ?", surplus)
    touch(connection, Part.CHECKPOINTS)


class Checkpoints:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[CheckpointInfo]:
        """Oldest first."""
        return self._database.read(list_checkpoints)

    def live(self) -> list[CheckpointInfo]:
        """The one in use for each model that has any."""
        return _live(self.all())

    def tuned_languages(self) -> set[LanguageCode]:
        """Those of the checkpoints in use, going by the words that each was trained on."""
        query = "SELECT trained_words FROM checkpoints NATURAL JOIN checkpoint_data WHERE active"
        rows = self._database.read(lambda connection: connection.execute(query).fetchall())
        return {
            language_of(" ".join(json.loads(words))) or LanguageCode.ENGLISH for (words,) in rows
        }

    def add(
        self,
        base: str,
        tuned: TunedNetwork,
        last_sentence: int,
        perplexities: tuple[float, float],
        removals: str | None,
    ) -> bool:
        """Refused if text has been removed since the training began at revision `removals`."""

        def work(connection: sqlite3.Connection) -> bool:
            if revisions(connection).get(Part.REMOVALS) != removals:
                return False
            insert_checkpoint(connection, base, tuned, last_sentence, perplexities)
            return True

        return self._database.write(work)

    def roll_back(self, to: int | None = None) -> None:
        """Go to checkpoint `to`, or by default leave the newest. 0 leaves those of every model."""

        def work(connection: sqlite3.Connection) -> None:
            known = list_checkpoints(connection)
            active = [info.id for info in known if info.active]
            if to is None and not active:
                raise ProfileError(tr("No checkpoint is in use, so there is nothing to roll back."))
            if to and to not in [info.id for info in known]:
                raise ProfileError(tr("There is no checkpoint number {0}.", to))
            if to is None:
                connection.execute("UPDATE checkpoints SET active = 0 WHERE id = ?", active[-1:])
            else:
                connection.execute(
                    """UPDATE checkpoints SET active = (id = ?1 OR (id < ?1 AND active))
                    WHERE ?1 = 0 OR base = (SELECT base FROM checkpoints WHERE id = ?1)""",
                    (to,),
                )
            touch(connection, Part.CHECKPOINTS)

        self._database.write(work)
