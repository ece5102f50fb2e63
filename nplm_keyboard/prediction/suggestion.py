"""What a prediction returns."""

from dataclasses import dataclass
from enum import StrEnum


class SuggestionKind(StrEnum):
    NEXT = "next"  # nothing of the word is typed yet
    COMPLETION = "completion"
    CORRECTION = "correction"
    ABBREVIATION = "abbreviation"
    PHRASE = "phrase"


@dataclass(frozen=True)
class Suggestion:
    word: str  # as it will be inserted
    replaces: int  # characters before the caret that it takes the place of
    probability: float  # that this is meant, given everything typed
    kind: SuggestionKind
