"""The engine's menu in the desktop's panel."""

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.ibus.protocol import Variant, menu_item
from nplm_keyboard.system.launching import start_detached
from nplm_keyboard.system.translation import tr

_LISTS = {"learn": "learning_programs", "mute": "muted_programs", "tab": "tab_programs"}


class Menu:
    def __init__(self, jobs: Jobs) -> None:
        self._preferences = jobs.preferences
        self.paused = False
        self.program = ""  # the last in which a field had the focus, which a menu may take away

    def items(self) -> list[Variant]:
        settings, known = self._preferences.now, bool(self.program)
        name = self.program or tr("this program (it cannot be identified)")
        may_learn = settings.learning in ("on", "paused")
        labels = {
            "learn": tr("Learn in {0}", name)
            if may_learn or not known
            else tr("Learn in {0} (first turn learning on in the settings)", name),
            "mute": tr("No suggestions in {0}", name),
            "tab": tr("Tab picks in every field of {0}", name),
        }
        switches = []
        for key, label in labels.items():
            checked = self._is_checked(key)
            usable = known and (key != "learn" or may_learn or checked)
            switches.append(menu_item(key, label, checked, usable))
        return [
            menu_item("pause", tr("Pause suggestions"), self.paused, True),
            *switches,
            menu_item("settings", tr("Settings…"), None, True),
        ]

    def _is_checked(self, key: str) -> bool:
        return bool(self.program) and self.program in getattr(self._preferences.now, _LISTS[key])

    def choose(self, key: str, checked: bool) -> None:
        self._preferences.reload()
        if key == "pause":
            self.paused = checked
        elif key == "settings":
            start_detached("settings")
        elif key in _LISTS and checked != self._is_checked(key):
            self._preferences.toggle_program(_LISTS[key], self.program)
