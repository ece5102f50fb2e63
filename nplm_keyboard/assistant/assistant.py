"""The one object that the editor, the command line and scripts all call."""

import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from nplm_keyboard.assistant.abbreviations import with_expansion
from nplm_keyboard.assistant.engines import Engines, Loader, load_predictor
from nplm_keyboard.assistant.fine_tuning import FineTuneProcess, FineTuneResult
from nplm_keyboard.assistant.large_model import LargeModelUse, own_large_model
from nplm_keyboard.assistant.upkeep import LOG, AnyPath, Tell, Upkeep
from nplm_keyboard.assistant.word_list import WordEntry, word_entries
from nplm_keyboard.prediction.phrases import THRESHOLD
from nplm_keyboard.prediction.proofreading.finding import Finding
from nplm_keyboard.prediction.suggestion import Suggestion
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.system.blas import on_one_thread
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.language import language_problems

if TYPE_CHECKING:
    from nplm_keyboard.assistant.checking import Checker

MAX_K = 1000
_TELLING_WORDS = 40


class Assistant(Upkeep):
    """Adds to the profile's upkeep all that needs a model."""

    def __init__(
        self,
        profile: Profile,
        tell: Tell,
        model: Path | None = None,
        load: Loader = load_predictor,
        languages: Iterable[str] | None = None,
        large_model: bool = True,
    ) -> None:
        super().__init__(profile, tell)
        codes = [languages] if isinstance(languages, str) else languages
        self._load, self._languages = load, None if codes is None else tuple(map(str.lower, codes))
        profile.snapshots.tend()
        for problem in language_problems():
            tell(problem)
        self.large_model = LargeModelUse(tell, is_wanted=large_model)
        self._engines = self._engines_for(model)
        self._lock = threading.Lock()
        self._fine_tuning: set[FineTuneProcess] = set()

    @classmethod
    def open(
        cls,
        model: AnyPath | None = None,
        *,
        use_profile: bool = True,
        languages: Iterable[str] | None = None,
        large_model: bool = True,
        tell: Tell = LOG.warning,
    ) -> Self:
        """`tell` hears of trouble that does not stop suggestions, such as a damaged profile."""
        profile = Profile(profile_folder() if use_profile else None, tell)
        folder = None if model is None else Path(model).absolute()
        return cls(profile, tell, folder, languages=languages, large_model=large_model)

    def _engines_for(self, model: Path | None) -> Engines:
        return Engines(
            model, self.profile, self.settings, self._load, self.large_model, self._languages
        )

    def refresh(self) -> None:
        """Take in other processes' changes, and mend the index. Call it off the key's path."""
        self.profile.snapshots.tend(thoroughly=True)
        with self._lock:
            self._engines.refresh()

    def drop_text(self) -> None:
        """Let go of what is remembered, to save work, of the texts that `suggest` was given."""
        with self._lock:
            self._engines.drop_text()

    def use_model(self, model: Path | None) -> None:
        """Change to another model, or with None to the bundled ones. A bad one changes nothing."""
        engines = self._engines_for(model)
        with self._lock:
            self._engines = engines

    @property
    def models_in_use(self) -> list[Path]:
        """The folders of those that have been needed so far."""
        return self._engines.folders_loaded()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.cancel_fine_tune()
        self.large_model.close()

    @on_one_thread
    def suggest(self, text: str, k: int = 5) -> list[Suggestion]:
        """The `k` likeliest words, best first, given the text before the caret."""
        if not 0 <= k <= MAX_K:
            raise ValueError(f"k must be from 0 to {MAX_K}, not {k}")
        with self._lock:
            found = self._engines.suggest(text, k) if k else []
            choices = self._engines.choices
        return with_expansion(text, choices, found, k)

    @on_one_thread
    def suggest_phrase(self, text: str, threshold: float = THRESHOLD) -> Suggestion | None:
        """The best suggestion and the words after it, if the model is sure enough of them."""
        with self._lock:
            return self._engines.suggest_phrase(text, threshold)

    @cached_property
    def _checker(self) -> "Checker":
        from nplm_keyboard.assistant.checking import Checker

        # Not under the lock, which would hold up suggestions.
        return Checker(lambda code: self._engines.borrowed(code))

    @on_one_thread
    def check(
        self,
        text: str,
        progress: Callable[[int, int], None] = lambda done, total: None,
        *,
        thorough: bool = False,
    ) -> list[Finding]:
        """The likely errors in a text, in order. Suggestions go on meanwhile.

        `thorough` asks the large model too, which is many times slower.
        """
        settings, snapshot = self.settings(), self.profile.snapshots.current()
        codes, opening = self._languages or settings.languages, settings.opening_language
        with own_large_model() if thorough else nullcontext() as large_model:
            return self._checker.check(
                text, snapshot.choices, snapshot.memory, codes, opening, progress, large_model
            )

    @on_one_thread
    def word_probability(self, text: str, word: str) -> tuple[float, float] | None:
        """That `word` comes next, by the ranker and by the network alone; None if it is unknown."""
        with self._lock:
            return self._engines.word_probability(text, word)

    def word_list(self, search: str = "") -> list[WordEntry]:
        with self._lock:
            predictors = self._engines.habitual()
            return word_entries(predictors, self.word_choices(), key_of(search.strip()))

    @property
    def needs_rebuild(self) -> bool:
        """Whether a model has no checkpoint, though another in its language has one in use."""
        own, checkpoints = self._engines.identities(), self.profile.checkpoints
        tuned = {info.base for info in checkpoints.all()}
        # A checkpoint's words are in alphabetical order, so the sample is spread over them all.
        seen = (checkpoints.trained_words(info.id) for info in checkpoints.live())
        wanted = {
            self._engines.code_of(" ".join(words[:: len(words) // _TELLING_WORDS + 1]))
            for words in seen
        }
        return any(
            (language in wanted if language else bool(wanted)) and identity not in tuned
            for language, identity in own.items()
        )

    def fine_tune(self, progress: Callable[[float], None] = lambda done: None) -> FineTuneResult:
        """Blocks while another process trains. A kept result is used from the next suggestion."""
        process = FineTuneProcess(self._engines.folders, self.profile.database.require_folder())
        self._fine_tuning.add(process)
        try:
            return process.wait(progress)
        finally:
            self._fine_tuning.discard(process)

    def cancel_fine_tune(self) -> None:
        for process in list(self._fine_tuning):
            process.cancel()
