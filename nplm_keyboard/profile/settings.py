"""The writer's preferences. Each is declared once, with its type, range and default."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin

import msgspec
from msgspec import Meta, Struct

from nplm_keyboard.atomic import OWNER_ONLY, make_private_folder, write_atomically
from nplm_keyboard.documents.reading import read_text
from nplm_keyboard.errors import DocumentError, ProfileError, reason
from nplm_keyboard.translation import tr

SETTINGS_FILE = "settings.json"
MAX_SUGGESTIONS = 9
MIN_FONT_SIZE, MAX_FONT_SIZE = 6, 96


class Settings(Struct, frozen=True):
    suggestions: Annotated[int, Meta(ge=1, le=MAX_SUGGESTIONS)] = 5
    placement: Literal["both", "strip", "inline"] = "both"
    tab_accepts: bool = True
    function_keys_pick: bool = True
    control_digits_pick: bool = True
    bare_digits_pick: bool = False
    automatic_space: bool = True
    opening_language: Literal["en", "zh"] = "en"  # offered in a document that has no words yet
    model: str = ""  # the editor's model folder; empty for the bundled ones
    font_family: str = ""  # empty for the system's
    font_size: Annotated[int, Meta(ge=MIN_FONT_SIZE, le=MAX_FONT_SIZE)] = 14
    theme: Literal["system", "light", "dark", "high-contrast"] = "system"
    learning: Literal["ask", "on", "paused", "off"] = "ask"
    fine_tune_when_idle: bool = False
    hint_dismissed: bool = False
    recent_files: tuple[str, ...] = ()


#: Settings that belong to one machine or to a consent given there, so no import brings them.
LOCAL_SETTINGS = ("learning", "fine_tune_when_idle", "recent_files", "model")


def settings_from(stored: dict[str, Any]) -> Settings:
    """A bad value resets only itself."""
    good = {}
    for field in msgspec.structs.fields(Settings):
        with suppress(KeyError, msgspec.ValidationError):
            value = stored[field.name]
            if isinstance(value, str) and get_origin(field.type) is Literal:
                value = value.strip().lower()
            good[field.name] = msgspec.convert(value, field.type, strict=False)
    return Settings(**good)


class SettingsFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / SETTINGS_FILE

    def stored(self) -> dict[str, Any]:
        try:
            return msgspec.json.decode(read_text(self.path), type=dict[str, Any])
        except (DocumentError, msgspec.DecodeError):
            return {}

    def load(self) -> Settings:
        return settings_from(self.stored())

    def change(self, **changes: object) -> None:
        """Only the changes are written, so two running editors keep each other's."""
        stored = self.stored()
        try:
            make_private_folder(self.path.parent)
            if not stored and self.path.is_file() and self.path.stat().st_size > len("{}\n"):
                self.path.replace(self.path.with_suffix(".damaged.json"))
            data = msgspec.json.format(msgspec.json.encode(stored | changes))
            write_atomically(self.path, data + b"\n", OWNER_ONLY)
        except OSError as error:
            raise ProfileError(
                tr("Cannot save settings to {0}: {1}.", self.path, reason(error))
            ) from error
