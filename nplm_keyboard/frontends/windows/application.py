"""Starting the floating assistant."""

import signal
import sys
from collections.abc import Callable

from PySide6.QtCore import QLocale, QProcess, QTimer
from PySide6.QtWidgets import QApplication

from nplm_keyboard.assistant import Assistant, Settings
from nplm_keyboard.frontends.widgets.localisation import follow_locale
from nplm_keyboard.frontends.widgets.plain import APP_NAME
from nplm_keyboard.frontends.widgets.theme import apply_theme, text_font
from nplm_keyboard.frontends.windows.floating_list import FloatingList
from nplm_keyboard.frontends.windows.tray import Tray
from nplm_keyboard.frontends.windows.typing_thread import TypingThread
from nplm_keyboard.system.anywhere.windows import RunningMark, windowless_python

_STOP_CHECK_MS = 250
# Every key on the desktop waits for the hook's thread, so it must get the GIL quickly.
_SWITCH_SECONDS = 0.001


def run_tray(mark: RunningMark) -> int:
    sys.setswitchinterval(_SWITCH_SECONDS)
    application = QApplication([APP_NAME])
    application.setQuitOnLastWindowClosed(False)
    follow_locale(application, QLocale.system())
    signal.signal(signal.SIGINT, lambda *_: application.quit())
    typing, floating, tray = TypingThread(_open_assistant), FloatingList(), Tray()

    def follow(settings: Settings) -> None:
        apply_theme(settings.theme)
        floating.setFont(text_font(settings))
        tray.show_settings(settings)

    typing.settings_changed.connect(follow)
    typing.shown.connect(floating.show_view)
    typing.typed_in_program.connect(tray.show_program)
    typing.told.connect(tray.tell)
    floating.picked.connect(typing.pick)
    tray.paused.connect(typing.pause)
    tray.program_toggled.connect(typing.toggle_program)
    tray.settings_asked.connect(_open_settings)
    tray.quit_asked.connect(application.quit)
    stop_check = QTimer(interval=_STOP_CHECK_MS)
    stop_check.timeout.connect(lambda: mark.is_told_to_stop and application.quit())
    stop_check.start()
    tray.show()
    typing.start()
    try:
        return application.exec()
    finally:
        tray.hide()
        typing.stop()


def _open_settings() -> None:
    QProcess.startDetached(windowless_python(), ["-P", "-m", "nplm_keyboard", "settings"])


def _open_assistant(tell: Callable[[str], None]) -> Assistant:
    """Loading a model holds the GIL for long, so it is done before any key depends on us."""
    assistant = Assistant.open(tell=tell)
    assistant.suggest("")
    return assistant
