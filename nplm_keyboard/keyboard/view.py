"""What a front end shows."""

from dataclasses import dataclass

from nplm_keyboard.assistant import Suggestion, SuggestionKind
from nplm_keyboard.keyboard.editing import accept


@dataclass(frozen=True)
class View:
    """It is always for exactly the text that the field holds now."""

    suggestions: tuple[Suggestion, ...] = ()
    labels: tuple[str, ...] = ()  # the key for each
    highlighted: int | None = None  # the one that Tab would take
    longest: Suggestion | None = None  # what the phrase key takes; None unless words are predicted
    phrase_label: str = ""  # that key
    grey: str = ""  # what that would add, to show after the caret
    pending: bool = False  # a list is on its way

    @property
    def hideable(self) -> list[Suggestion]:
        """The predicted words, which the writer may ask not to be offered."""
        listed = self.suggestions if self.longest else ()
        return [one for one in listed if one.kind is not SuggestionKind.ABBREVIATION]


def grey_text(suggestion: Suggestion, before: str) -> str:
    """What accepting would add, or an arrow and the word where it would replace what is typed."""
    edit, _ = accept(before, "", suggestion.word, suggestion.replaces, automatic_space=False)
    whole, typed = edit.text, before[len(before) - suggestion.replaces :]
    return whole[len(typed) :] if whole.lower().startswith(typed.lower()) else f"  → {whole}"
