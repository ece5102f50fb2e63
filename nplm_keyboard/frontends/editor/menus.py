"""The menus, and with them every command's key."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from nplm_keyboard.frontends.editor import importing
from nplm_keyboard.frontends.widgets.plain import command_name, menu_text
from nplm_keyboard.prediction.suggestion import SuggestionKind
from nplm_keyboard.system.reading import ENCODINGS
from nplm_keyboard.system.translation import tr

if TYPE_CHECKING:
    from nplm_keyboard.frontends.editor.window import MainWindow

_Standard = QKeySequence.StandardKey
Command = tuple[str, Callable[[], object], *tuple[str | QKeySequence.StandardKey, ...]]


class Menus:
    """F1 to F9 pick suggestions, so no command may have them, whatever the platform's habit."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self.encodings = self._submenu(tr("Reopen with &Encoding"), self._fill_encodings)
        self._file_menu()
        self._edit_menu()
        self._view_menu()
        self.learning = self._learning_menu()
        self._menu(
            tr("&Help"),
            (tr("&Keys"), window.show_keys, "Ctrl+/"),
            (tr("&About"), window.show_about),
        )

    def _menu(self, title: str, *entries: Command | QMenu | None) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            else:
                text, run, *keys = entry
                action = self.actions[command_name(text)] = menu.addAction(text)
                action.setShortcuts([QKeySequence(key) for key in keys])
                action.triggered.connect(lambda *, run=run: self._run(run))
        return menu

    def _run(self, command: Callable[[], object]) -> None:
        self._window.workspace.current.settle()
        command()

    def _submenu(self, title: str, fill: Callable[[QMenu], None]) -> QMenu:
        menu = QMenu(title, self._window)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        return menu

    def _file_menu(self) -> None:
        tabs = self._window.workspace
        self._menu(
            tr("&File"),
            (tr("&New"), tabs.new_tab, "Ctrl+N", "Ctrl+T"),
            (tr("&Open…"), tabs.choose_and_open, "Ctrl+O"),
            self._submenu(tr("Open &Recent"), self._fill_recent),
            self.encodings,
            None,
            (tr("&Save"), lambda: tabs.save(tabs.current), "Ctrl+S"),
            (tr("Save &As…"), lambda: tabs.save_as(tabs.current), "Ctrl+Shift+S"),
            None,
            (tr("Se&ttings…"), self._window.show_settings, "Ctrl+,"),
            None,
            (tr("&Close"), lambda: tabs.close_tab(tabs.current), "Ctrl+W"),
            (tr("&Quit"), self._window.close, "Ctrl+Q"),
        )

    def _edit_menu(self) -> None:
        window, tabs, find = self._window, self._window.workspace, self._window.find_bar
        self.edit = self._menu(
            tr("&Edit"),
            (tr("&Undo"), lambda: tabs.current.undo(), _Standard.Undo),
            (tr("&Redo"), lambda: tabs.current.redo(), "Ctrl+Shift+Z", "Ctrl+Y"),
            None,
            (tr("Cu&t"), lambda: tabs.current.copy_selection(cut=True), _Standard.Cut),
            (tr("&Copy"), lambda: tabs.current.copy_selection(), _Standard.Copy),
            (tr("&Paste"), lambda: tabs.current.paste(), _Standard.Paste),
            (tr("Select &All"), lambda: tabs.current.selectAll(), _Standard.SelectAll),
            (tr("Copy &Whole Text"), window.copy_whole_text, "Ctrl+Shift+C"),
            None,
            (tr("&Find and Replace…"), find.open, "Ctrl+F", "Ctrl+R"),
            (tr("Find &Next"), find.find_next, "Ctrl+G"),
            (tr("Find Pre&vious"), find.find_previous, "Ctrl+Shift+G"),
        )

    def _view_menu(self) -> None:
        window = self._window
        self._menu(
            tr("&View"),
            (tr("Zoom &In"), partial(window.zoom, 1), "Ctrl++", "Ctrl+="),
            (tr("Zoom &Out"), partial(window.zoom, -1), "Ctrl+-"),
            (tr("&Reset Zoom"), partial(window.zoom, None), "Ctrl+0"),
            None,
            (
                tr("&Next Tab"),
                partial(window.workspace.step, 1),
                _Standard.NextChild,
                "Ctrl+PgDown",
            ),
            (
                tr("&Previous Tab"),
                partial(window.workspace.step, -1),
                "Ctrl+Shift+Tab",
                "Ctrl+PgUp",
            ),
            (tr("&Move Focus Out of the Text, or Back"), window.cycle_focus, "Ctrl+J"),
        )

    def _learning_menu(self) -> QMenu:
        window, learning, profile = (
            self._window,
            self._window.learning,
            self._window.profile_actions,
        )
        menu = self._menu(
            tr("Learn&ing"),
            (tr("&Pause or Resume Learning"), learning.toggle, "F12"),
            (tr("&What Has Been Learned…"), window.show_profile, "Ctrl+L"),
            self._submenu(tr("&Hide a Suggestion"), self._fill_suggestions),
            None,
            (tr("Learn from &Files…"), partial(importing.choose_files, window, window.service)),
            (tr("Learn from a F&older…"), partial(importing.choose_folder, window, window.service)),
            (tr("Fine-&tune Now"), learning.fine_tune),
            (tr("&Stop Fine-tuning"), learning.cancel_fine_tune),
            None,
            (tr("E&xport Profile…"), profile.export),
            (tr("&Import Profile…"), profile.import_),
            (tr("&Erase Everything…"), profile.erase),
        )
        learning.status_changed.connect(self._show_tuning)
        return menu

    def _show_tuning(self) -> None:
        running = self._window.learning.tuning is not None
        self.actions[command_name(tr("Fine-&tune Now"))].setEnabled(not running)
        self.actions[command_name(tr("&Stop Fine-tuning"))].setEnabled(running)

    def _fill_recent(self, menu: QMenu) -> None:
        preferences = self._window.preferences
        for name in preferences.now.recent_files:
            menu.addAction(menu_text(name), partial(self._window.workspace.open_files, [name]))
        menu.addSeparator()
        clear = menu.addAction(tr("&Clear List"), lambda: preferences.change(recent_files=()))
        clear.setEnabled(bool(preferences.now.recent_files))

    def _fill_encodings(self, menu: QMenu) -> None:
        tabs = self._window.workspace
        for codec, name in ENCODINGS.items():
            action = menu.addAction(
                tr("Reopen as {0}", name), partial(tabs.reload, tabs.current, codec)
            )
            action.setEnabled(tabs.current.stamp is not None)

    def _fill_suggestions(self, menu: QMenu) -> None:
        for number, found in enumerate(self._window.workspace.current.suggester.suggestions, 1):
            if found.kind is not SuggestionKind.ABBREVIATION:
                hide = partial(self._window.profile_actions.hide_word, found.word)
                menu.addAction(f"&{number}  {menu_text(found.word)}", hide)
