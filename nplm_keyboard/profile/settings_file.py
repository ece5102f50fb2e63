"""Reading and writing settings.json."""

from pathlib import Path
from typing import Any

import msgspec

from nplm_keyboard.profile.settings import Settings, settings_from
from nplm_keyboard.system.atomic import OWNER_ONLY, make_private_folder, write_atomically
from nplm_keyboard.system.errors import DocumentError, ProfileError, reason
from nplm_keyboard.system.reading import read_text
from nplm_keyboard.system.translation import tr

SETTINGS_FILE = "settings.json"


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
