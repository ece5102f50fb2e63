"""All that can be done with the profile alone, for which no model is loaded."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from nplm_keyboard.model.format import read_keys
from nplm_keyboard.profile.checkpoints import CheckpointInfo
from nplm_keyboard.profile.forgetting import Forgetting, deletions
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.settings import Settings
from nplm_keyboard.profile.sources import Source
from nplm_keyboard.profile.texts import Learned, Replacement
from nplm_keyboard.profile.words import WordChoices, WordReport
from nplm_keyboard.system.bundled import MODELS
from nplm_keyboard.system.errors import ModelError, ProfileError, reason
from nplm_keyboard.system.reading import MAX_DOCUMENT_BYTES
from nplm_keyboard.system.translation import tr, tr_count
from nplm_keyboard.text.language import installed_languages

if TYPE_CHECKING:
    from nplm_keyboard.documents.importers.report import ImportReport

AnyPath = str | os.PathLike[str]
Tell = Callable[[str], None]
LOG = logging.getLogger("nplm_keyboard")


class _RealWords(Collection[str]):
    """The keys of all bundled models. As a set they would take over 100 MB."""

    def __init__(self) -> None:
        self._lists: list[Collection[str]] = []
        for name in installed_languages():
            with suppress(ModelError):  # a damaged model must not stand in the way of forgetting
                self._lists += read_keys(MODELS / name)

    def __contains__(self, key: object) -> bool:
        return any(key in keys for keys in self._lists)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._lists)

    def __len__(self) -> int:
        return sum(map(len, self._lists))


class Upkeep:
    """Safe to call from several threads, and beside other processes that use the same profile."""

    def __init__(self, profile: Profile, tell: Tell) -> None:
        self.profile, self._tell = profile, tell

    def settings(self) -> Settings:
        return self.profile.settings.load()

    def change_settings(self, **changes: object) -> None:
        """Unlike a bad value in the file, which only resets itself, one given here is refused."""
        try:
            if unknown := sorted(changes.keys() - set(Settings.__struct_fields__)):
                raise ProfileError(tr("There is no setting “{0}”.", unknown[0]))
            msgspec.convert(changes, Settings)
        except msgspec.ValidationError as error:
            raise ProfileError(tr("Cannot change the settings: {0}.", reason(error))) from error
        self.profile.settings.change(**changes)

    def learn(self, text: str) -> Learned:
        """Always learns. Each call is a document, and the same one given again counts once."""
        if len(text) >= MAX_DOCUMENT_BYTES:
            raise ProfileError(f"Give fewer than {MAX_DOCUMENT_BYTES:,} characters at a time.")
        learned = self.profile.texts.give(text)
        self.profile.update_index()
        return learned

    def store_typed(self, document: str, passages: Sequence[str], program: str = "") -> bool:
        """Make the store hold these passages for one sitting. False if there is no consent.

        A pause keeps consent for what was typed before it. Deletions are always taken back.
        """

        def may_learn() -> bool:
            settings = self.settings()
            allowed = not program or program in settings.learning_programs
            return allowed and settings.learning in ("on", "paused")

        consent = self.profile.texts.store_typed(document, passages, program, may_learn)
        self.profile.update_index()
        return consent

    def learn_files(
        self,
        paths: AnyPath | Iterable[AnyPath],
        senders: str | Iterable[str] = (),
        progress: Callable[[int, int], None] = lambda done, total: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> "ImportReport":
        """Files and folders of the writer's own. `senders` are their e-mail addresses."""
        # The parsers cost time and memory that plain typing should not pay.
        from nplm_keyboard.documents.importers.corpus import import_corpus

        replacements: list[Replacement] = []

        def store(name: str, documents: Sequence[str], sender: str) -> int:
            replacements.append(self.profile.texts.replace_file(name, documents, sender))
            return replacements[-1].words

        files = map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)
        own = [senders] if isinstance(senders, str) else senders
        try:
            return import_corpus(files, store, own, progress, cancelled)
        finally:
            self.profile.update_index()
            if any(one.removed_text for one in replacements):
                retired = sum(one.checkpoints for one in replacements)
                if others := deletions(retired, self.profile.leave_no_trace()):
                    self._tell(" ".join([tr("Some text is no longer in its file."), *others]))

    def sources(self) -> list[Source]:
        return self.profile.texts.sources()

    def remove_sources(self, numbers: Iterable[int]) -> str:
        """Delete their text, and the checkpoints trained on it. Says what went."""
        return self.profile.remove_sources(sorted(set(numbers)))

    def word_choices(self) -> WordChoices:
        """Cheap, as it is what suggestions use: it stays as it was if the store cannot be read."""
        return self.profile.snapshots.current().choices

    def add_words(self, words: str | Iterable[str]) -> WordReport:
        return self.profile.words.add(words)

    def hide_words(self, words: str | Iterable[str]) -> WordReport:
        return self.profile.words.hide(words)

    def allow_words(self, words: str | Iterable[str]) -> WordReport:
        return self.profile.words.allow(words)

    def forget_words(self, words: str | Iterable[str]) -> Forgetting:
        """Never offer them again, and take them out of everything stored."""
        return self.profile.forget(words, _RealWords())

    def forget(self, word: str) -> Forgetting:
        gone = self.forget_words(word)
        if gone.problems:
            raise ProfileError(gone.problems[0])
        return gone

    def abbreviations(self) -> dict[str, str]:
        return self.profile.database.read(WordChoices.load).abbreviations

    def abbreviate(self, short: str, expansion: str) -> None:
        if problems := self.profile.words.abbreviate({short: expansion}).problems:
            raise ProfileError(problems[0])

    def unabbreviate(self, short: str) -> None:
        self.profile.words.remove_abbreviation(short)

    def import_words(self, path: AnyPath) -> WordReport:
        """A list of words or abbreviations. Words that were hidden or forgotten stay so."""
        from nplm_keyboard.documents.word_lists import read_word_list

        entries = read_word_list(Path(path))
        report = self.profile.words.take_in(entries.words, entries.hidden, entries.abbreviations)
        return WordReport(report.done, entries.problems + report.problems)

    def export_words(self, path: AnyPath, overwrite: bool = False) -> None:
        """The added words and the abbreviations."""
        from nplm_keyboard.documents.word_lists import WordList, write_word_list

        choices = self.profile.database.read(WordChoices.load)
        words = [choices.added[key] for key in sorted(choices.added.keys() - choices.hidden)]
        write_word_list(Path(path), WordList(words, choices.abbreviations), overwrite)

    def checkpoints(self) -> list[CheckpointInfo]:
        """Oldest first."""
        return self.profile.checkpoints.all()

    def live_checkpoints(self) -> list[CheckpointInfo]:
        return self.profile.checkpoints.live()

    def roll_back(self, number: int | None = None) -> None:
        self.profile.checkpoints.roll_back(number)

    def count_secrets(self) -> int:
        """Of stored sentences that may hold one, from before their cue was known."""
        return self.profile.count_secrets()

    def secrets_notice(self) -> str | None:
        """Given only once. Whoever shows it offers `delete_secrets`."""
        if not (count := self.profile.take_untold_secrets()):
            return None
        return tr_count(
            count,
            "{0} stored sentence may hold a password or a key. It is no longer used.",
            "{0:,} stored sentences may hold a password or a key. They are no longer used.",
        )

    def delete_secrets(self) -> int:
        """Those sentences, and the checkpoints trained on them. Returns how many sentences."""
        return self.profile.delete_secrets()

    def export_profile(self, path: AnyPath) -> None:
        self.profile.export(Path(path))

    def import_profile(self, path: AnyPath) -> None:
        self.profile.import_from(Path(path))

    def erase(self) -> None:
        self.profile.erase()


def open_upkeep(tell: Tell = LOG.warning) -> Upkeep:
    return Upkeep(Profile(profile_folder(), tell), tell)
