"""The models in use, each with its share of the profile. Chinese is loaded when first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nplm_keyboard.bundled import CHINESE_MODEL, ENGLISH_MODEL
from nplm_keyboard.model_format import model_identity, read_model
from nplm_keyboard.personalisation import Personalisation
from nplm_keyboard.prediction.characters import CharacterPredictor
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.profile.database import Database
from nplm_keyboard.text.language import Language
from nplm_keyboard.text.units import Unit

Loader = Callable[[Path], Predictor]
BUNDLED: dict[Language | None, Path] = {
    Language.ENGLISH: ENGLISH_MODEL,
    Language.CHINESE: CHINESE_MODEL,
}


def load_predictor(folder: Path) -> Predictor:
    model = read_model(folder)
    return CharacterPredictor(model) if model.unit is Unit.CHAR else Predictor(model)


@dataclass(frozen=True)
class Engine:
    predictor: Predictor
    personalisation: Personalisation


class Engines:
    """A model that the user chose serves all text, and is filed under no language."""

    def __init__(
        self, chosen: Path | None, database: Database, tell: Callable[[str], None], load: Loader
    ) -> None:
        self.folders: dict[Language | None, Path] = {None: chosen} if chosen else BUNDLED
        self._database, self._tell, self._load = database, tell, load
        self.loaded: dict[Language | None, Engine] = {}
        self._engine(Language.ENGLISH)  # so that a bad model is reported on opening

    def _engine(self, language: Language) -> Engine:
        key = language if language in self.folders else None
        if key not in self.loaded:
            predictor = self._load(self.folders[key])
            personalisation = Personalisation(predictor, key, self._database, self._tell)
            self.loaded[key] = Engine(predictor, personalisation)
        return self.loaded[key]

    def current(self, language: Language) -> Engine:
        """The engine for a language, up to date with the profile."""
        engine = self._engine(language)
        engine.personalisation.refresh()
        return engine

    def identities(self) -> dict[Language | None, str]:
        return {language: model_identity(folder) for language, folder in self.folders.items()}
