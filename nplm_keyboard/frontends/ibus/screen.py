"""What X11 knows and IBus does not: whose window has the focus, and clicks in it."""

import asyncio
import os
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from Xlib import X
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError, XError
from Xlib.ext import ge, xinput
from Xlib.xobject.drawable import Window

_DOUBLE_CLICK_SECONDS = 0.5
_SLIP_ACROSS, _SLIP_DOWN = 12, 4  # pixels: an unsteady click, which selects a letter or two at most


def _focus_and_parents(display: Display) -> Iterator[Window]:
    window = display.get_input_focus().focus
    while isinstance(window, Window):
        yield window
        window = window.query_tree().parent


def _scrolls(raw_press: bytes) -> bool:
    """Xlib leaves the event packed: a device, a time, then the button, of which 4 to 7 scroll."""
    return struct.unpack_from("=HII", raw_press)[2] in range(4, 8)


class Screen:
    """Without a local X server it knows nothing."""

    def __init__(self) -> None:
        self._display: Display | None = None
        self._descriptor = -1
        self._clicked: Callable[[bool], None] | None = None
        self._press = (0, 0), 0.0  # where and when the last one was

    @contextmanager
    def _connected(self) -> Iterator[Display | None]:
        name, loop = os.environ.get("DISPLAY", ""), asyncio.get_running_loop()
        if not self._display and name.startswith(":"):  # any other is reached over the network
            with suppress(ConnectionClosedError, DisplayError):
                self._display = Display(f"unix/{name}")
                self._descriptor = self._display.fileno()
                loop.add_reader(self._descriptor, self._read_events)
        try:
            yield self._display
        except XError:
            pass  # the window has closed
        except ConnectionClosedError:
            loop.remove_reader(self._descriptor)
            self._display = None

    def focused_class(self) -> str:
        with self._connected() as display:
            for window in _focus_and_parents(display) if display else ():
                if names := window.get_wm_class():
                    return str(names[0])
        return ""

    def watch_clicks(self, clicked: Callable[[bool], None] | None) -> None:
        """Those in the window that has the focus, and whether each may select. None stops it."""
        if clicked == self._clicked:
            return
        self._clicked = clicked
        with self._connected() as display:
            if display and display.has_extension(xinput.extname):
                mask = xinput.RawButtonPressMask | xinput.RawButtonReleaseMask if clicked else 0
                xinput.XIQueryVersion(  # under 2.0, a release goes only to the window pressed in
                    display=display.display,
                    opcode=display.display.get_extension_major(xinput.extname),
                    major_version=2,
                    minor_version=2,
                )
                xinput.select_events(display.screen().root, [(xinput.AllMasterDevices, [mask])])
                display.flush()

    def _read_events(self) -> None:
        with self._connected() as display:
            while display and display.pending_events():
                event = display.next_event()
                if event.type == ge.GenericEventCode and self._clicked and not _scrolls(event.data):
                    pointer = display.screen().root.query_pointer()
                    if pointer.child in _focus_and_parents(display):
                        place = pointer.root_x, pointer.root_y
                        is_press = event.evtype == xinput.RawButtonPress
                        self._follow_button(self._clicked, place, is_press, pointer.mask)

    def _follow_button(
        self, clicked: Callable[[bool], None], place: tuple[int, int], is_press: bool, keys: int
    ) -> None:
        last, when = self._press
        is_near = abs(place[0] - last[0]) < _SLIP_ACROSS and abs(place[1] - last[1]) < _SLIP_DOWN
        if is_press:
            self._press = place, time.monotonic()
            is_double = is_near and time.monotonic() - when < _DOUBLE_CLICK_SECONDS
            clicked(is_double or bool(keys & X.ShiftMask))
        elif not is_near:
            clicked(True)
