import random
import shutil
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from msgspec.structs import asdict

from nplm_keyboard.assistant import Settings, SettingsFile
from tests.helpers import stored_bytes

if sys.platform == "linux":
    from nplm_keyboard.system.anywhere.daemon import SERVICE
    from tests.frontends.ibus.desktop import Desktop, Program, until
    from tests.frontends.ibus.panel import Panel
else:
    collect_ignore_glob = ["*"]


class Session:
    """A desktop with our engine selected. A worker's tests share one, and so its profile."""

    def __init__(self, desktop, panel):
        self.desktop, self.panel = desktop, panel
        self.home = Path(desktop.env["NPLM_KEYBOARD_HOME"])
        self.settings = SettingsFile(self.home / "profile")
        self.program = cache(lambda toolkit: Program(desktop, toolkit))
        self.start_engine()

    def start_engine(self):
        self.engine = self.desktop.start_engine()
        window = self.enter("gtk3")
        # The model opens in the background.
        window.type("th")
        until(self.look)

    def enter(self, kind, field="text", text="", caret=None):
        """`kind` is a toolkit, or "mute" for a field that neither tells nor deletes its text."""
        window = self.program("gtk3" if kind == "mute" else kind)
        window.enter("mute" if kind == "mute" else field, text, caret)
        until(lambda: not self.look())  # a list for the last field may still be on its way
        return window

    def pick(self, window, word):
        place = self.look().index(word)
        window.type(f"{{{self.panel.labels[place]}}}")

    def look(self):
        """The list, once it has come."""
        until(lambda: self.desktop.daemon.call(SERVICE, "IsBusy") is False)
        self.panel.catch_up()
        return self.panel.words

    def change(self, **changes):
        """As the editor would. Using the menu makes the engine look now, not within a second."""
        self.settings.change(**changes)
        self.panel.choose("nothing", False)
        self.panel.catch_up()

    def wait_for_the_store(self):
        """Writes are made in order, so all are done once a later one shows."""
        allowed = self.settings.load().learning_programs
        self.change(
            learning="on", learning_programs=tuple(dict.fromkeys((*allowed, "gtk3-window")))
        )
        name = "Q" + "".join(random.choices("bdfglmnr", k=8))
        self.enter("gtk3").type(f"We have all met {name} today. ")
        self.enter("gtk3")
        until(lambda: name.lower().encode() in stored_bytes(self.home))


@pytest.fixture(scope="session")
def needs_desktop():
    tools = ("Xvfb", "xdotool", "openbox", "dbus-daemon", "ibus-daemon")
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        pytest.skip(f"{', '.join(missing)} not found; make test names the packages")


@pytest.fixture(scope="session")
def shared_session(needs_desktop):
    with Desktop() as desktop, closing(Panel(desktop.address)) as panel:
        yield Session(desktop, panel)


@pytest.fixture
def session(shared_session, monkeypatch, open_assistant):
    """It has default settings and an empty profile, which `open_assistant` shares."""
    monkeypatch.setenv("NPLM_KEYBOARD_HOME", str(shared_session.home))
    log = shared_session.desktop.log
    known = len(log.read_text())
    yield shared_session
    if shared_session.settings.load().learning == "on":
        shared_session.wait_for_the_store()
        with open_assistant() as assistant:
            assistant.erase()
    shared_session.change(**asdict(Settings()))
    assert "nplm_keyboard/" not in log.read_text()[known:]  # a traceback
