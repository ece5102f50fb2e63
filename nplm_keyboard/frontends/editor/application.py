"""Starting the editor."""

import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.editor import desktop_entry
from nplm_keyboard.frontends.editor.window import MainWindow
from nplm_keyboard.frontends.widgets.localisation import follow_locale
from nplm_keyboard.frontends.widgets.loop import QtLoop
from nplm_keyboard.frontends.widgets.plain import APP_NAME, show_error
from nplm_keyboard.frontends.widgets.theme import apply_theme
from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.system.errors import ModelError
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.language import installed_languages


def open_assistant(model: Path | None, tell: Callable[[str], None]) -> Assistant:
    """`model` comes from the command line, and overrules the one chosen in the settings."""
    if model is None and (chosen := Preferences().now.model):
        try:
            return Assistant.open(chosen, tell=tell)
        except ModelError as error:
            tell(tr("{0} The bundled models are used instead.", error))
    return Assistant.open(model, tell=tell)


def open_in_the_locales_language(preferences: Preferences, locale: QLocale) -> None:
    """It is stored, so that suggestions depend on the profile and never on the environment."""
    code = locale.name().partition("_")[0]
    differs = code in installed_languages() and code != preferences.now.opening_language
    if differs and not preferences.is_set("opening_language"):
        preferences.change(opening_language=code)


def _start(model: Path | None) -> tuple[QApplication, Jobs]:
    application = QApplication([desktop_entry.NAME])
    application.setApplicationName(APP_NAME)
    application.setDesktopFileName(desktop_entry.NAME)
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    follow_locale(application, QLocale.system())
    # Ctrl+C in the terminal ends the process, and recovery has the unsaved text.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    language_is_set = threading.Event()

    def opener(tell: Callable[[str], None]) -> Assistant:
        language_is_set.wait()  # or a first start would load English as well
        return open_assistant(model, tell)

    jobs = Jobs(opener, QtLoop())
    open_in_the_locales_language(jobs.preferences, QLocale.system())
    language_is_set.set()
    return application, jobs


def run_editor(files: list[Path], model: Path | None) -> int:
    """The exit status is 1 if the model or a named file could not be read."""
    application, jobs = _start(model)
    failures: list[str] = []

    def fail(message: str) -> None:
        failures.append(message)
        print(message, file=sys.stderr)

    jobs.unavailable.connect(fail)
    window = MainWindow(jobs)
    window.show()
    for message in window.start(files):
        fail(message)
    return application.exec() or int(bool(failures))


def run_settings() -> None:
    from nplm_keyboard.frontends.widgets.settings_dialog import SettingsDialog

    _application, jobs = _start(None)
    dialog = SettingsDialog(None, jobs, {})
    jobs.told.connect(lambda message: show_error(dialog, message))
    jobs.preferences.changed.connect(lambda: apply_theme(jobs.preferences.now.theme))
    apply_theme(jobs.preferences.now.theme)
    dialog.exec()
    jobs.close()
