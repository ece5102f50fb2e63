"""Starting the editor."""

import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.frontends.editor import desktop_entry
from nplm_keyboard.frontends.editor.window import MainWindow
from nplm_keyboard.frontends.widgets.localisation import follow_locale
from nplm_keyboard.frontends.widgets.plain import APP_NAME
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.settings_file import SettingsFile
from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.system.errors import ModelError, ProfileError
from nplm_keyboard.system.translation import tr


def open_assistant(model: Path | None, tell: Callable[[str], None]) -> Assistant:
    """`model` comes from the command line, and overrules the one chosen in the settings."""
    if model is None and (chosen := SettingsFile(profile_folder()).load().model):
        try:
            return Assistant.open(chosen, tell=tell)
        except ModelError as error:
            tell(tr("{0} The bundled models are used instead.", error))
    return Assistant.open(model, tell=tell)


def _open_in_the_locales_language(locale: QLocale) -> None:
    """It is stored, so that suggestions depend on the profile and never on the environment."""
    settings = SettingsFile(profile_folder())
    if (
        locale.language() == QLocale.Language.Chinese
        and "opening_language" not in settings.stored()
    ):
        with suppress(ProfileError):  # the window reports a profile that cannot be written
            settings.change(opening_language="zh")


def run_editor(files: list[Path], model: Path | None) -> int:
    """The exit status is 1 if the model or a named file could not be read."""
    application = QApplication([desktop_entry.NAME])
    application.setApplicationName(APP_NAME)
    application.setDesktopFileName(desktop_entry.NAME)
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    follow_locale(application, QLocale.system())
    _open_in_the_locales_language(QLocale.system())
    # Ctrl+C in the terminal ends the process, and recovery has the unsaved text.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    failures: list[str] = []

    def fail(message: str) -> None:
        failures.append(message)
        print(message, file=sys.stderr)

    service = AssistantService(lambda tell: open_assistant(model, tell))
    service.unavailable.connect(fail)
    window = MainWindow(service)
    window.show()
    for message in window.start(files):
        fail(message)
    return application.exec() or int(bool(failures))
