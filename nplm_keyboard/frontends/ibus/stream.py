"""D-Bus messages as bytes, for a process that only passes them on."""

import socket

from jeepney import Header, HeaderFields
from jeepney.low_level import calc_msg_size

_FIXED_HEADER = 16  # bytes, which give a message's size


class Stream:
    def __init__(self, descriptor: int) -> None:
        self.socket, self._unread = socket.socket(fileno=descriptor), bytearray()
        self.keys: dict[int, Header] = {}  # those from here that wait for an answer, by serial

    def receive(self) -> list[bytes]:
        """The whole messages that one read completes."""
        if not (data := self.socket.recv(1 << 16)):
            raise ConnectionResetError
        self._unread += data
        messages = []
        while len(self._unread) >= _FIXED_HEADER:
            size = calc_msg_size(bytes(self._unread[:_FIXED_HEADER]))
            if size > len(self._unread):
                break
            messages.append(bytes(self._unread[:size]))
            del self._unread[:size]
        return messages

    def note(self, message: bytes) -> tuple[str, int]:
        """Returns the method or signal that it names, and the serial that it answers."""
        header = Header.from_buffer(message)[0]
        member = header.fields.get(HeaderFields.member, "")
        if member == "ProcessKeyEvent":
            self.keys[header.serial] = header
        return member, header.fields.get(HeaderFields.reply_serial, 0)
