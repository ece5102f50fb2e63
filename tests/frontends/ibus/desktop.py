"""A private desktop: Xvfb, D-Bus, a window manager and ibus-daemon, with programs to type into."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from nplm_keyboard.system.anywhere.daemon import ENGINE_NAME, Daemon
from nplm_keyboard.system.launching import own_command
from tests.frontends.ibus.typist import Typist

ROOT = Path(__file__).parents[3]
PROGRAMS = Path(__file__).with_name("programs")
BUS = """<busconfig><type>session</type><listen>unix:dir={}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


def until(check, seconds=60):
    """The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
    return result


class Desktop:
    def __init__(self, panel=False):
        """`panel` starts IBus's own candidate window."""
        with ExitStack() as self._stack:
            # Not under pytest's folder, whose path is too long for a socket's.
            self.home = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="ime")))
            self.log = self.home / "log"
            self._log = self._stack.enter_context(self.log.open("a"))
            self._set_up(panel)
            self._stack = self._stack.pop_all()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _set_up(self, panel):
        self.env = {  # built from nothing, so that the real desktop cannot be reached
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(ROOT),
            "HOME": str(self.home),
            "NPLM_KEYBOARD_HOME": str(self.home / "nplm"),
            "LANG": "C.UTF-8",
            "GTK_IM_MODULE": "ibus",
            "QT_IM_MODULE": "ibus",
            "XMODIFIERS": "@im=ibus",
            "GSETTINGS_BACKEND": "keyfile",
            "GIO_USE_VFS": "local",
            "NO_AT_BRIDGE": "1",
            "GTK_A11Y": "none",
            "GSK_RENDERER": "cairo",
        }
        for kind in ("CONFIG_HOME", "CACHE_HOME", "DATA_HOME", "STATE_HOME", "RUNTIME_DIR"):
            (self.home / kind).mkdir(mode=0o700)
            self.env[f"XDG_{kind}"] = str(self.home / kind)
        screen = ["-screen", "0", "1000x700x24", "-nolisten", "tcp", "-noreset"]
        # With -r, a key that a busy machine is slow to release does not repeat.
        self.env["DISPLAY"] = ":" + self._first_line("Xvfb", "-displayfd", "1", "-r", *screen)
        self.typist = self._stack.enter_context(closing(Typist(self.env["DISPLAY"])))
        (self.home / "bus.conf").write_text(BUS.format(self.home))  # it starts no services
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._first_line(
            "dbus-daemon", f"--config-file={self.home}/bus.conf", "--print-address"
        )
        self._first_line("openbox", "--startup", "echo ready")
        self.address, self._panel = f"unix:path={self.home}/ibus", panel
        self.start_daemon()

    def start_daemon(self):
        (self.home / "ibus").unlink(missing_ok=True)
        self.daemon_process = self.start(
            "ibus-daemon",
            "--config=disable",
            "--emoji-extension=disable",
            f"--panel={'default' if self._panel else 'disable'}",
            f"--address={self.address}",
            *(["--xim"] if self._panel else []),
        )
        until(lambda: self.run("ibus", "address").startswith("unix:"))
        self.daemon = self._stack.enter_context(until(lambda: Daemon.find(self.address)))
        if self._panel:  # it selects an engine when it starts, which would undo ours
            until(self.daemon.selected)

    def _first_line(self, *command):
        line = self.start(*command, stdout=subprocess.PIPE).stdout.readline().strip()
        assert line, self.log.read_text()
        return line

    def start(self, *command, stdout=None, **env):
        """It is ended with the desktop, and so are its children."""
        process = subprocess.Popen(
            command,
            env=self.env | env,
            text=True,
            start_new_session=True,
            stdin=subprocess.PIPE,
            stdout=stdout or self._log,
            stderr=self._log,
        )
        self._stack.enter_context(process)
        self._stack.callback(self.end, process)
        return process

    @staticmethod
    def end(process):
        for number in (signal.SIGTERM, signal.SIGKILL):
            if process.returncode is None:  # not yet reaped, so the group is still ours
                os.killpg(process.pid, number)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(5)

    def run(self, *command, **env):
        done = subprocess.run(
            command, env=self.env | env, text=True, stdout=subprocess.PIPE, stderr=self._log
        )
        return done.stdout.strip()

    def select(self, name):
        until(lambda: self.daemon.select(name) or self.daemon.selected() == name)

    def start_engine(self):
        process = self.start(*own_command("ibus"))
        until(lambda: self.daemon.runs_engine() or process.poll() is not None)
        assert process.returncode is None, self.log.read_text()
        self.select(ENGINE_NAME)
        return process

    def activate(self, title):
        found = until(lambda: self.run("xdotool", "search", "--onlyvisible", "--name", title))
        self.run("xdotool", "windowactivate", "--sync", found.split()[-1])

    def screenshot(self, path):
        self.run("import", "-window", "root", str(path))


class Program:
    """One of the windows in programs/. `toolkit` is gtk3, gtk4 or qt."""

    def __init__(self, desktop, toolkit, name=None, **env):
        self.desktop, self.name = desktop, name or f"{toolkit}-window"
        if toolkit == "qt":
            command = [sys.executable, PROGRAMS / "qt_window.py"]
        else:
            command = ["/usr/bin/python3", PROGRAMS / "gtk_window.py", toolkit[-1]]
        self.process = desktop.start(*command, self.name, stdout=subprocess.PIPE, **env)
        desktop.activate(f"^{self.name}$")

    def state(self, focus=None, content=None):
        print(json.dumps([focus, content]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def activate(self):
        if self.desktop.typist.active_title() != self.name:
            self.desktop.activate(f"^{self.name}$")
        until(lambda: self.state()["active"])

    def click(self, x, y, button=1):
        place = ["mousemove", "--window", "%1", str(x), str(y)]
        self.desktop.run("xdotool", "getactivewindow", *place, "click", str(button))

    def click_in_first_word(self):
        """Of a GTK 3 field."""
        x, y = self.state()["corners"][self.field]
        self.click(x + 35, y + 15)
        until(lambda: 0 < self.state()["fields"][self.field][1] < 8)

    def complete_inline(self, rest):
        """As an address field does: the rest of a word appears, selected. Of a GTK 3 text view."""
        self.state(content=rest)

    def drag_over_first_word(self):
        x, y = self.state()["corners"][self.field]
        start, end = (["mousemove", "--window", "%1", str(x + n), str(y + 15)] for n in (3, 70))
        self.desktop.run("xdotool", "getactivewindow", *start, "mousedown", "1")
        until(lambda: self.state()["fields"][self.field][1] < 2)
        self.desktop.run("xdotool", "getactivewindow", *end, "mouseup", "1")
        until(lambda: self.state()["fields"][self.field][1] > 2)

    def enter(self, field="text", text="", caret=None):
        """Give a field the focus afresh, and this text."""
        self.activate()
        self.field = field
        self.state(field, [text, len(text) if caret is None else caret])
        self.type("")

    def type(self, keys, delay_ms=0):
        """Returns once the program has had every key: a last Shift marks the end."""
        marks = self.state()["marks"]
        self.desktop.typist.send(keys + "{Shift_R}", delay_ms)
        until(lambda: self.state()["marks"] > marks)

    @property
    def text(self):
        return self.seen.replace("‸", "")

    @property
    def seen(self):
        """The text with any pre-edit, and ‸ at the caret."""
        state = self.state()
        text, caret = state["fields"][self.field]
        return text[:caret] + state["preedit"] + "‸" + text[caret:]
