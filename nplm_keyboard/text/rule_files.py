"""Reading the TOML files that hold a language's rules."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from nplm_keyboard.system.errors import ModelError, reason

Rules = TypeVar("Rules")


def read_toml(path: Path, kind: type[Rules]) -> Rules:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), kind)
    except UnicodeDecodeError as error:
        raise ModelError(f"Cannot read {path}: it must be saved as UTF-8.") from error
    except (OSError, tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise ModelError(f"Cannot read {path}: {reason(error)}.") from error
