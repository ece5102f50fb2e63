"""Keeping a predictor in step with the profile, whichever process changes it."""

from nplm_keyboard.model.memory import Sentence
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.writer import AddedWords, Writer
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.snapshots import Snapshot
from nplm_keyboard.profile.words import WordChoices


class Follower:
    """What a key needs of the profile is already in memory, so this costs a key next to nothing."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._snapshot, self.writer = Snapshot(), Writer()
        self._checkpoints: dict[Predictor, int | None] = {}

    @property
    def choices(self) -> WordChoices:
        return self._snapshot.choices

    @property
    def latest(self) -> tuple[Sentence, ...]:
        return self._snapshot.latest

    def refresh(self) -> bool:
        """Whether words or text may have been taken out of the profile."""
        old, snapshot = self._snapshot, self._profile.snapshots.current()
        if snapshot is not old:
            added, spellings = self.writer.added, snapshot.choices.added
            added = added if added.spellings is spellings else AddedWords(spellings)
            self._snapshot = snapshot
            self.writer = Writer(snapshot.memory, added, snapshot.choices.bars)
        return snapshot.choices is not old.choices or snapshot.removals != old.removals

    def update(self, predictor: Predictor) -> None:
        if predictor.writer is not self.writer:
            predictor.use_writer(self.writer)
        checkpoint = self._snapshot.checkpoints.get(predictor.model.identity)
        if checkpoint != self._checkpoints.get(predictor):
            self._checkpoints[predictor] = checkpoint
            self._load_network(predictor, checkpoint)

    def _load_network(self, predictor: Predictor, checkpoint: int | None) -> None:
        model = predictor.model
        weights, new_words = None, []
        if checkpoint and (tuned := self._profile.snapshots.network(model.identity)):
            try:
                weights, new_words = tuned.weights(model), tuned.new_words
            except ValueError:
                self._profile.checkpoints.discard(checkpoint)
        predictor.use_tuned(weights, new_words)
