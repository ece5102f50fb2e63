"""The menu bar: it shows commands, and keeps their keys as the settings have them."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.widgets.key_events import sequence_of
from nplm_keyboard.frontends.widgets.keys_dialog import Commands
from nplm_keyboard.frontends.widgets.loop import listen
from nplm_keyboard.frontends.widgets.plain import command_name
from nplm_keyboard.keyboard.bindings import command_chords


class Command(NamedTuple):
    name: str  # in the `keys` setting
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()


class Menus:
    def __init__(self, bar: QMenuBar, preferences: Preferences, before: Callable[[], None]) -> None:
        """`before` runs ahead of every command."""
        self._bar, self._preferences, self._before = bar, preferences, before
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: list[Command] = []
        listen(bar, preferences.changed, self._bind)

    @property
    def commands(self) -> Commands:
        return {c.name: (command_name(c.title), c.keys) for c in self._commands}

    def add(self, name: str, title: str, *entries: Command | QMenu | None) -> None:
        """None draws a line."""
        menu = self.menus[name] = self._bar.addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            else:
                self._commands.append(entry)
                action = self.actions[entry.name] = menu.addAction(entry.title)
                action.triggered.connect(lambda *, run=entry.run: self._run(run))
        self._bind()

    def submenu(self, name: str, title: str, fill: Callable[[QMenu], None]) -> QMenu:
        """It is filled each time that it opens."""
        menu = self.menus[name] = QMenu(title, self._bar)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        return menu

    def _run(self, command: Callable[[], object]) -> None:
        self._before()
        command()

    def _bind(self) -> None:
        usual = {command.name: command.keys for command in self._commands}
        for name, keys in command_chords(usual, self._preferences.now).items():
            self.actions[name].setShortcuts([sequence_of(key) for key in keys])
