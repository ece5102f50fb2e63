"""The whole profile, and the changes that reach beyond its store into its other files."""

from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from sqlite3 import Connection

from nplm_keyboard.profile import removal, transfer
from nplm_keyboard.profile.checkpoints import Checkpoints
from nplm_keyboard.profile.database import Database
from nplm_keyboard.profile.forgetting import Forgetting, deletions
from nplm_keyboard.profile.index import Index
from nplm_keyboard.profile.salvage import Salvage
from nplm_keyboard.profile.schema import Part, note, revisions, touch
from nplm_keyboard.profile.screening import UNTOLD
from nplm_keyboard.profile.settings_file import SettingsFile
from nplm_keyboard.profile.snapshots import Snapshots
from nplm_keyboard.profile.texts import Texts
from nplm_keyboard.profile.word_changes import Words
from nplm_keyboard.system.atomic import remove_strays
from nplm_keyboard.system.errors import ProfileError, reason
from nplm_keyboard.system.translation import tr, tr_count

_ERASED_TABLES = "segments sources words forgotten abbreviations checkpoints removed_sittings"


class Profile:
    def __init__(self, folder: Path | None, tell: Callable[[str], None]) -> None:
        """`tell` hears of trouble that was dealt with. With no folder, nothing can be stored."""
        self.database = Database(folder, tell)
        self.settings = SettingsFile(folder, tell)
        self.texts = Texts(self.database)
        self.words = Words(self.database)
        self.checkpoints = Checkpoints(self.database)
        self.index = Index(self.database)
        self.snapshots = Snapshots(self.database, self.index)

    def update_index(self) -> None:
        """After a write. The text is safe by then, so trouble here is only told."""
        try:
            self.index.update()
        except ProfileError as error:
            self.database.tell(str(error))

    def forget(self, words: Iterable[str], lexicon: Collection[str]) -> Forgetting:
        """`lexicon` has the keys of real words, none of which goes unless it is named."""
        gone = self.words.forget(words, lexicon)
        if gone.words:
            try:
                self._salvage_copies()
            finally:
                gone.copies = self.leave_no_trace()
        return gone

    def remove_sources(self, sources: Collection[int]) -> str:
        """Delete their text, and each checkpoint that may have seen it. Says what went."""

        def work(connection: Connection) -> int:
            known = {source for (source,) in connection.execute("SELECT id FROM sources")}
            if missing := [source for source in sources if source not in known]:
                raise ProfileError(tr("There is no source number {0}.", missing[0]))
            return sum(removal.delete_source(connection, source) for source in sources)

        self._salvage_copies()
        others = deletions(self.database.write(work), self.leave_no_trace())
        removed = tr_count(len(sources), "Removed {0} source.", "Removed {0:,} sources.")
        return " ".join([removed, *others])

    def count_secrets(self) -> int:
        return self.database.read(removal.count_secrets)

    def take_untold_secrets(self) -> int:
        """How many stored sentences may hold a secret, if the writer has yet to be told; else 0."""

        def work(connection: Connection) -> int:
            untold = connection.execute("DELETE FROM revisions WHERE part = ?", (UNTOLD,)).rowcount
            return removal.count_secrets(connection) if untold else 0

        return self.database.write(work) if UNTOLD in self.database.read(revisions) else 0

    def delete_secrets(self) -> int:
        self._salvage_copies()
        deleted = self.database.write(removal.delete_secrets)
        self.leave_no_trace()
        return deleted

    def leave_no_trace(self) -> int:
        """Of deleted text, in any file. Returns how many salvaged stores were deleted."""
        salvaged = self.database.read(revisions)
        copies = self._delete([p for p in self.database.set_aside_files() if p.name in salvaged])
        remove_strays(self.database.require_folder())
        self.index.update()
        self.database.compact()
        return copies

    def _salvage_copies(self) -> None:
        """Earlier versions set a damaged store aside without saving anything from it."""
        for path in self.database.set_aside_files():
            if path.name not in self.database.read(revisions):
                if other := transfer.read_store(path):
                    self._merge(other)
                    self.database.tell(tr("What could be read of {0} was put back.", path))
                self.database.write(partial(note, part=path.name, token="salvaged"))

    def export(self, path: Path) -> None:
        transfer.export(self.database, self.settings.stored(), path)

    def import_from(self, path: Path) -> None:
        """Add an export, or a copy of a store, to this profile."""
        other = transfer.read_store(path)
        if other is None:
            raise ProfileError(tr("{0} is not an exported profile, or is damaged.", path))
        self._merge(other)
        self.index.update()
        self.database.compact()
        if settings := transfer.settings_of(other):
            self.settings.change(**settings)
        if not other.is_whole:
            self.database.tell(tr("{0} is damaged; what could be read was imported.", path))

    def _merge(self, other: Salvage) -> None:
        with closing(other.store):
            withheld = self.database.write(partial(transfer.merge, other=other.store))
        if withheld:
            self.database.tell(
                tr("Sentences left out, as they may hold a password or a key: {0:,}.", withheld)
            )

    def erase(self) -> None:
        """Everything learned or chosen, with the settings and any store that was set aside."""
        folder = self.database.require_folder()

        def work(connection: Connection) -> None:
            for table in _ERASED_TABLES.split():
                connection.execute(f"DELETE FROM {table}")
            touch(connection, *Part)
            # Consent goes in the same transaction, so that no window can store anything after it.
            self._delete([*self.database.set_aside_files(), *folder.glob("settings.*")])

        self.database.write(work)
        self.leave_no_trace()

    @staticmethod
    def _delete(paths: list[Path]) -> int:
        try:
            for path in paths:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise ProfileError(
                tr("Cannot erase {0}: {1}.", error.filename, reason(error))
            ) from error
        return sum(path.suffix == ".sqlite3" for path in paths)
