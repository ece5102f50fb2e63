"""The tray's icon and menu."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from nplm_keyboard.assistant import Settings
from nplm_keyboard.frontends.widgets.plain import APP_NAME, menu_text
from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.system.translation import tr


class Tray(QSystemTrayIcon):
    paused = Signal(bool)
    program_toggled = Signal(str, str)  # a setting that lists programs, and the program
    settings_asked = Signal()
    quit_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._settings, self._program = Settings(), ""
        self._icon = QIcon(str(RESOURCES / "icon.svg"))
        self.menu = QMenu()
        self._pause = self.menu.addAction(tr("&Pause"))
        self._pause.setCheckable(True)
        self._pause.toggled.connect(self.paused)
        self._pause.toggled.connect(self._update)
        self.menu.addSeparator()
        self._suggest = self._program_switch("muted_programs")
        self._learn = self._program_switch("learning_programs")
        self._tab = self._program_switch("tab_programs")
        self.menu.addSeparator()
        self.menu.addAction(tr("&Settings…")).triggered.connect(self.settings_asked)
        self.menu.addAction(tr("&Quit")).triggered.connect(self.quit_asked)
        self.setContextMenu(self.menu)
        self.activated.connect(self._activated)
        self._update()

    def show_settings(self, settings: Settings) -> None:
        self._settings = settings
        self._update()

    def show_program(self, program: str) -> None:
        """The last one typed in, since opening this menu takes the focus from it."""
        self._program = program
        self._update()

    def tell(self, message: str) -> None:
        self.showMessage(APP_NAME, message, QSystemTrayIcon.MessageIcon.Warning)

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.Trigger:
            self.menu.popup(self.geometry().center())

    def _program_switch(self, setting: str) -> QAction:
        action = self.menu.addAction("")
        action.setCheckable(True)
        action.triggered.connect(lambda: self.program_toggled.emit(setting, self._program))
        return action

    def _update(self) -> None:
        settings, program = self._settings, self._program
        name = menu_text(program) or tr("this program")
        learn = tr("&Learn in {0}", name)
        if settings.learning != "on":
            learn = tr("&Learn in {0} (once learning is on in Settings)", name)
        for action, text, checked in (
            (self._suggest, tr("S&uggest in {0}", name), program not in settings.muted_programs),
            (self._learn, learn, program in settings.learning_programs),
            (self._tab, tr("&Tab picks anywhere in {0}", name), program in settings.tab_programs),
        ):
            action.setText(text)
            action.setChecked(checked)
            action.setEnabled(bool(program))
        paused = self._pause.isChecked()
        self.setIcon(self._icon.pixmap(32, QIcon.Mode.Disabled) if paused else self._icon)
        self.setToolTip(tr("{0} (paused)", APP_NAME) if paused else APP_NAME)
