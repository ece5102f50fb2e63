"""The models in use, each with its share of the profile. Chinese is loaded when first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nplm_keyboard.assistant.following import Follower
from nplm_keyboard.model.format import model_identity, read_model
from nplm_keyboard.model.units import Unit
from nplm_keyboard.prediction.characters import CharacterPredictor
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.profile.database import Database
from nplm_keyboard.system.bundled import CHINESE_MODEL, ENGLISH_MODEL
from nplm_keyboard.text.detection import LanguageCode

Loader = Callable[[Path], Predictor]
BUNDLED: dict[LanguageCode | None, Path] = {
    LanguageCode.ENGLISH: ENGLISH_MODEL,
    LanguageCode.CHINESE: CHINESE_MODEL,
}


def load_predictor(folder: Path) -> Predictor:
    model = read_model(folder)
    return CharacterPredictor(model) if model.unit is Unit.CHAR else Predictor(model)


@dataclass(frozen=True)
class Engine:
    predictor: Predictor
    personalisation: Follower


class Engines:
    """A model that the user chose serves all text, and is filed under no language."""

    def __init__(
        self, chosen: Path | None, database: Database, tell: Callable[[str], None], load: Loader
    ) -> None:
        self.folders: dict[LanguageCode | None, Path] = {None: chosen} if chosen else BUNDLED
        self._database, self._tell, self._load = database, tell, load
        self.loaded: dict[LanguageCode | None, Engine] = {}
        self._engine(LanguageCode.ENGLISH)  # so that a bad model is reported on opening

    def _engine(self, language: LanguageCode) -> Engine:
        key = language if language in self.folders else None
        if key not in self.loaded:
            predictor = self._load(self.folders[key])
            personalisation = Follower(predictor, key, self._database, self._tell)
            self.loaded[key] = Engine(predictor, personalisation)
        return self.loaded[key]

    def current(self, language: LanguageCode) -> Engine:
        """The engine for a language, up to date with the profile."""
        engine = self._engine(language)
        engine.personalisation.refresh()
        return engine

    def identities(self) -> dict[LanguageCode | None, str]:
        return {language: model_identity(folder) for language, folder in self.folders.items()}
