"""Using the large model while it is installed. Without one, none of its code is loaded."""

import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from nplm_keyboard.assistant.preface import preface
from nplm_keyboard.model.large.folder import TO_RUN, installed_at, large_model_folder, require
from nplm_keyboard.model.memory import Sentence
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.suggestion import Suggestion
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.text.caret import Caret

if TYPE_CHECKING:
    from nplm_keyboard.model.large.connection import LargeModel
    from nplm_keyboard.prediction.helped import HelpedPredictor

#: How long a list waits for the large model. With the drawing, it is then shown within 50 ms.
DEADLINE_SECONDS = 0.030
_PICKS_FORESEEN = 3
_PREFACE_LASTS = 32  # sentences, in a front end; reading a new one costs several lists their help


@contextmanager
def own_large_model() -> Iterator["LargeModel"]:
    """For a job that waits for every answer, and so must not share the process that lists use."""
    from nplm_keyboard.model.large.installing import status

    if not (installed := status()).is_usable:
        raise ModelError(installed.message)
    from nplm_keyboard.model.large.connection import LargeModel, NoAnswerError

    try:
        with closing(LargeModel(large_model_folder(), lambda _: None)) as model:
            yield model
    except NoAnswerError as error:
        raise ModelError("The large model has stopped, or memory is too short for it.") from error


class LargeModelUse:
    def __init__(self, tell: Callable[[str], None], *, is_wanted: bool = True) -> None:
        self._tell, self._is_wanted, self._folder = tell, is_wanted, large_model_folder()
        self._installation: int | None = None
        self._model: LargeModel | None = None
        self._lent_to: HelpedPredictor | None = None
        self._patience: float | None = None
        self._phrase_in_list = False
        self._preface = ""
        self._preface_end: int | None = None
        self._helped: dict[tuple[Path, str], HelpedPredictor | None] = {}
        self.is_installed = False
        self.refresh()

    def hurry(self, seconds: float = DEADLINE_SECONDS, *, phrase_in_list: bool = False) -> None:
        """For front ends: from now on a list waits only this long, and the model works ahead.

        A phrase has as long again, unless the list is held back for it.
        """
        self._patience, self._phrase_in_list = seconds, phrase_in_list

    def refresh(self) -> None:
        """Follow an installation or a removal by any process."""
        installation = installed_at(self._folder) if self._is_wanted else None
        if installation != self._installation:
            self._stop()
            self._installation = installation
            self.is_installed = installation is not None and self._has_runtime()
        if self._model:
            self._model.check_memory()

    def _has_runtime(self) -> bool:
        try:
            require(TO_RUN)
        except ModelError as error:
            self._tell(str(error))
            return False
        return True

    def fitted(self, predictor: Predictor, folder: Path) -> Predictor:
        """One like it that can use the large model, if that serves the model in `folder`."""
        key = folder, predictor.model.identity
        if key not in self._helped:
            from nplm_keyboard.model.large.ranker import read_large_ranker
            from nplm_keyboard.prediction.helped import HelpedPredictor

            self._helped[key] = None
            try:
                if weights := read_large_ranker(folder):
                    self._helped[key] = HelpedPredictor(predictor.model, weights)
            except ModelError as error:
                self._tell(str(error))
        return self._helped[key] or predictor

    def lend(
        self,
        predictor: Predictor,
        caret: Caret,
        latest: Sequence[Sentence],
        own_only: bool,
        for_phrase: bool,
    ) -> None:
        """Call it before each prediction. The process starts with the first that it can help."""
        self._lent_to = next((one for one in self._helped.values() if one is predictor), None)
        if self._lent_to:
            model = None if own_only else self._running()
            keeps_deadline = for_phrase and self._phrase_in_list and model and model.deadline
            if model and self._patience is not None and not keeps_deadline:
                model.deadline = time.monotonic() + self._patience
            # A front end stores the open text as it is typed. Were that to join the preface, the
            # model would read it twice, and start again after every sentence.
            if self._patience is None or self._is_preface_due(caret, latest):
                self._preface_end = latest[-1].id if latest else 0
            self._preface = preface(latest, self._preface_end or 0)
            self._lent_to.use_large_model(model, self._preface)

    def _is_preface_due(self, caret: Caret, latest: Sequence[Sentence]) -> bool:
        if self._preface_end is None:
            return True
        end = self._preface_end
        serves = latest and latest[0].id <= end <= latest[-1].id < end + _PREFACE_LASTS
        return not (caret.settled or serves)

    @property
    def helped(self) -> bool:
        """Whether the last list had the large model's help."""
        return bool(self._lent_to and self._lent_to.was_helped)

    @property
    def helped_in_full(self) -> bool:
        """And whether no part of that help was late."""
        return bool(self._lent_to and self._lent_to.was_helped_in_full)

    def _running(self) -> "LargeModel | None":
        if self.is_installed and not self._model:
            from nplm_keyboard.model.large.connection import LargeModel

            self._model = LargeModel(self._folder, self._tell)
            weakref.finalize(self, self._model.close)
        return None if not self._model or self._model.is_stopped else self._model

    def work_ahead(self, caret: Caret, shown: Sequence[Suggestion]) -> None:
        """The next key may be a space, or a pick."""
        if self._model and self.helped and self._patience is not None:
            words = [caret.typed, *(one.word for one in shown[:_PICKS_FORESEEN])]
            text = self._preface + caret.settled
            self._model.work_ahead(f"{text}{word} " for word in words if word)

    def drop_text(self) -> None:
        self._preface = ""
        for predictor in filter(None, self._helped.values()):
            predictor.use_large_model(None)
        if self._model:
            self._model.forget()

    def _stop(self) -> None:
        if self._model:
            self._model.close()
        self._model = None

    def close(self) -> None:
        self._is_wanted = False
        self.refresh()
