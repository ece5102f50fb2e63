"""Setting up and undoing, on a desktop of its own."""

import shlex
import sys
from configparser import ConfigParser
from contextlib import closing

import pytest

from nplm_keyboard.system import anywhere
from nplm_keyboard.system.errors import UserError
from nplm_keyboard.system.launching import own_command
from tests.frontends.ibus.desktop import Desktop, Program, until
from tests.frontends.ibus.panel import Panel
from tests.helpers import assert_plain_failure, run

SOURCES = ("org.freedesktop.ibus.general", "preload-engines")


@pytest.mark.usefixtures("needs_desktop")
def test_enabling_logging_in_and_disabling():
    with Desktop() as desktop:

        def command(verb):
            return desktop.run(*own_command("anywhere", verb))

        def our_files():
            return [path for path in desktop.home.glob("*_HOME/**/*") if "nplm" in path.name]

        desktop.run("gsettings", "set", *SOURCES, "['xkb:de::deu']")
        desktop.select("xkb:de::deu")
        assert "are off" in command("status")
        try:
            assert "are on" in command("enable")
            assert desktop.daemon.selected() == "nplm-keyboard"

            desktop.run("ibus", "restart")
            until(lambda: not desktop.daemon.runs_engine())  # the old daemon has gone
            until(lambda: desktop.run("ibus", "engine") == "nplm-keyboard")

            desktop.end(desktop.daemon_process)
            desktop.start_daemon()
            until(lambda: desktop.daemon.selected() == "nplm-keyboard")  # it found the new daemon

            desktop.daemon.stop_engine()
            until(lambda: not desktop.daemon.runs_engine())
            assert "not running" in command("status")
            desktop.select("xkb:de::deu")
            entry = ConfigParser()
            entry.read((desktop.home / "CONFIG_HOME/autostart").iterdir())
            desktop.start(*shlex.split(entry["Desktop Entry"]["Exec"]))
            until(lambda: desktop.daemon.selected() == "nplm-keyboard")
            assert desktop.run("gsettings", "get", *SOURCES) == "['xkb:de::deu', 'nplm-keyboard']"
            with closing(Panel(desktop.address)) as panel:
                window = Program(desktop, "gtk3")
                window.enter()
                window.type("th")
                until(lambda: panel.words)
        finally:
            assert "are off" in command("disable")
        assert desktop.run("gsettings", "get", *SOURCES) == "['xkb:de::deu']"
        until(lambda: desktop.daemon.selected().startswith("xkb:"))
        assert our_files() == []
        assert b"nplm" not in (desktop.home / "CACHE_HOME/ibus/bus/registry").read_bytes()


@pytest.mark.parametrize("command", [("anywhere", "enable"), ("ibus",)])
def test_without_ibus_the_package_is_named_and_nothing_is_written(tmp_path, command):
    environment = {"PATH": str(tmp_path), "HOME": str(tmp_path), "PYTHONPATH": ":".join(sys.path)}
    assert_plain_failure(run(*command, env=environment), "apt-get install ibus")
    assert list(tmp_path.iterdir()) == []


def test_macos_is_told_what_exists(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "only the editor and the language server" in str(anywhere.status())
    with pytest.raises(UserError, match="only the editor and the language server"):
        anywhere.enable()
