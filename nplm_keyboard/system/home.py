"""Where this user's data lies."""

import os
from functools import lru_cache
from pathlib import Path

import platformdirs


def data_home() -> Path:
    return _home(os.environ.get("NPLM_KEYBOARD_HOME", ""))


@lru_cache(1)
def _home(chosen: str) -> Path:
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("nplm-keyboard", appauthor=False)
