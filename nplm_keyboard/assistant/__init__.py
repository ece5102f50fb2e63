"""One for each process: the public API, and the only way to prediction and the profile."""

from nplm_keyboard.assistant.assistant import MAX_K, Assistant
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.profile.settings import Settings

__all__ = ["MAX_K", "Assistant", "Settings", "Suggestion", "SuggestionKind"]
