"""What needs no desktop."""

from types import SimpleNamespace

import pytest
from Xlib import XK

from nplm_keyboard.frontends.ibus import absence
from nplm_keyboard.frontends.ibus.field import Report
from nplm_keyboard.frontends.ibus.keys import Composer, read_key
from nplm_keyboard.frontends.ibus.programs import Program, identify
from tests.frontends.ibus.typist import keysym_of

SHIFT, CTRL, ALT, NUM_LOCK, SUPER, ALT_GR = 1, 4, 8, 16, 64, 128
GTK, QT, UNTOLD = (Program(client, "") for client in ("gtk3-im:a", "QIBusInputContext", ""))


@pytest.mark.parametrize(
    ("keysym", "state", "chord", "text"),
    [
        (XK.XK_a, NUM_LOCK, "A", "a"),
        (XK.XK_z, CTRL, "Ctrl+Z", ""),
        (XK.XK_f, ALT, "Alt+F", ""),
        (XK.XK_space, SUPER, "Meta+Space", ""),
        (0x20AC, ALT_GR, "€", "€"),
        (0x6D6, 0, "Ж", "ж"),
        (XK.XK_ISO_Left_Tab, SHIFT, "Shift+Tab", ""),
        (XK.XK_KP_1, NUM_LOCK, "Num+1", "1"),
        (XK.XK_KP_Enter, 0, "Num+Enter", ""),
        (XK.XK_Next, 0, "PgDown", ""),
    ],
)
def test_keysyms_become_keys(keysym, state, chord, text):
    key = read_key(keysym, state)
    assert (key.chord, key.text) == (chord, text)


@pytest.mark.usefixtures("needs_desktop")
def test_sequences_with_no_match_lose_no_letter_and_the_writers_own_count(tmp_path, monkeypatch):
    (tmp_path / "own").write_text('include "%L"\n<Multi_key> <q> <q> : "Regards"\n')
    monkeypatch.setenv("XCOMPOSEFILE", str(tmp_path / "own"))
    composer = Composer()

    def feed(*names):
        return [composer.feed(keysym_of(name)) for name in names]

    assert feed("dead_acute", "t", "t") == ["", "'t", None]
    assert feed("dead_acute", "Return", "e") == ["", None, None]
    assert feed("Multi_key", "q", "q") == ["", "", "Regards"]


class Window:
    def __init__(self, name):
        self.focused_class = lambda: name


@pytest.mark.parametrize(
    ("client", "window", "name", "private"),
    [
        ("gtk3-im:Thunderbird", "other", "thunderbird", False),
        ("gtk4-im:(4711)", "", "", False),
        ("gtk3-im:python3.11", "", "", False),
        ("QIBusInputContext", "kate", "kate", False),
        ("QIBusInputContext", "", "", False),
        ("xim", "chromium (/tmp/profile)", "chromium", False),
        ("gnome-shell", "the last X11 window", "", False),
        ("xim", "xterm", "xterm", True),
        ("gtk3-im:gnome-terminal-server", "", "gnome-terminal-server", True),
        ("QIBusInputContext", "pinentry-qt", "pinentry-qt", True),
        ("gtk3-im:mattermost", "", "mattermost", False),
    ],
)
def test_programs_are_identified(client, window, name, private):
    program = identify(client, Window(window))
    assert (program.name, program.is_private) == (name, private)


def test_a_report_is_trusted_only_where_its_caret_is_certain():
    assert Report.read("🎉 ab", 3, 3, GTK) == Report.read("🎉 ab", 4, 4, QT)
    assert Report.read("🎉 ab", 3, 3, GTK) == Report("🎉 a", "b", selecting=False)
    assert Report.read("🎉 ab", 3, 3, UNTOLD) is None
    assert Report.read("ab", 9, 9, GTK) is None
    assert Report.read("●●", 2, 2, GTK).is_masked


@pytest.mark.parametrize(
    ("gap", "selecting", "is_same_field"), [(0.2, False, True), (0, False, False), (0, True, True)]
)
def test_a_burst_of_blinks_is_a_change_of_field(monkeypatch, gap, selecting, is_same_field):
    monkeypatch.setattr(absence, "time", SimpleNamespace(monotonic=iter((0, gap)).__next__))
    away = absence.Absence(GTK, ["sitting"])
    away.clicked(selecting)
    assert away.begin_again() == is_same_field
