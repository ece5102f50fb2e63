"""The one object that the editor, the command line and scripts all call."""

import logging
import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from nplm_keyboard.bundled import ENGLISH_MODEL
from nplm_keyboard.documents.reading import MAX_DOCUMENT_BYTES
from nplm_keyboard.errors import ProfileError
from nplm_keyboard.fine_tuning import FineTuneProcess, FineTuneResult
from nplm_keyboard.model_format import read_model
from nplm_keyboard.personalisation import Personalisation, WordEntry
from nplm_keyboard.prediction.phrases import THRESHOLD, complete_phrase
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.texts import Change
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS, read_caret
from nplm_keyboard.text.casing import key_of

MAX_K = 1000
_LOG = logging.getLogger("nplm_keyboard")


class Assistant:
    """Safe to call from several threads, and beside other processes that use the same profile."""

    def __init__(
        self, predictor: Predictor, folder: Path, profile: Profile, tell: Callable[[str], None]
    ) -> None:
        self.profile = profile
        self._predictor, self._model_folder = predictor, folder
        self._personalisation = Personalisation(predictor, profile.database, tell)
        self._lock = threading.Lock()
        self._fine_tuning: set[FineTuneProcess] = set()

    @classmethod
    def open(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        use_profile: bool = True,
        tell: Callable[[str], None] = _LOG.warning,
    ) -> Self:
        """`tell` hears of trouble that does not stop suggestions, such as a damaged profile."""
        folder = ENGLISH_MODEL if model is None else Path(model).absolute()
        profile = Profile(profile_folder() if use_profile else None, tell)
        return cls(Predictor(read_model(folder)), folder, profile, tell)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.cancel_fine_tune()

    def suggest(self, text: str, k: int = 5) -> list[Suggestion]:
        """The `k` likeliest words, best first, given the text before the caret."""
        if not 0 <= k <= MAX_K:
            raise ValueError(f"k must be from 0 to {MAX_K}, not {k}")
        caret = read_caret(text)
        if caret is None or k == 0:
            return []
        with self._lock:
            self._personalisation.refresh()
            found = self._predictor.suggest(caret, k)
            expansion = self._personalisation.choices.abbreviations.get(key_of(caret.typed))
        if expansion is None:
            return found
        if caret.typed.istitle():
            expansion = expansion[0].upper() + expansion[1:]
        first = Suggestion(expansion, len(caret.typed), 1.0, SuggestionKind.ABBREVIATION)
        return [first, *(other for other in found if key_of(other.word) != key_of(expansion))][:k]

    def suggest_phrase(self, text: str, threshold: float = THRESHOLD) -> Suggestion | None:
        """The best suggestion and the words after it, if the model is sure enough of them."""
        caret = read_caret(text)
        if caret is None:
            return None
        with self._lock:
            self._personalisation.refresh()
            return complete_phrase(self._predictor, caret, threshold)

    def word_probability(self, text: str, word: str) -> tuple[float, float] | None:
        """That `word` comes next, by the blend and by the network alone; None if it is unknown."""
        with self._lock:
            self._personalisation.refresh()
            return self._predictor.word_probability(text[-CONTEXT_CHARACTERS:], word)

    def learn(self, text: str) -> None:
        """Always learns. Sentences that were given before are not counted again."""
        if len(text) >= MAX_DOCUMENT_BYTES:
            raise ProfileError(f"Give fewer than {MAX_DOCUMENT_BYTES:,} characters at a time.")
        self._apply(self.profile.texts.give(text))

    def revise_typed(self, old: Iterable[str], new: Iterable[str]) -> None:
        """For an editor that has consent: learn the passages `new` in place of `old`."""
        self._apply(self.profile.texts.revise_typed(old, new))

    def _apply(self, change: Change) -> None:
        with self._lock:
            self._personalisation.apply(change)

    def forget(self, word: str) -> None:
        """Never offer a word again, and take it out of everything stored."""
        self.profile.words.forget(word)

    def word_list(self, search: str = "") -> list[WordEntry]:
        with self._lock:
            self._personalisation.refresh()
            return self._personalisation.word_list(key_of(search.strip()))

    @property
    def needs_rebuild(self) -> bool:
        """Whether there are checkpoints, yet none that was tuned from this model."""
        checkpoints, identity = self.profile.checkpoints.all(), self._predictor.model.identity
        return any(c.active for c in checkpoints) and all(c.base != identity for c in checkpoints)

    def fine_tune(self, progress: Callable[[float], None] = lambda done: None) -> FineTuneResult:
        """Blocks while another process trains. A kept result is used from the next suggestion."""
        process = FineTuneProcess(self._model_folder, self.profile.database.require_folder())
        self._fine_tuning.add(process)
        try:
            return process.wait(progress)
        finally:
            self._fine_tuning.discard(process)

    def cancel_fine_tune(self) -> None:
        for process in list(self._fine_tuning):
            process.cancel()
