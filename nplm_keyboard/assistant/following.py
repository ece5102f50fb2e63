"""Keeping a predictor in step with the profile, whichever process changes it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from safetensors import SafetensorError

from nplm_keyboard.model.format import unpack_network
from nplm_keyboard.prediction.personal import MIN_USES, PersonalModel
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.snapshots import Snapshot
from nplm_keyboard.profile.training_text import TrainingText
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.detection import LanguageCode, has_words_of
from nplm_keyboard.text.offensive import is_offensive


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
        profile: Profile,
        tell: Callable[[str], None],
    ) -> None:
        """With a language, text and words that are wholly in the other are left out."""
        self._language = language
        self._predictor, self._profile, self._tell = predictor, profile, tell
        self._snapshot = Snapshot()
        self._tuned_words: list[str] | None = None
        self.choices = self._snapshot.choices

    def _allows(self, key: str) -> bool:
        return not self.choices.bars(key) and (key in self.choices.added or not is_offensive(key))

    def _own(self, texts: Iterable[str]) -> Iterable[str]:
        language = self._language
        return (text for text in texts if has_words_of(language, text)) if language else texts

    def refresh(self) -> None:
        old, new = self._snapshot, self._profile.snapshots.current()
        if new is old:
            return
        predictor = self._predictor
        personal = predictor.sources.personal
        if new.memory is not old.memory and (new.memory.tokens or old.memory.tokens):
            personal = PersonalModel(predictor.model.vocabulary, predictor.sources.ngram.frequency)
            text = self._profile.database.read(TrainingText.load)
            personal.learn(self._own(one.text for one in text.sentences))
        self._snapshot, self.choices = new, new.choices
        if new.checkpoints != old.checkpoints:
            self._load_network()
        self._install(personal)

    def _load_network(self) -> None:
        model = self._predictor.model
        weights, self._tuned_words = model.network, None
        if tuned := self._profile.snapshots.network(model.identity):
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
        self._predictor.is_allowed = self._allows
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
            word, offered = key, self._allows(key)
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
