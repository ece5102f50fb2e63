"""What the guard does once the engine has gone: leave the keyboard to IBus's plain engine."""

from contextlib import suppress
from itertools import count

from jeepney import HeaderFields, Message, new_method_call, new_method_return

from nplm_keyboard.frontends.ibus.protocol import Signals, string_of
from nplm_keyboard.frontends.ibus.stream import Stream
from nplm_keyboard.system.anywhere.daemon import (
    ENGINE_NAME,
    IBUS,
    PATIENCE,
    PLAIN_ENGINE,
    Daemon,
    wait_for,
)

_FIRST_SERIAL = 1 << 31  # far above the engine's


def _step_aside(stream: Stream, preedit: bytes) -> None:
    """The held word goes first, then every key that comes before the plain engine is in use."""
    serials = count(_FIRST_SERIAL)

    def send(message: Message) -> int:
        stream.socket.sendall(message.serialise(serial := next(serials)))
        return serial

    def hand_back_keys() -> None:
        for header in stream.keys.values():
            send(new_method_return(Message(header, ()), "b", (False,)))
        stream.keys.clear()

    if preedit and (held := string_of((signal := Message.from_buffer(preedit)).body[0])):
        signals = Signals(signal.header.fields[HeaderFields.path])
        send(signals.preedit(""))
        send(signals.commit(held))
    hand_back_keys()
    asked = send(new_method_call(IBUS, "SetGlobalEngine", "s", (PLAIN_ENGINE,)))
    answered: list[int] = []
    stream.socket.settimeout(PATIENCE)
    while asked not in answered:
        answered = [serial for _, serial in map(stream.note, stream.receive())]
        hand_back_keys()


def hand_over(address: str, stream: Stream, preedit: bytes) -> None:
    if not (daemon := Daemon.find(address)):
        return
    with daemon, suppress(OSError):
        if daemon.selected() == ENGINE_NAME:
            _step_aside(stream, preedit)
        selected = daemon.selected()
        stream.socket.close()
        # The daemon drops whichever engine is selected when a registered one leaves.
        if selected and wait_for(lambda: not daemon.runs_engine(), 1) and not daemon.selected():
            daemon.select(selected)
