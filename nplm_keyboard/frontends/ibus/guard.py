"""A small process between the daemon and the engine, so that typing goes on without the engine.

Programs wait for an answer to every key: for 15 seconds if the engine hangs, after which Qt drops
the key. If the engine dies or falls silent, the guard hands back the waiting keys, and selects
IBus's plain engine. An engine that wakes again finds its socket closed, and connects afresh.
"""

import select
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from jeepney import Header, HeaderFields, Message, MessageType, new_method_call, new_method_return
from jeepney.low_level import calc_msg_size

from nplm_keyboard.frontends.ibus.protocol import Signals, string_of
from nplm_keyboard.system.anywhere.daemon import (
    ENGINE_NAME,
    IBUS,
    PATIENCE,
    PLAIN_ENGINE,
    Daemon,
    wait_for,
)

SILENCE = 2.0  # seconds in which a waiting key must see some answer
_FIXED_HEADER = 16  # bytes, which give a message's size
_OWN_SERIALS = 1 << 31  # far above the engine's


def start(daemon: socket.socket, address: str) -> tuple[socket.socket, subprocess.Popen[bytes]]:
    """Takes the daemon's socket, and gives the one to use in its place."""
    near, far = socket.socketpair()
    with daemon, far:
        ends = daemon.fileno(), far.fileno()
        command = [sys.executable, "-P", "-m", __name__, address, *map(str, ends)]
        # In its own session, so that stopping the engine's job does not stop it too.
        return near, subprocess.Popen(command, pass_fds=ends, start_new_session=True)


class _Stream:
    def __init__(self, descriptor: int) -> None:
        self.socket, self._unread = socket.socket(fileno=descriptor), bytearray()

    def receive(self) -> Iterator[bytes]:
        if not (data := self.socket.recv(1 << 16)):
            raise ConnectionResetError
        self._unread += data
        while len(self._unread) >= _FIXED_HEADER:
            size = calc_msg_size(bytes(self._unread[:_FIXED_HEADER]))
            if size > len(self._unread):
                return
            message = bytes(self._unread[:size])
            del self._unread[:size]
            yield message


class _Guard:
    def __init__(self, daemon: _Stream, engine: _Stream) -> None:
        self._daemon, self._engine = daemon, engine
        self._waiting: dict[int, Header] = {}  # keys, by serial
        self._preedit = b""  # the last signal that set it
        self._serials = count(_OWN_SERIALS)
        engine.socket.settimeout(SILENCE)

    def relay(self) -> None:
        """Returns when either side has gone, or the engine is silent."""
        sockets, deadline = [self._engine.socket, self._daemon.socket], 0.0
        with suppress(OSError):
            while True:
                timeout = max(deadline - time.monotonic(), 0) if self._waiting else None
                ready = select.select(sockets, [], [], timeout)[0]
                if self._engine.socket in ready or not self._waiting:
                    deadline = time.monotonic() + SILENCE
                elif time.monotonic() >= deadline:
                    return
                if self._engine.socket in ready:
                    self._from_engine()
                if self._daemon.socket in ready:
                    self._from_daemon()

    def _from_daemon(self) -> None:
        messages = list(self._daemon.receive())
        try:
            self._engine.socket.sendall(b"".join(messages))
        finally:  # parsing comes second, to keep it off the key's path
            self._note_calls(messages)

    def _note_calls(self, messages: list[bytes]) -> None:
        for message in messages:
            header = Header.from_buffer(message)[0]
            member = header.fields.get(HeaderFields.member, "")
            if member == "ProcessKeyEvent":
                self._waiting[header.serial] = header
            elif member.startswith("FocusOut"):
                self._preedit = b""

    def _from_engine(self) -> None:
        messages = list(self._engine.receive())
        self._daemon.socket.sendall(b"".join(messages))
        for message in messages:
            fields = Header.from_buffer(message)[0].fields
            self._waiting.pop(fields.get(HeaderFields.reply_serial), None)
            if fields.get(HeaderFields.member) == "UpdatePreeditText":
                self._preedit = message

    def _send(self, message: Message) -> int:
        serial = next(self._serials)
        self._daemon.socket.sendall(message.serialise(serial))
        return serial

    def _hand_back_keys(self) -> None:
        for header in self._waiting.values():
            self._send(new_method_return(Message(header, ()), "b", (False,)))
        self._waiting.clear()

    def step_aside(self) -> None:
        """The held word goes first, then every key that comes before the plain engine is in use."""
        if self._preedit:
            signal = Message.from_buffer(self._preedit)
            if held := string_of(signal.body[0]):
                signals = Signals(signal.header.fields[HeaderFields.path])
                self._send(signals.preedit(""))
                self._send(signals.commit(held))
        self._hand_back_keys()
        asked = self._send(new_method_call(IBUS, "SetGlobalEngine", "s", (PLAIN_ENGINE,)))
        self._daemon.socket.settimeout(PATIENCE)
        while True:
            messages = list(self._daemon.receive())
            self._note_calls(messages)
            self._hand_back_keys()
            for header, _ in map(Header.from_buffer, messages):
                replies = header.message_type in (MessageType.method_return, MessageType.error)
                if replies and header.fields[HeaderFields.reply_serial] == asked:
                    return


def _run(address: str, daemon_side: _Stream, engine_side: _Stream) -> None:
    guard = _Guard(daemon_side, engine_side)
    guard.relay()
    engine_side.socket.close()
    if not (daemon := Daemon.find(address)):
        return
    with daemon, suppress(OSError):
        if daemon.selected() == ENGINE_NAME:
            guard.step_aside()
        selected = daemon.selected()
        daemon_side.socket.close()
        # The daemon drops whichever engine is selected when a registered one leaves.
        if selected and wait_for(lambda: not daemon.runs_engine(), 1) and not daemon.selected():
            daemon.select(selected)


if __name__ == "__main__":
    _run(sys.argv[1], _Stream(int(sys.argv[2])), _Stream(int(sys.argv[3])))
