"""Whatever becomes of the engine or the daemon, typing goes on."""

import os
import signal

import pytest

from tests.frontends.ibus.desktop import until

KINDS = ["gtk3", "qt", "mute"]


def is_selected(session, name):
    return session.desktop.daemon.selected().startswith(name)


@pytest.mark.parametrize(
    ("kind", "number"), [("qt", signal.SIGKILL), ("mute", signal.SIGKILL), ("gtk3", signal.SIGTERM)]
)
def test_typing_goes_on_when_the_engine_is_killed(session, kind, number):
    window = session.enter(kind)
    window.type("see you tomo")
    try:
        os.killpg(session.engine.pid, number)
        window.type("rrow")
        session.engine.wait()
        until(lambda: not session.desktop.daemon.runs_engine() and is_selected(session, "xkb:"))
        until(lambda: not session.panel.words)
        window.type(" ")
        window.type("{dead_acute}e")
        assert window.text == "see you tomorrow é"
    finally:
        session.start_engine()


@pytest.mark.parametrize("kind", ["qt", "mute"])
def test_typing_goes_on_while_the_engine_hangs_and_it_returns_afterwards(session, kind):
    window = session.enter(kind)
    window.type("see you tomo")
    os.killpg(session.engine.pid, signal.SIGSTOP)
    try:
        window.type("rrow")
        assert window.text == "see you tomorrow"
        until(lambda: is_selected(session, "xkb:"))
    finally:
        os.killpg(session.engine.pid, signal.SIGCONT)
    until(lambda: is_selected(session, "nplm-keyboard"))
    window = session.enter(kind)
    window.type("Did you recie")
    assert "receive" in session.look()
