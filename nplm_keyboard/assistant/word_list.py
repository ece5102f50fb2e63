"""The writer's own words, and whether each is offered."""

from collections.abc import Sequence
from dataclasses import dataclass

from nplm_keyboard.model.memory import OwnWord
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.writer import MIN_USES
from nplm_keyboard.profile.words import WordChoices


@dataclass(frozen=True)
class WordEntry:
    word: str
    uses: int
    status: str  # learned, added, hidden, or held back


def word_entries(
    predictors: Sequence[Predictor], choices: WordChoices, search: str
) -> list[WordEntry]:
    """In key order. A search also finds the built-in words that they have used."""
    memory = predictors[0].writer.memory
    vocabularies = [predictor.model.vocabulary for predictor in predictors]
    used = (key for key in memory.uses() if search or not any(key in one for one in vocabularies))
    entries = []
    for key in sorted(key for key in {*used, *choices.added, *choices.hidden} if search in key):
        own = memory.word(key)
        built_in = [one.spellings[one.id_of(key)] for one in vocabularies if key in one]
        word = next(iter(built_in), own.usage.spelling if own.uses else key)
        if key in choices.hidden or key in choices.added:
            status = "hidden" if key in choices.hidden else "added"
        else:
            status = "learned" if any(_offers(one, own) for one in predictors) else "held back"
        entries.append(WordEntry(choices.added.get(key, word), own.uses, status))
    return entries


def _offers(predictor: Predictor, own: OwnWord) -> bool:
    if not predictor.allows(own.key, own.key, ()):
        return False
    if own.key in predictor.model.vocabulary:
        return True
    return own.uses >= MIN_USES and predictor.slips.meant_by(own.key, own.usage) is None
