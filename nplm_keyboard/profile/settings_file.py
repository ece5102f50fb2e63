"""Reading and writing settings.json."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from nplm_keyboard.profile.locking import Signature, locked, signature_of
from nplm_keyboard.profile.settings import Settings, settings_from
from nplm_keyboard.system.atomic import OWNER_ONLY, make_private_folder, write_atomically
from nplm_keyboard.system.errors import DocumentError, ProfileError, reason
from nplm_keyboard.system.reading import read_text
from nplm_keyboard.system.translation import tr

SETTINGS_FILE = "settings.json"
_LOCK_FILE = "changing-settings.lock"  # erasing deletes settings.*
_NAME = re.compile(r'"(\w+)"\s*:\s*')


def _readable_values(text: str) -> dict[str, Any]:
    values, decoder = {}, json.JSONDecoder()
    for name in _NAME.finditer(text):
        with suppress(ValueError, RecursionError):
            values[name[1]] = decoder.raw_decode(text, name.end())[0]
    return values


class SettingsFile:
    def __init__(self, folder: Path | None, tell: Callable[[str], None] = lambda _: None) -> None:
        """With no folder there are only the defaults. `tell` hears once of a faulty file."""
        self.path = folder / SETTINGS_FILE if folder else None
        self._tell, self._told = tell, ""
        self._loaded: tuple[Signature, Settings] = (), Settings()

    def _read(self) -> tuple[dict[str, Any], str]:
        """The values that can be read, and a sentence on what is wrong with the rest."""
        if self.path is None or signature_of(self.path) == ():
            return {}, ""
        try:
            text = read_text(self.path)
        except DocumentError as error:
            return {}, str(error)
        try:
            return msgspec.json.decode(text, type=dict[str, Any]), ""
        except msgspec.DecodeError as error:
            return _readable_values(text), tr(
                "{0} is damaged ({1}); only the settings that could be read are used.",
                self.path,
                reason(error),
            )

    def stored(self) -> dict[str, Any]:
        values, fault = self._read()
        if fault and fault != self._told:
            self._tell(fault)
        self._told = fault
        return values

    def load(self) -> Settings:
        """The file is read only if it has changed."""
        signature, loaded = signature_of(self.path), self._loaded
        if signature is None or signature != loaded[0]:
            self._loaded = loaded = signature, settings_from(self.stored())
        return loaded[1]

    def change(self, **changes: object) -> None:
        """Only the changes are written, so two running editors keep each other's."""
        if self.path is None:
            raise ProfileError(
                "This assistant was opened without a profile, so it has no settings."
            )
        try:
            make_private_folder(self.path.parent)
            with locked(self.path.with_name(_LOCK_FILE)):
                self._write(self.path, changes)
        except OSError as error:
            raise ProfileError(
                tr("Cannot save settings to {0}: {1}.", self.path, reason(error))
            ) from error

    def _write(self, path: Path, changes: dict[str, object]) -> None:
        stored, fault = self._read()
        data = msgspec.json.format(msgspec.json.encode(stored | changes))
        aside = fault and path.is_file() and path.replace(path.with_suffix(".damaged.json"))
        try:
            write_atomically(path, data + b"\n", OWNER_ONLY)
        except OSError:
            if aside:
                aside.replace(path)
            raise
