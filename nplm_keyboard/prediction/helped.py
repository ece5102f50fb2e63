"""A predictor that asks the large model too, and does without it when it is late."""

from nplm_keyboard.model.format import Model, RankerWeights
from nplm_keyboard.model.large.connection import LargeModel, NoAnswerError
from nplm_keyboard.prediction.evidence import Evidence
from nplm_keyboard.prediction.helped_ranker import HelpedRanker
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.sources.large_model import LargeModelSource


class HelpedPredictor(Predictor):
    def __init__(self, model: Model, weights: RankerWeights) -> None:
        self._source: LargeModelSource | None = None
        super().__init__(model)
        self.helped_ranker = HelpedRanker(weights, self._ranker, self.features)
        self._went_without = False

    @property
    def was_helped(self) -> bool:
        """Whether the large model has been in time since the last list began."""
        return self._source is not None and not self._went_without

    @property
    def was_helped_in_full(self) -> bool:
        return self.was_helped and not (self._source and self._source.was_cut_short)

    def use_large_model(self, model: LargeModel | None, preface: str = "") -> None:
        """It reads `preface` before the text, and the other sources do not."""
        lent = (self._source.model, self._source.preface) if self._source else (None, preface)
        if (model, preface) != lent:
            self._source = LargeModelSource(self.knowledge, model, preface) if model else None
            self._evidence.cache_clear()

    def evidence(self, settled: str) -> Evidence:
        if self._source and (self._went_without or self._source.was_cut_short):
            # It may be in time for this list.
            self._went_without = self._source.was_cut_short = False
            self._evidence.cache_clear()
        return super().evidence(settled)

    def _read(self, settled: str) -> Evidence:
        evidence = super()._read(settled)
        if self._source:
            try:
                evidence.add(self._source, self.helped_ranker)
            except NoAnswerError:
                self._went_without = True
        return evidence
