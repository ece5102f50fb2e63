"""Starting the editor."""

import signal
import sys
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.bundled import RESOURCES
from nplm_keyboard.gui import desktop_entry
from nplm_keyboard.gui.plain import APP_NAME
from nplm_keyboard.gui.service import AssistantService
from nplm_keyboard.gui.window import MainWindow


def run_editor(files: list[Path], model: Path | None) -> int:
    """The exit status is 1 if the model or a named file could not be read."""
    application = QApplication([desktop_entry.NAME])
    application.setApplicationName(APP_NAME)
    application.setDesktopFileName(desktop_entry.NAME)
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    # Ctrl+C in the terminal ends the process, and recovery has the unsaved text.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    failures: list[str] = []

    def fail(message: str) -> None:
        failures.append(message)
        print(message, file=sys.stderr)

    service = AssistantService(lambda tell: Assistant.open(model, tell=tell))
    service.unavailable.connect(fail)
    window = MainWindow(service)
    window.show()
    for message in window.start(files):
        fail(message)
    return application.exec() or int(bool(failures))
