"""A language's rules, as `language.toml` in a model's folder gives them."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from nplm_keyboard.system.bundled import MODELS

LANGUAGE_FILE = "language.toml"


class Language(Struct, frozen=True, forbid_unknown_fields=True):
    """Every field has a neutral default."""

    code: str = ""
    name: str = ""
    scripts: tuple[str, ...] = ()
    segmenter: str | None = None
    #: What joins a word's front (l') or its end ('s).
    clitics: tuple[str, ...] = ()
    #: The full stop after one of these ends no sentence, and a name comes next.
    titles: tuple[str, ...] = ()
    secret_cues: tuple[str, ...] = ()
    key_rows: tuple[str, ...] = ()


def read_language(folder: Path) -> Language:
    rules = tomllib.loads((folder / LANGUAGE_FILE).read_text(encoding="utf-8"))
    return msgspec.convert(rules, Language)


@cache
def installed_languages() -> dict[str, Language]:
    """By the name of each one's folder."""
    return {
        path.parent.name: read_language(path.parent)
        for path in sorted(MODELS.glob(f"*/{LANGUAGE_FILE}"))
    }
