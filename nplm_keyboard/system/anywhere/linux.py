"""Setting up the IBus engine for one user, with no root."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

import platformdirs

from nplm_keyboard.system.anywhere import input_sources
from nplm_keyboard.system.anywhere.daemon import (
    BUS_NAME,
    ENGINE_NAME,
    TITLE,
    Daemon,
    missing_daemon,
    wait_for,
)
from nplm_keyboard.system.anywhere.state import Status
from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.system.errors import UserError, reason
from nplm_keyboard.system.launching import desktop_command, own_command, start_detached
from nplm_keyboard.system.translation import tr

_COMPONENT_PATH = "IBUS_COMPONENT_PATH"
_SYSTEM_COMPONENTS = "/usr/share/ibus/component"
_COMPONENT = """\
<component>
  <name>{bus_name}</name><description>{title}</description><exec>{command}</exec>
  <version>1</version><author/><license>MIT</license><homepage/><textdomain/>
  <engines><engine>
    <name>{name}</name><longname>{title}</longname><description>{title}</description>
    <language>other</language><layout>default</layout><icon>{icon}</icon><symbol>N</symbol>
    <setup>{setup}</setup>
  </engine></engines>
</component>
"""
_AUTOSTART = """\
[Desktop Entry]
Type=Application
Name={title}
Comment=Word suggestions in every program
Exec={command}
NoDisplay=true
"""


def _component_file() -> Path:
    return platformdirs.user_data_path() / "ibus/component" / f"{ENGINE_NAME}.xml"


def _autostart_file() -> Path:
    return platformdirs.user_config_path() / "autostart" / f"{ENGINE_NAME}-ibus.desktop"


def component() -> str:
    return _COMPONENT.format(
        bus_name=BUS_NAME,
        name=ENGINE_NAME,
        title=TITLE,
        command=escape(shlex.join(own_command("ibus"))),
        setup=escape(shlex.join(own_command("settings"))),
        icon=escape(str(RESOURCES / "icon.svg")),
    )


def _files() -> dict[Path, str]:
    autostart = _AUTOSTART.format(title=TITLE, command=desktop_command("ibus", "--at-login"))
    return {_component_file(): component(), _autostart_file(): autostart}


def _write_registry() -> None:
    """IBus looks for components only in system folders, but trusts the user's cache of them."""
    folders = os.environ.get(_COMPONENT_PATH, _SYSTEM_COMPONENTS).split(":")
    if _component_file().exists():
        folders.append(str(_component_file().parent))
    environment = os.environ | {_COMPONENT_PATH: ":".join(dict.fromkeys(folders))}
    subprocess.run(["ibus", "write-cache"], env=environment, capture_output=True)


def _join_switcher(daemon: Daemon) -> None:
    # IBus's own panel complains, in a dialog, of an engine that the daemon does not list.
    if daemon.lists_engine():
        input_sources.desktops_switcher().add_engine()


def enable() -> None:
    if not shutil.which("ibus"):
        raise UserError(missing_daemon())
    for path, content in _files().items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content.encode())
        except OSError as error:
            raise UserError(tr("Cannot write {0}: {1}.", path, reason(error))) from error
    _write_registry()
    if daemon := Daemon.find():
        with daemon:
            if not daemon.runs_engine():
                start_detached("ibus")
            if not wait_for(daemon.runs_engine, 60):
                raise UserError(
                    tr("The input method did not start. Run nplm-keyboard ibus to see why.")
                )
            _join_switcher(daemon)
            daemon.select(ENGINE_NAME)


def prepare_login() -> bool:
    """Wait for the desktop to start. True if the writer has no other input method selected."""
    daemon = wait_for(Daemon.find, 60)
    if not daemon:
        raise UserError(missing_daemon())
    with daemon:
        selected = wait_for(daemon.selected, 10)  # the panel's first choice would undo ours
        if not daemon.lists_engine():  # a change to the system's engines has renewed the cache
            _write_registry()
        _join_switcher(daemon)
    return not selected or selected.startswith("xkb:")


def disable() -> None:
    input_sources.remove_everywhere()
    present = [path for path in _files() if path.exists()]
    for path in present:
        try:
            path.unlink()
        except OSError as error:
            raise UserError(tr("Cannot remove {0}: {1}.", path, reason(error))) from error
    if present and shutil.which("ibus"):
        _write_registry()
    if daemon := Daemon.find():
        with daemon:
            daemon.stop_engine()
            wait_for(lambda: not daemon.runs_engine(), 10)


def status() -> Status:
    enabled, daemon = _autostart_file().exists(), Daemon.find()
    if not daemon:
        return Status(enabled, False, (missing_daemon(),))
    with daemon:
        running, selected = daemon.runs_engine(), daemon.selected()
    advice = []
    if not running:
        advice.append(tr("To start them, run: nplm-keyboard anywhere enable"))
    elif selected != ENGINE_NAME:
        advice.append(
            tr("Another input source is selected. To change, run: ibus engine {0}", ENGINE_NAME)
        )
    if enabled and not input_sources.desktops_switcher().holds_engine():
        advice.append(tr("{0} joins your list of input sources at the next login.", TITLE))
    if not os.environ.get("WAYLAND_DISPLAY") and os.environ.get("XMODIFIERS") != "@im=ibus":
        advice.append(
            tr(
                "Programs on this desktop are not told to use IBus. On Debian or Ubuntu run: "
                "im-config -n ibus, then log out and in again."
            )
        )
    return Status(enabled, running, tuple(advice))
