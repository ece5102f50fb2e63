"""The thread of the hooks and the `Keyboard`. Qt draws on another, and can never hold up a key."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, Signal

from nplm_keyboard.assistant.jobs import Jobs, Opener
from nplm_keyboard.frontends.windows import focus, keys
from nplm_keyboard.frontends.windows.follower import Follower
from nplm_keyboard.frontends.windows.hooks import Hooks
from nplm_keyboard.frontends.windows.looking import look
from nplm_keyboard.frontends.windows.message_loop import MessageLoop
from nplm_keyboard.frontends.windows.sight import Sight
from nplm_keyboard.keyboard import View


class _Desktop:
    focused_window = staticmethod(focus.focused_window)

    def __init__(self, jobs: Jobs, hooks: Hooks) -> None:
        self._jobs, self.send, self.hear_clicks = jobs, hooks.send, hooks.hear_clicks
        self._looker = ThreadPoolExecutor(1, "look")

    def typed_in(self, window: focus.Window, stroke: keys.Stroke) -> str | None:
        return keys.typed_in(window.handle, stroke)

    def use_up_accent(self, window: focus.Window, stroke: keys.Stroke) -> None:
        keys.typed_in(window.handle, stroke, keep_accent=False)

    def look(
        self, window: focus.Window, with_text: bool, done: Callable[[Sight | None], None]
    ) -> None:
        def run() -> None:
            try:
                sight = look(window, with_text)
            except Exception:  # what another program answers cannot be relied on
                traceback.print_exc()
                sight = Sight()
            self._jobs.post(lambda: done(sight))

        self._looker.submit(run)


class TypingThread(QObject):
    """Call it from Qt's thread, where its signals also arrive."""

    shown = Signal(object, object)  # a View, and the caret's Box
    typed_in_program = Signal(str)
    settings_changed = Signal(object)
    told = Signal(str)

    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        self._loop = MessageLoop()
        self._thread = threading.Thread(target=self._run, name="typing")
        self._paused = False

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Waits for what is still to be stored."""
        self._loop.stop()
        self._thread.join()

    def pick(self, place: int, seen: View) -> None:
        self._loop.call_soon_threadsafe(lambda: self._follower.pick(place, seen))

    def toggle_program(self, setting: str, program: str) -> None:
        self._loop.call_soon_threadsafe(
            lambda: self._jobs.preferences.toggle_program(setting, program)
        )

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._loop.call_soon_threadsafe(self._listen)

    def _listen(self) -> None:
        if self._paused or not self._jobs.assistant:
            self._hooks.listen(None)
            self._follower.close()
        else:
            self._hooks.listen(self._follower)

    def _run(self) -> None:
        jobs = self._jobs = Jobs(self._opener, self._loop)
        self._hooks = Hooks(self._loop)
        self._follower = Follower(jobs, _Desktop(jobs, self._hooks))
        self._follower.shown.connect(self.shown.emit)
        self._follower.typed_in_program.connect(self.typed_in_program.emit)
        jobs.ready.connect(self._listen)
        jobs.told.connect(self.told.emit)
        jobs.unavailable.connect(self.told.emit)
        jobs.preferences.changed.connect(self._tell_settings)
        self._tell_settings()
        try:
            self._loop.run()
        finally:
            self._hooks.listen(None)
            self._follower.close()
            jobs.close()

    def _tell_settings(self) -> None:
        self.settings_changed.emit(self._jobs.preferences.now)
