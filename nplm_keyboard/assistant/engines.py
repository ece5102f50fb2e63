"""A predictor for each language in use, loaded when its language is first written."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nplm_keyboard.assistant.following import Follower
from nplm_keyboard.assistant.habits import Habits
from nplm_keyboard.assistant.large_model import LargeModelUse
from nplm_keyboard.model.format import MANIFEST, Model, model_identity, read_model
from nplm_keyboard.model.units import Unit
from nplm_keyboard.prediction.characters import CharacterPredictor
from nplm_keyboard.prediction.entries import entries_ending
from nplm_keyboard.prediction.phrases import complete_phrase
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.suggestion import Suggestion
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.settings import Settings
from nplm_keyboard.profile.words import WordChoices
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS, Caret, read_caret
from nplm_keyboard.text.detection import language_at, language_of, opening_language
from nplm_keyboard.text.language import Language, installed_languages, languages_in_use

Loader = Callable[[Path], Predictor]
#: What a model that the user chose is filed under. It serves all text.
ANY_LANGUAGE = ""
_HABITUAL = 0.1  # of the writer's words


def load_predictor(folder: Path) -> Predictor:
    model = read_model(folder)
    return CharacterPredictor(model) if model.unit is Unit.CHAR else Predictor(model)


def model_folders() -> dict[Language, Path]:
    """Of the installed languages. One may have its rules before it has a model."""
    folders = {one: Path(one.folders[0]) for one in installed_languages().values()}
    return {
        language: folder for language, folder in folders.items() if (folder / MANIFEST).exists()
    }


class Engines:
    def __init__(
        self,
        chosen: Path | None,
        profile: Profile,
        settings: Callable[[], Settings],
        load: Loader,
        large_model: LargeModelUse,
        codes: tuple[str, ...] | None = None,
    ) -> None:
        """`codes` limits the languages in use, in place of the setting."""
        self._chosen, self._settings, self._load = chosen, settings, load
        self._installed, self._large_model = model_folders(), large_model
        self._codes = None if codes is None else self._checked(codes)
        self._follower, self._habits = Follower(profile), Habits()
        self._inputs: object = None
        self.loaded: dict[str, Predictor] = {}
        self._latest: Predictor | None = None
        self._catch_up()
        self.predictor(self._opening)  # so that a bad model is reported on opening

    def _checked(self, wanted: tuple[str, ...]) -> tuple[str, ...]:
        known = [language.code for language in self._installed]
        for code in wanted:
            if code not in known:
                raise ModelError(
                    tr("There is no model for “{0}”; there are {1}.", code, ", ".join(known))
                )
        return wanted

    def _catch_up(self) -> None:
        if self._follower.refresh():
            self.drop_text()
        settings, memory = self._settings(), self._follower.writer.memory
        inputs = settings.languages, settings.opening_language, memory
        if inputs == self._inputs:
            return
        self.languages = languages_in_use(self._installed, self._codes or settings.languages)
        first = opening_language(self.languages, settings.opening_language)
        self._opening = first.code if first else ANY_LANGUAGE
        if not self._chosen:
            self._habits.read(memory, self.languages, self._opening)
        self._inputs = inputs

    @property
    def folders(self) -> dict[str, Path]:
        """Of the models in use, by their languages' codes."""
        if self._chosen:
            return {ANY_LANGUAGE: self._chosen}
        return {language.code: self._installed[language] for language in self.languages}

    @property
    def choices(self) -> WordChoices:
        """As of the latest suggestion."""
        return self._follower.choices

    def folders_loaded(self) -> list[Path]:
        return [folder for code, folder in self.folders.items() if code in self.loaded]

    def identities(self) -> dict[str, str]:
        return {code: model_identity(folder) for code, folder in self.folders.items()}

    def predictor(self, code: str) -> Predictor:
        code = ANY_LANGUAGE if self._chosen else code
        if code not in self.loaded:
            self._rest_all_but(None)
            self.loaded[code] = self._load(self.folders[code])
        if self._large_model.is_installed:
            self.loaded[code] = self._large_model.fitted(self.loaded[code], self.folders[code])
        self._follower.update(self.loaded[code])
        return self.loaded[code]

    def model(self, code: str) -> Model:
        return self.predictor(code).model

    def habitual(self) -> list[Predictor]:
        """Those of the opening language, and of any other that the writer uses much."""
        self._catch_up()
        stored = self._habits.stored
        least = _HABITUAL * stored.total()
        codes = [self._opening, *(code for code, words in stored.items() if words > least)]
        return [*dict.fromkeys(map(self.predictor, codes))]

    def refresh(self) -> None:
        self._large_model.refresh()
        for predictor in (*self.habitual(), *self.loaded.values()):
            self._follower.update(predictor)
        self._follower.writer.tables  # noqa: B018 (a long list of added words is sorted now)
        if self._latest:
            self._rest_all_but(self._latest)

    @contextmanager
    def borrowed(self, code: str) -> Iterator[Predictor | None]:
        """For other work than suggesting, on any thread. None if it has not been loaded.

        Meanwhile the others rest, so that only one model's files take memory at a time.
        """
        predictor = self.loaded.get(code)
        self._rest_all_but(predictor)
        try:
            yield predictor
        finally:
            self._rest_all_but(self._latest or predictor)

    def _rest_all_but(self, busy: Predictor | None) -> None:
        for predictor in [*self.loaded.values()]:
            if predictor is not busy:
                predictor.model.rest()

    def drop_text(self) -> None:
        self._large_model.drop_text()
        for predictor in self.loaded.values():
            predictor.drop_text()

    def code_of(self, text: str) -> str | None:
        """That of the model for a sentence; None if it is in no language that is in use."""
        if self._chosen:
            return ANY_LANGUAGE
        language = language_of(text, self.languages, self._opening, self._habits.stored)
        return language.code if language else None

    def _predictor_at(self, caret: Caret, *, for_phrase: bool = False) -> tuple[Predictor, bool]:
        """Ready for one prediction; and whether only the writer's own words should be offered."""
        code, own_only = ANY_LANGUAGE, caret.is_code
        if not self._chosen:
            language = language_at(caret, self.languages, self._opening, self._habits.words)
            code, own_only = (language.code, own_only) if language else (self._opening, True)
        if (predictor := self.predictor(code)) is not self._latest:
            self._latest = predictor
            self._rest_all_but(predictor)
        self._large_model.lend(predictor, caret, self._follower.latest, own_only, for_phrase)
        return predictor, own_only

    def suggest(self, text: str, k: int) -> list[Suggestion]:
        self._catch_up()
        found, caret = [], read_caret(text)
        if caret:
            predictor, own_only = self._predictor_at(caret)
            self._habits.note(caret, predictor.model.language.code)
            found = predictor.suggest(caret, k, own_only=own_only)
            self._large_model.work_ahead(caret, found)
        if entries := entries_ending(text, caret, self._follower.writer):
            return [*entries, *(one for one in found if one.word not in {e.word for e in entries})][
                :k
            ]
        return found

    def suggest_phrase(self, text: str, threshold: float) -> Suggestion | None:
        self._catch_up()
        if not (caret := read_caret(text)):
            return None
        predictor, own_only = self._predictor_at(caret, for_phrase=True)
        return complete_phrase(predictor, caret, threshold, own_only=own_only)

    def word_probability(self, text: str, word: str) -> tuple[float, float] | None:
        self._catch_up()
        settled = text[-CONTEXT_CHARACTERS:]
        caret = read_caret(settled + word) or Caret(settled, word)
        predictor, own_only = self._predictor_at(caret)
        return None if own_only else predictor.word_probability(settled, word)
