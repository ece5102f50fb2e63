"""The panel that sets things up at the first start. It takes no focus, and typing goes on."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
)

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.frontends.widgets.anywhere_page import AnywhereSwitch
from nplm_keyboard.frontends.widgets.dialog_parts import button
from nplm_keyboard.frontends.widgets.language_chooser import language_menu
from nplm_keyboard.frontends.widgets.loop import listen
from nplm_keyboard.frontends.widgets.notices import Banner
from nplm_keyboard.frontends.widgets.plain import plain_label
from nplm_keyboard.frontends.widgets.settings_dialog import what_learning_stores
from nplm_keyboard.system.translation import tr


class FirstStart(Banner):
    def __init__(self, jobs: Jobs, learn_files: Callable[[], None]) -> None:
        super().__init__()
        self._preferences = preferences = jobs.preferences
        self.setAccessibleName(tr("Set-up"))
        hint = tr(
            "Tab takes the highlighted suggestion, and the F keys take any of them. F10 "
            "lists ? and !, and Esc hides the list for one word. Help lists every key."
        )
        self.learning = QCheckBox(tr("&Learn my words as I type"))
        self.learning.setAccessibleDescription(what_learning_stores())
        self.learning.clicked.connect(lambda on: preferences.change(learning="on" if on else "off"))
        self.capitals = QCheckBox(tr("Begin each sentence with a &capital"))
        self.capitals.clicked.connect(lambda on: preferences.change(automatic_capitals=on))
        self.anywhere = AnywhereSwitch(jobs)
        self.anywhere.failed.connect(jobs.told.emit)
        self.anywhere.reported.connect(jobs.told.emit)
        self.languages = QPushButton(tr("Lan&guages"))
        self.languages.setMinimumHeight(32)
        self.languages.setMenu(language_menu(self, preferences))
        self.import_ = button(tr("Learn from &My Past Writing…"), learn_files)
        self.done = button(tr("&Done"), self._finish)

        grid, buttons = QGridLayout(self), QHBoxLayout()
        grid.setContentsMargins(14, 8, 10, 8)
        grid.setColumnStretch(1, 1)
        grid.addWidget(plain_label(hint, wrap=True), 0, 0, 1, 2)
        grid.addWidget(self.learning, 1, 0)
        grid.addWidget(plain_label(what_learning_stores(), wrap=True), 1, 1)
        grid.addWidget(self.capitals, 2, 0)
        grid.addWidget(self.anywhere, 2, 1)
        grid.addLayout(buttons, 3, 0, 1, 2)
        buttons.addWidget(self.languages)
        buttons.addWidget(self.import_)
        buttons.addStretch()
        buttons.addWidget(self.done)
        for control in self.findChildren(QAbstractButton):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        listen(self, preferences.changed, self._show_settings)
        self._show_settings()

    def _show_settings(self) -> None:
        self.learning.setChecked(self._preferences.now.learning in ("on", "paused"))
        self.capitals.setChecked(self._preferences.now.automatic_capitals)

    def _finish(self) -> None:
        """A box that was left empty is a no."""
        answer = {"learning": "off"} if self._preferences.now.learning == "ask" else {}
        self._preferences.change(hint_dismissed=True, **answer)
