"""The engine's connection to ibus-daemon, on an asyncio loop."""

import asyncio
import socket
import subprocess
from collections.abc import Callable, Coroutine
from contextlib import suppress
from itertools import count

from jeepney import Message, MessageType, Parser, message_bus, new_error, new_method_return
from jeepney.bus import get_bus
from jeepney.io.blocking import prep_socket

from nplm_keyboard.system.anywhere.daemon import PATIENCE
from nplm_keyboard.system.launching import module_command


def _start_guard(address: str) -> tuple[socket.socket, subprocess.Popen[bytes]]:
    """Gives the socket to use in place of the daemon's."""
    near, far = socket.socketpair()
    with far, prep_socket(get_bus(address), timeout=PATIENCE) as daemon:
        ends = daemon.fileno(), far.fileno()
        command = module_command(f"{__package__}.guard", address, *map(str, ends))
        # In its own session, so that stopping the engine's job does not stop it too.
        return near, subprocess.Popen(command, pass_fds=ends, start_new_session=True)


class Link:
    def __init__(self, address: str, called: Callable[[Message], None]) -> None:
        self._called, self._parser, self._serials = called, Parser(), count(1)
        self._loop = asyncio.get_running_loop()
        self.lost = asyncio.Event()
        self._socket, self._guard = _start_guard(address)
        self._loop.add_reader(self._socket, self._receive)
        self.send(message_bus.Hello())

    def send(self, message: Message) -> None:
        if not self.lost.is_set():
            try:
                self._socket.sendall(message.serialise(next(self._serials)))
            except OSError:
                self.drop()

    def reply(self, call: Message, signature: str | None = None, *body: object) -> None:
        self.send(new_method_return(call, signature, body))

    def refuse(self, call: Message) -> None:
        self.send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))

    def _receive(self) -> None:
        data = b""
        with suppress(OSError):
            data = self._socket.recv(1 << 16)
        if not data:
            self.drop()
        for message in self._parser.feed(data):
            if message.header.message_type is MessageType.method_call and not self.lost.is_set():
                self._called(message)

    def start_task(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        task.add_done_callback(lambda done: done.cancelled() or done.result())  # a bug is raised
        return task

    def drop(self) -> None:
        """The guard then hands back the keys that still wait."""
        if not self.lost.is_set():
            self.lost.set()
            self._loop.remove_reader(self._socket)
            self._socket.close()

    def close(self) -> None:
        self.drop()
        with suppress(subprocess.TimeoutExpired):
            self._guard.wait(PATIENCE)
