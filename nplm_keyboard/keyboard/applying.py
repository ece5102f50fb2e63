"""Accepting a suggestion in a plain string, for scripts."""

from nplm_keyboard.assistant import Suggestion
from nplm_keyboard.keyboard.editing import accept


def apply_suggestion(text: str, suggestion: Suggestion, *, automatic_space: bool = True) -> str:
    """`text`, for which it was suggested, as the editor would leave it once it was picked."""
    edit, _ = accept(
        text, "", suggestion.word, suggestion.replaces, automatic_space=automatic_space
    )
    return text[: len(text) - edit.before] + edit.text
