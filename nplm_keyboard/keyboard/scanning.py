"""One-switch scanning: the highlight steps along the list, and one key takes what it is on."""

from collections.abc import Callable

from nplm_keyboard.assistant.events import Delay
from nplm_keyboard.assistant.jobs import Jobs

_FIRST_STEP = 1.5  # a new list has to be read first


class Scanner:
    def __init__(self, jobs: Jobs, stepped: Callable[[], None]) -> None:
        self._preferences, self._stepped = jobs.preferences, stepped
        self._delay = Delay(jobs.loop, self._step)
        self.place = self._places = 0
        self._paused = False

    def restart(self, places: int) -> None:
        self.place, self._places = 0, places
        self.pause(self._paused)

    def pause(self, paused: bool) -> None:
        """The highlight stays where it is, and goes on from there."""
        settings, self._paused = self._preferences.now, paused
        self._delay.stop()
        if settings.scanning and self._places > 1 and not paused:
            self._delay.start(_FIRST_STEP * settings.scan_seconds)

    def _step(self) -> None:
        self.place = (self.place + 1) % self._places
        self._delay.start(self._preferences.now.scan_seconds)
        self._stepped()
