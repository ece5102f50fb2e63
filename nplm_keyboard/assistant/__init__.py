"""One for each process: the public API, and the only way to prediction and the profile."""

from nplm_keyboard.assistant.assistant import MAX_K, Assistant
from nplm_keyboard.assistant.fine_tuning import FineTuneResult
from nplm_keyboard.assistant.upkeep import Upkeep, open_upkeep
from nplm_keyboard.assistant.word_list import WordEntry
from nplm_keyboard.prediction.proofreading.fences import fenced_code
from nplm_keyboard.prediction.proofreading.finding import Finding, FindingKind
from nplm_keyboard.prediction.suggestion import Suggestion, SuggestionKind
from nplm_keyboard.profile.checkpoints import CheckpointInfo
from nplm_keyboard.profile.forgetting import Forgetting
from nplm_keyboard.profile.locations import profile_folder, recovery_folder
from nplm_keyboard.profile.settings import Settings
from nplm_keyboard.profile.settings_file import SettingsFile
from nplm_keyboard.profile.sources import Source
from nplm_keyboard.profile.words import WordReport

__all__ = [
    "MAX_K",
    "Assistant",
    "CheckpointInfo",
    "Finding",
    "FindingKind",
    "FineTuneResult",
    "Forgetting",
    "Settings",
    "SettingsFile",
    "Source",
    "Suggestion",
    "SuggestionKind",
    "Upkeep",
    "WordEntry",
    "WordReport",
    "fenced_code",
    "open_upkeep",
    "profile_folder",
    "recovery_folder",
]
