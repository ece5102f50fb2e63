"""Finding ibus-daemon, and asking things of it."""

import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

from jeepney import DBusAddress, DBusErrorResponse, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from nplm_keyboard.system.translation import tr

ENGINE_NAME = "nplm-keyboard"
TITLE = "NPLM Keyboard"
BUS_NAME = "org.freedesktop.IBus.NplmKeyboard"
#: IBus's own engine, which knows dead keys. Selecting it by a call leaves the layout as it is.
PLAIN_ENGINE = "xkb:us::eng"
IBUS = DBusAddress("/org/freedesktop/IBus", "org.freedesktop.IBus", "org.freedesktop.IBus")
PATIENCE = 20  # seconds; the daemon itself gives up on an engine after 15

T = TypeVar("T")
SERVICE = DBusAddress("/org/freedesktop/IBus/Factory", BUS_NAME, "org.freedesktop.IBus.Service")


def wait_for(check: Callable[[], T], seconds: float) -> T:
    deadline = time.monotonic() + seconds
    while not (result := check()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return result


def _ask_ibus(question: str) -> str:
    try:
        return subprocess.run(["ibus", question], capture_output=True, text=True).stdout.strip()
    except FileNotFoundError:
        return ""


def version() -> str:
    return _ask_ibus("version").removeprefix("IBus ")


def address() -> str | None:
    """That of this desktop's daemon, if it runs. Only a local socket will do."""
    found = _ask_ibus("address")
    return found if found.startswith("unix:") else None


def missing_daemon() -> str:
    if not shutil.which("ibus"):
        return tr(
            "IBus is not installed. On Debian or Ubuntu run: "
            "sudo apt-get install ibus ibus-gtk3 ibus-gtk4 im-config"
        )
    return tr(
        "IBus is not running on this desktop. Make it your input method framework "
        "(on Debian or Ubuntu run: im-config -n ibus), then log out and in again."
    )


class Daemon:
    def __init__(self, address: str) -> None:
        self.address = address
        self._connection = open_dbus_connection(address, auth_timeout=PATIENCE)

    @classmethod
    def find(cls, known_address: str | None = None) -> Self | None:
        if found := known_address or address():
            with suppress(OSError):
                return cls(found)
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def call(self, target: DBusAddress, method: str, signature: str = "", *body: object) -> Any:
        """The first value of the reply, or None if the daemon refuses or has gone."""
        message = new_method_call(target, method, signature or None, body)
        try:
            reply = unwrap_msg(self._connection.send_and_get_reply(message, timeout=PATIENCE))
        except (DBusErrorResponse, OSError):
            return None
        return reply[0] if reply else None

    def runs_engine(self) -> bool:
        return bool(self.call(message_bus, "NameHasOwner", "s", BUS_NAME))

    def lists_engine(self) -> bool:
        """Whether it read our component file. Desktops offer only such engines in their menus."""
        return bool(self.call(IBUS, "GetEnginesByNames", "as", [ENGINE_NAME]))

    def selected(self) -> str:
        description = self.call(IBUS, "GetGlobalEngine")
        return str(description[1][2]) if description else ""

    def select(self, name: str) -> None:
        self.call(IBUS, "SetGlobalEngine", "s", name)

    def stop_engine(self) -> None:
        self.call(SERVICE, "Quit")
