"""Keeping a predictor in step with the profile, whichever process changes it."""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from safetensors import SafetensorError

from nplm_keyboard.model.format import unpack_network
from nplm_keyboard.prediction.personal import MIN_USES, PersonalModel
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.profile.checkpoints import live_network
from nplm_keyboard.profile.database import Database, Part, revisions
from nplm_keyboard.profile.texts import Change, counted_sentences
from nplm_keyboard.profile.words import WordChoices
from nplm_keyboard.system.errors import ProfileError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.detection import LanguageCode, has_words_of


@dataclass(frozen=True)
class WordEntry:
    word: str
    uses: int
    status: str  # learned, added, hidden, or held back


class Follower:
    def __init__(
        self,
        predictor: Predictor,
        language: LanguageCode | None,
        database: Database,
        tell: Callable[[str], None],
    ) -> None:
        """With a language, text and words that are wholly in the other are left out."""
        self._language = language
        self._predictor, self._database, self._tell = predictor, database, tell
        self._signature: tuple[int, ...] | None = ()
        self._loaded: dict[str, str] = {}
        self._tuned_words: list[str] | None = None
        self._trouble = ""
        self.choices = Database(None, tell).read(WordChoices.load)

    def _own(self, texts: Iterable[str]) -> Iterable[str]:
        language = self._language
        return (text for text in texts if has_words_of(language, text)) if language else texts

    def refresh(self) -> None:
        """Typing goes on with what is loaded if the profile cannot be read."""
        signature = self._database.signature()
        if signature is not None and signature == self._signature:
            return
        try:
            self._database.read(self._load)
        except ProfileError as error:
            if str(error) != self._trouble:
                self._tell(str(error))
            self._trouble = str(error)
        self._signature = signature

    def apply(self, change: Change) -> None:
        """Take in this process's own change without reading all the text again."""
        if change.after and self._loaded.get(Part.TEXT) == change.before:
            personal = self._predictor.sources.personal
            personal.learn(self._own(change.added))
            personal.learn(self._own(change.removed), times=-1)
            self._loaded[Part.TEXT] = change.after
            self._install(personal)

    def _load(self, connection: sqlite3.Connection) -> None:
        current = revisions(connection)
        stale = {part for part in Part if current.get(part) != self._loaded.get(part)}
        if not stale:
            return
        predictor = self._predictor
        personal = predictor.sources.personal
        if Part.TEXT in stale:
            personal = PersonalModel(predictor.model.vocabulary, predictor.sources.ngram.frequency)
            personal.learn(self._own(text for _, text in counted_sentences(connection)))
        self.choices = WordChoices.load(connection)
        if Part.CHECKPOINTS in stale:
            self._load_network(connection)
        self._install(personal)
        self._loaded = current

    def _load_network(self, connection: sqlite3.Connection) -> None:
        model = self._predictor.model
        weights, self._tuned_words = model.network, None
        if tuned := live_network(connection, model.identity):
            size = len(model.vocabulary) + len(tuned.new_words)
            try:
                weights = unpack_network(tuned.network, model.design, size)
                self._tuned_words = tuned.new_words
            except (ValueError, SafetensorError):
                self._tell(
                    tr("The fine-tuned checkpoint is damaged; roll back or fine-tune again.")
                )
        self._predictor.use_network(weights)

    def _install(self, personal: PersonalModel) -> None:
        personal.update(self._own(self.choices.added.values()), self._tuned_words)
        self._predictor.is_allowed = self.choices.allows
        self._predictor.use_personal(personal)

    def word_list(self, search: str) -> list[WordEntry]:
        """The writer's own words, in no order. A search also finds built-in ones they have used."""
        predictor, choices = self._predictor, self.choices
        personal, vocabulary = predictor.sources.personal, predictor.model.vocabulary
        keys = vocabulary.keys + personal.stranger_keys
        uses = {keys[i]: (i, int(personal.uses[i])) for i in np.flatnonzero(personal.uses).tolist()}
        own = {key for key in uses if search or key not in vocabulary}
        entries = []
        for key in own.union(self._own(choices.added.keys() | choices.hidden)):
            if search not in key:
                continue
            index, count = uses.get(key, (vocabulary.id_of(key), 0))
            word, offered = key, choices.allows(key)
            if key in vocabulary:
                word = vocabulary.spellings[index]
            elif count:
                usage = personal.usage(index)
                word = usage.spelling
                offered = offered and count >= MIN_USES and predictor.finder.is_trusted(key, usage)
            status = "learned" if offered else "held back"
            status = (
                "hidden" if key in choices.hidden else "added" if key in choices.added else status
            )
            entries.append(WordEntry(choices.added.get(key, word), count, status))
        return entries
