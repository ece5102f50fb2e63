"""Where the writer's data lives."""

import os
from pathlib import Path

import platformdirs


def _home() -> Path:
    chosen = os.environ.get("NPLM_KEYBOARD_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("nplm-keyboard", appauthor=False)


def profile_folder() -> Path:
    return _home() / "profile"


def recovery_folder() -> Path:
    return _home() / "recovery"
