"""Registering with ibus-daemon, serving its calls, and finding it again when the link is lost."""

import asyncio
import signal
import sys
import time
import traceback
from itertools import count
from typing import Any

from jeepney import HeaderFields, Message, message_bus, new_method_call

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.ibus import protocol
from nplm_keyboard.frontends.ibus.engine import Engine, Shared
from nplm_keyboard.frontends.ibus.keys import Composer
from nplm_keyboard.frontends.ibus.link import Link
from nplm_keyboard.frontends.ibus.menu import Menu
from nplm_keyboard.frontends.ibus.screen import Screen
from nplm_keyboard.system.anywhere.daemon import (
    BUS_NAME,
    ENGINE_NAME,
    IBUS,
    Daemon,
    missing_daemon,
    version,
    wait_for,
)
from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.system.errors import UserError

_RESTART_SECONDS = 30  # for `ibus restart`; after that, the writer has logged out
_EXIT_SECONDS = 3  # a daemon that is ending destroys its engine first, as a switch of engine does
_BUGS_SURVIVED = 5
_PROPERTIES = {"FocusId": ("b", True), "ActiveSurroundingText": ("b", False)}


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class _Service:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._engines: dict[str, Engine] = {}
        self._numbers = count(1)
        self._link: Link | None = None
        self._destroyed_at = -float("inf")
        self.quitting = False
        shared.jobs.preferences.changed.connect(self._show_menus)

    async def serve(self, daemon: Daemon, select: bool) -> bool:
        """Until the link is lost. Returns whether ours was the selected engine by then."""
        with daemon:
            is_listed = daemon.lists_engine()
        self._link = link = Link(daemon.address, lambda call: self._answer(link, call))
        if not is_listed:
            component = protocol.component(str(RESOURCES / "icon.svg"))
            link.send(new_method_call(IBUS, "RegisterComponent", "v", (component,)))
        link.send(message_bus.RequestName(BUS_NAME))
        if select:
            link.send(new_method_call(IBUS, "SetGlobalEngine", "s", (ENGINE_NAME,)))
        await link.lost.wait()
        engines, self._engines = self._engines, {}
        was_selected = bool(engines) or time.monotonic() - self._destroyed_at < _EXIT_SECONDS
        for engine in engines.values():
            engine.disable()
        link.close()
        return was_selected

    def _answer(self, link: Link, call: Message) -> None:
        fields = call.header.fields
        path, method = fields[HeaderFields.path], fields[HeaderFields.member]
        engine = self._engines.get(path)
        if engine and method == "ProcessKeyEvent":
            engine.key_event(call)
        elif method == "CreateEngine":
            path = f"/org/freedesktop/IBus/Engine/{next(self._numbers)}"
            self._engines[path] = Engine(link, path, self._shared)
            link.reply(call, "o", path)
        elif method == "GetAll":
            link.reply(call, "a{sv}", _PROPERTIES if engine else {})
        elif method == "Get" and call.body[1] in _PROPERTIES:
            link.reply(call, "v", _PROPERTIES[call.body[1]])
        elif method == "IsBusy":  # for programs that drive the engine, and must wait for its list
            link.reply(call, "b", any(engine.is_busy for engine in self._engines.values()))
        elif method == "Quit":
            link.reply(call)
            self.quit()
        elif engine and method != "Get":
            if method == "Destroy":
                self._engines.pop(path).disable()
                self._destroyed_at = time.monotonic()
            elif notice := engine.notices.get(method):
                notice(*call.body)
            link.reply(call)
        else:
            link.refuse(call)

    def _show_menus(self, *_: object) -> None:
        for engine in self._engines.values():
            engine.show_menu()

    def quit(self) -> None:
        self.quitting = True
        self.start_again()

    def start_again(self) -> None:
        if self._link:
            self._link.drop()


def _report_bug(kind: type[BaseException], error: BaseException, _trace: object = None) -> None:
    """Without the error's message, which may quote what was typed."""
    _tell("".join(traceback.format_tb(error.__traceback__)) + kind.__name__)


async def run(select: bool) -> None:
    daemon = Daemon.find()
    if not daemon:
        raise UserError(missing_daemon())
    if daemon.runs_engine():
        with daemon:
            if select:
                daemon.select(ENGINE_NAME)
        _tell("The input method is already running.")
        return
    composer, loop = Composer(), asyncio.get_running_loop()
    jobs = Jobs(lambda tell: Assistant.open(tell=tell), loop)
    service = _Service(Shared(jobs, Menu(jobs), composer, Screen(), version()))
    failures: list[str] = []
    bugs = count()

    def fail(message: str) -> None:
        failures.append(message)
        service.quit()

    def recover(_loop: object, context: dict[str, Any]) -> None:
        if error := context.get("exception"):
            _report_bug(type(error), error)
        if next(bugs) < _BUGS_SURVIVED:
            service.start_again()
        else:
            fail("The input method keeps failing, and has stopped.")

    jobs.told.connect(_tell)
    jobs.unavailable.connect(fail)
    sys.excepthook = _report_bug
    loop.set_exception_handler(recover)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, service.quit)
    try:
        while daemon:
            select = await service.serve(daemon, select)
            daemon = None if service.quitting else wait_for(Daemon.find, _RESTART_SECONDS)
    finally:
        jobs.close()
    if failures:
        raise UserError(failures[0])
