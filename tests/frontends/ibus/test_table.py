"""The shared table of keys, through IBus."""

import pytest

from nplm_keyboard.frontends.ibus.field import READING
from nplm_keyboard.keyboard import Ability
from tests.keyboard.driver import Driver
from tests.keyboard.table import ROWS

ABILITIES = {"gtk3": READING, "qt": READING, "mute": Ability(0)}
KEYSYMS = {"Enter": "Return", "Backspace": "BackSpace", "Esc": "Escape", "Ins": "Insert"}
#: test_typing.py holds keys down, since only the X server can repeat them.
PLAIN_ROWS = [row for row in ROWS if not row.name.startswith("a held")]
BURST = 14  # keys; many more at once are taken for a machine's, and handed back unread


class Writer(Driver):
    def __init__(self, session, kind):
        self._session, self._unsent = session, []
        self._window = session.enter(kind)
        self._enter_with_lines()

    def _enter_with_lines(self):
        """The engine knows a field to have several lines once it has seen the caret change line."""
        for key in "ok\n\b\b\b":
            self._window.type(key)

    def _flush(self):
        keys, self._unsent = self._unsent, []
        self._window.type("".join(keys))

    def send(self, key):
        # No writer deletes letters before the program has shown them.
        if key.name == "Backspace" or len(self._unsent) == BURST:
            self._flush()
        name = KEYSYMS.get(key.name, key.name)
        chord = f"ctrl+{name.lower()}" if key.is_shortcut else name
        self._unsent.append(key.text or f"{{{chord}}}")

    def look(self):
        self._flush()
        return self._session.look()

    @property
    def text(self):
        return self._window.seen

    def put(self, text):
        before, after = text.split("‸")
        self._window.enter(self._window.field, before + after, len(before))

    def configure(self, **settings):
        self._session.change(learning_programs=("gtk3-window", "qt-window"), **settings)

    def leave(self):
        self._flush()
        self._session.wait_for_the_store()


@pytest.mark.parametrize(
    ("kind", "row"),
    [
        (kind, row)
        for kind, able in ABILITIES.items()
        for row in PLAIN_ROWS
        if row.suits(able, has=())
    ],
    ids=str,
)
def test_through_ibus(session, open_assistant, kind, row):
    row.run(Writer(session, kind), open_assistant, session.home)
