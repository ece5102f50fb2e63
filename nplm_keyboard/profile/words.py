"""The writer's choices about single words: added, hidden, forgotten and abbreviated."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from sqlite3 import Connection
from typing import Self

from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.profile.forms import stems_of
from nplm_keyboard.system.translation import tr, tr_count
from nplm_keyboard.text.casing import caseless
from nplm_keyboard.text.tokeniser import tokenise


@dataclass(frozen=True, eq=False)
class WordChoices:
    added: dict[str, str] = field(default_factory=dict)  # key -> spelling
    hidden: frozenset[str] = frozenset()
    forgotten: Forgotten = field(default_factory=Forgotten)
    #: By key, but one that was given in capitals keeps them.
    abbreviations: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, connection: Connection, added: dict[str, str] | None = None) -> Self:
        """Give `added` if it is known not to have changed."""
        query = "SELECT key, added_spelling FROM words WHERE added_spelling NOT NULL"
        return cls(
            dict(connection.execute(query).fetchall()) if added is None else added,
            frozenset(key for (key,) in connection.execute("SELECT key FROM words WHERE hidden")),
            Forgotten.load(connection),
            dict(connection.execute("SELECT key, expansion FROM abbreviations").fetchall()),
        )

    def bars(self, key: str, before: Sequence[str] = ()) -> bool:
        """Whether it is hidden or forgotten in any form, or ends a hidden name begun `before`."""
        for stem in stems_of(caseless(key)) if self.hidden else ():
            for start in self._starts.get(stem, ()):
                if [*map(caseless, before[len(before) - len(start) :])] == start:
                    return True
        return self.forgotten.holds(key) and key not in self.added

    @cached_property
    def _starts(self) -> dict[str, list[list[str]]]:
        """By a hidden entry, and by its last token: the tokens that come before that in it."""
        starts: dict[str, list[list[str]]] = {}
        for entry in map(caseless, self.hidden):
            starts.setdefault(entry, []).append([])
            if not entry.isalpha() and len(keys := [one.key for one in tokenise(entry)]) > 1:
                starts.setdefault(keys[-1], []).append(keys[:-1])
        return starts

    @cached_property
    def short_lengths(self) -> list[int]:
        """Of the abbreviations, longest first."""
        return sorted(set(map(len, self.abbreviations)), reverse=True)


@dataclass
class WordReport:
    """Of a batch, in which a bad entry stops no other."""

    done: int = 0
    problems: list[str] = field(default_factory=list)  # a sentence for each bad entry

    @property
    def message(self) -> str:
        done = tr_count(self.done, "{0} entry", "{0:,} entries")
        return tr("Took in {0}; skipped {1:,}.", done, len(self.problems))
