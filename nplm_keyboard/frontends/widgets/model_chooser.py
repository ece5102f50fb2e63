"""Choosing the model in the settings: the bundled ones, or a folder that `train` made."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QPushButton, QWidget

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.widgets.plain import show_error
from nplm_keyboard.system.translation import tr


class ModelChooser(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._preferences = jobs, jobs.preferences
        self.folder = QLineEdit(readOnly=True, placeholderText=tr("The bundled ones"))
        self.folder.setAccessibleName(tr("Model"))
        self.choose, self.reset = QPushButton(tr("Choose…")), QPushButton(tr("Use Bundled"))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (self.folder, self.choose, self.reset):
            part.setMinimumHeight(30)
            row.addWidget(part)
        for button in (self.choose, self.reset):
            button.setAutoDefault(False)
        self.choose.clicked.connect(self._choose)
        self.reset.clicked.connect(lambda: self._use(""))
        self.setFocusProxy(self.choose)
        self.setEnabled(not jobs.failed)

    def show_folder(self, folder: str) -> None:
        self.folder.setText(folder)

    def _choose(self) -> None:
        title = tr("Choose a Model’s Folder")
        if folder := QFileDialog.getExistingDirectory(self, title, self._preferences.now.model):
            self._use(folder)

    def _use(self, folder: str) -> None:
        """The choice is kept only once the model has loaded. The dialog may be gone by then."""
        preferences, window = self._preferences, self.window().parentWidget() or self
        self._jobs.change(
            lambda assistant: assistant.use_model(Path(folder) if folder else None),
            lambda _: preferences.change(model=folder),
            lambda message: show_error(window, message),
            long=True,
        )
