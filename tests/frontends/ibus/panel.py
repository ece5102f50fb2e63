"""Takes the place of the desktop's candidate window and menu, so that tests can read them."""

import socket
import threading
from contextlib import suppress
from typing import NamedTuple

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import open_dbus_connection

from nplm_keyboard.frontends.ibus.protocol import string_of

PANEL = DBusAddress("/org/freedesktop/IBus/Panel", interface="org.freedesktop.IBus.Panel")


class Item(NamedTuple):
    label: str
    usable: bool
    checked: bool


class Panel:
    def __init__(self, address):
        self.words, self.labels, self.menu = [], [], {}
        self.offered = []  # every word of every list
        self._connection, self._lock = (
            open_dbus_connection(address, auth_timeout=60),
            threading.Lock(),
        )
        self._send(message_bus.RequestName(PANEL.interface))
        self._answered = threading.Event()
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def close(self):
        with suppress(OSError):
            self._connection.sock.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._connection.close()

    def _send(self, message):
        with self._lock:
            self._connection.send(message)

    def _serve(self):
        with suppress(OSError):
            while call := self._connection.receive():
                if call.header.message_type is MessageType.method_call:
                    self._take(call.header.fields[HeaderFields.member], *call.body)
                    self._send(new_method_return(call))
                elif call.header.message_type is not MessageType.signal:
                    self._answered.set()

    def _take(self, method, *body):
        if method == "UpdateLookupTable" and body[1]:
            words, self.labels = ([*map(string_of, texts)] for texts in body[0][1][-2:])
            self.offered += words
            self.words = words
        elif method in ("UpdateLookupTable", "HideLookupTable", "FocusOut"):
            self.words = []
        elif method == "RegisterProperties":
            items = [fields for _, fields in body[0][1][2]]
            self.menu = {f[2]: Item(string_of(f[4]), f[7], bool(f[9])) for f in items}

    def catch_up(self):
        """Returns once all that the daemon has sent so far is in."""
        self._answered.clear()
        self._send(message_bus.GetId())
        assert self._answered.wait(60)

    def click(self, word):
        self._send(new_signal(PANEL, "CandidateClicked", "uuu", (self.words.index(word), 1, 0)))

    def choose(self, key, checked):
        self._send(new_signal(PANEL, "PropertyActivate", "su", (key, int(checked))))
