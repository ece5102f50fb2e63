"""What prediction reads of the profile, kept up to date whichever process changes it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from sqlite3 import Connection

from nplm_keyboard.model.indexing import build_segment
from nplm_keyboard.model.memory import Memory, Segment, Sentence
from nplm_keyboard.profile.checkpoint_data import TunedNetwork
from nplm_keyboard.profile.checkpoints import Checkpoints, live_checkpoints
from nplm_keyboard.profile.database import BusyError, Database
from nplm_keyboard.profile.index import (
    TAIL_WORDS,
    Index,
    latest_sentences,
    read_sentences,
    tail_start,
)
from nplm_keyboard.profile.locking import Signature, signature_of
from nplm_keyboard.profile.removal import removed_sittings
from nplm_keyboard.profile.schema import Part, last_change, last_sentence, revisions
from nplm_keyboard.profile.screening import is_screened, screen_stored_text
from nplm_keyboard.profile.segment_files import SegmentFile, list_segments
from nplm_keyboard.profile.words import WordChoices
from nplm_keyboard.system.errors import ProfileError

_KEY_PATIENCE = 1.0  # seconds that a key waits for another process's commit
_RELEASE_SECONDS = 1.0  # by then the key that met a change has let go of the old index


@dataclass(frozen=True)
class Snapshot:
    """It, and each of its parts, stays the same object for as long as it is unchanged."""

    memory: Memory = field(default_factory=Memory)
    choices: WordChoices = field(default_factory=WordChoices)
    checkpoints: dict[str, int] = field(default_factory=dict)  # the live one, by base model
    latest: tuple[Sentence, ...] = ()
    #: Differs once text has been forgotten or removed.
    removals: str | None = None
    #: Nothing more is stored for these, as their source was removed.
    removed_sittings: frozenset[str] = frozenset()


def _release_later(segments: list[Segment | None]) -> None:
    """Whoever last lets go of a large deleted file waits for its pages to be freed."""
    timer = threading.Timer(_RELEASE_SECONDS, segments.clear)
    timer.daemon = True
    timer.start()


class Snapshots:
    """Typing goes on with what is loaded if the profile cannot be read."""

    def __init__(self, database: Database, index: Index) -> None:
        self._database, self._index = database, index
        self._lock = threading.Lock()
        self._snapshot = Snapshot()
        # The store as it was when last loaded, found busy, and tended.
        self._loaded: Signature = ()
        self._busy: Signature = ()
        self._tended: Signature = ()
        self._revisions: dict[str, str] = {}
        self._text_state: object = None
        self._mapped: dict[SegmentFile, Segment | None] = {}
        self._verified: set[SegmentFile] = set()
        self._networks: dict[str, tuple[object, TunedNetwork | None]] = {}
        self._told: set[str] = set()
        self._has_screened = False

    @property
    def last(self) -> Snapshot:
        """It never waits, and so may be a moment old."""
        return self._snapshot

    def current(self) -> Snapshot:
        """One look at the file while nothing has changed, and little work when something has."""
        signature = signature_of(self._database.path)
        with self._lock:
            if signature is None or signature != self._loaded:
                patience = 0 if signature and signature == self._busy else _KEY_PATIENCE
                self._busy = signature
                with self._bearing_trouble():
                    self._database.read(self._load, patience=patience)
                    self._loaded = signature
            return self._snapshot

    def network(self, base: str) -> TunedNetwork | None:
        """The live checkpoint of the model with this identity."""
        checkpoint = self.current().checkpoints.get(base)
        if checkpoint is None:
            self._networks.pop(base, None)
            return None
        if self._networks.get(base, (None,))[0] != checkpoint:
            self._networks[base] = checkpoint, None
            with self._bearing_trouble():
                tuned = Checkpoints(self._database).live_network(base)
                self._networks[base] = checkpoint, tuned
        return self._networks[base][1]

    def tend(self, *, thoroughly: bool = False) -> None:
        """Off the key's path: mend an index that is missing, damaged or was left unfinished.

        `thoroughly` also reads each new file of it once, to test its checksum.
        """
        signature, folder = signature_of(self._database.path), self._database.folder
        if folder is None or signature == ():
            return
        with self._bearing_trouble(), self._database.blaming():
            is_new = signature is None or signature != self._tended
            # Only once, or two programs with other cues would take turns at it for ever.
            if not (self._has_screened or self._database.read(is_screened)):
                self._database.write(screen_stored_text)
            self._has_screened = True
            self.current()
            mapped = self._mapped
            damaged = [
                one.file
                for one, segment in mapped.items()
                if not segment
                or not one.is_sound(folder, thoroughly=thoroughly and one not in self._verified)
            ]
            if thoroughly:
                self._verified = set(mapped)
            if damaged:
                self._index.unlist(damaged)
            if (is_new or damaged) and self._index.update(wait=not thoroughly):
                self._tended = signature
        self.current()

    @contextmanager
    def _bearing_trouble(self) -> Iterator[None]:
        try:
            yield
        except BusyError:
            pass  # it is tried again with the next key
        except ProfileError as error:
            if str(error) not in self._told:
                self._told.add(str(error))
                self._database.tell(str(error))

    def _load(self, connection: Connection) -> None:
        old, tokens = self._snapshot, revisions(connection)
        stale = {part for part in Part if tokens.get(part) != self._revisions.get(part)}
        choices = old.choices
        if stale & {Part.WORDS, Part.ADDED}:
            choices = WordChoices.load(connection, None if Part.ADDED in stale else choices.added)
        checkpoints = live_checkpoints(connection)
        removals = tokens.get(Part.REMOVALS)
        memory = self._load_memory(connection, removals)
        latest = old.latest if memory is old.memory else latest_sentences(connection)
        removed = removed_sittings(connection) if Part.REMOVALS in stale else old.removed_sittings
        new = Snapshot(memory, choices, checkpoints, latest, removals, removed)
        self._snapshot, self._revisions = old if new == old else new, tokens

    def _load_memory(self, connection: Connection, removals: str | None) -> Memory:
        files, last = list_segments(connection), last_sentence(connection)
        state = files, last, last_change(connection), removals
        if state == self._text_state:
            return self._snapshot.memory
        folder, known = self._database.folder, self._mapped
        self._mapped = {f: known.get(f) or f.map(folder) for f in files} if folder else {}
        if replaced := [known[file] for file in known.keys() - self._mapped.keys()]:
            _release_later(replaced)
        segments = [segment for segment in self._mapped.values() if segment]
        # Anything else that is uncovered is being indexed by the process that wrote it.
        start = tail_start(connection, files[-1].last if files else 0, TAIL_WORDS)
        if tail := read_sentences(connection, start + 1, last):
            segments.append(build_segment(tail))
        self._text_state = state
        return Memory(segments)
