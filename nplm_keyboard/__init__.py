"""An offline typing assistant, built on a neural probabilistic language model."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nplm_keyboard.assistant import Assistant, profile_folder
    from nplm_keyboard.assistant.engines import model_folders
    from nplm_keyboard.evaluation.report import evaluate_file
    from nplm_keyboard.keyboard.applying import apply_suggestion
    from nplm_keyboard.prediction.suggestion import Suggestion
    from nplm_keyboard.system.errors import UserError

    __version__: str

__all__ = [
    "Assistant",
    "Suggestion",
    "UserError",
    "__version__",
    "apply_suggestion",
    "evaluate_file",
    "model_folders",
    "profile_folder",
]

_HOMES = {
    "Assistant": "assistant",
    "Suggestion": "prediction.suggestion",
    "UserError": "system.errors",
    "apply_suggestion": "keyboard.applying",
    "evaluate_file": "evaluation.report",
    "model_folders": "assistant.engines",
    "profile_folder": "assistant",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a command can set NumPy's threads before NumPy starts.
    if name == "__version__":
        return import_module("importlib.metadata").version("nplm-keyboard")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
