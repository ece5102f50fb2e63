"""Where the writer's data lives."""

from pathlib import Path

from nplm_keyboard.system.home import data_home


def profile_folder() -> Path:
    return data_home() / "profile"


def recovery_folder() -> Path:
    return data_home() / "recovery"
