"""A small process between the daemon and the engine, so that typing goes on without the engine.

Programs wait for an answer to every key: for 15 seconds if the engine hangs, after which Qt drops
the key. If the engine dies or falls silent, the guard hands back the waiting keys, and selects
IBus's plain engine. An engine that wakes again finds its socket closed, and connects afresh.
"""

import select
import sys
import time
from contextlib import suppress

from nplm_keyboard.frontends.ibus.stream import Stream

_SILENCE = 2.0  # seconds in which a waiting key must see some answer


class _Relay:
    def __init__(self, daemon: Stream, engine: Stream) -> None:
        self._daemon, self._engine = daemon, engine
        self.preedit = b""  # the last signal that set it in this field
        engine.socket.settimeout(_SILENCE)

    def run(self) -> None:
        """Returns when either side has gone, or the engine is silent."""
        sockets, deadline = [self._engine.socket, self._daemon.socket], 0.0
        with suppress(OSError):
            while True:
                timeout = max(deadline - time.monotonic(), 0) if self._daemon.keys else None
                ready = select.select(sockets, [], [], timeout)[0]
                if self._engine.socket in ready or not self._daemon.keys:
                    deadline = time.monotonic() + _SILENCE
                elif time.monotonic() >= deadline:
                    return
                if self._engine.socket in ready:
                    self._from_engine()
                if self._daemon.socket in ready:
                    self._from_daemon()

    def _from_daemon(self) -> None:
        messages = self._daemon.receive()
        try:
            self._engine.socket.sendall(b"".join(messages))
        finally:  # parsing comes second, to keep it off the key's path
            for member, _ in map(self._daemon.note, messages):
                if member.startswith("FocusOut") or member == "Reset":
                    self.preedit = b""

    def _from_engine(self) -> None:
        messages = self._engine.receive()
        self._daemon.socket.sendall(b"".join(messages))
        for message in messages:
            member, answered = self._engine.note(message)
            self._daemon.keys.pop(answered, None)
            if member == "UpdatePreeditText":
                self.preedit = message


def _run(address: str, daemon: Stream, engine: Stream) -> None:
    relay = _Relay(daemon, engine)
    relay.run()
    engine.socket.close()
    from nplm_keyboard.frontends.ibus.handover import hand_over  # late, to stay small all day

    hand_over(address, daemon, relay.preedit)


if __name__ == "__main__":
    _run(sys.argv[1], Stream(int(sys.argv[2])), Stream(int(sys.argv[3])))
