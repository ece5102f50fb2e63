"""How far suggestions in other programs are set up."""

from dataclasses import dataclass

from nplm_keyboard.system.translation import tr


@dataclass(frozen=True)
class Status:
    enabled: bool  # it starts at login
    running: bool
    advice: tuple[str, ...] = ()  # whole sentences: what is missing, and what to do

    def __str__(self) -> str:
        if self.enabled and self.running:
            summary = tr("Suggestions in other programs are on.")
        elif self.enabled:
            summary = tr("Suggestions in other programs are set up, but not running.")
        elif self.running:
            summary = tr("Suggestions in other programs are running, but will not start at login.")
        else:
            summary = tr("Suggestions in other programs are off.")
        return "\n".join((summary, *self.advice))
