"""A file for each kind of evidence. After adding one here, run `fit-ranker` to have it weighed."""

from nplm_keyboard.prediction.source import SourceType
from nplm_keyboard.prediction.sources.added import AddedSource
from nplm_keyboard.prediction.sources.corrections import CorrectionSource
from nplm_keyboard.prediction.sources.document import DocumentSource
from nplm_keyboard.prediction.sources.form import FormSource
from nplm_keyboard.prediction.sources.general import GeneralSource
from nplm_keyboard.prediction.sources.lexicon import LexiconSource
from nplm_keyboard.prediction.sources.likeness import LikenessSource
from nplm_keyboard.prediction.sources.memory import MemorySource
from nplm_keyboard.prediction.sources.topic import TopicSource
from nplm_keyboard.prediction.sources.tuned import TunedSource
from nplm_keyboard.prediction.sources.variety import VarietySource

SOURCES: tuple[SourceType, ...] = (
    GeneralSource,
    FormSource,
    AddedSource,
    DocumentSource,
    MemorySource,
    LikenessSource,
    TunedSource,
    LexiconSource,
    TopicSource,
    VarietySource,
    CorrectionSource,
)
