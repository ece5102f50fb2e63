"""Messages and questions above the text, which block nothing and take no focus."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from nplm_keyboard.frontends.widgets.plain import announce, plain_label
from nplm_keyboard.system.translation import tr

_MESSAGES_SHOWN = 3
Choices = dict[str, Callable[[], object] | None]


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.setAutoFillBackground(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A window's least height takes no account of wrapped text, and would cut it."""
        self.setMinimumHeight(self.heightForWidth(self.width()))


class Notice(Banner):
    def __init__(self, text: str, choices: Choices, answered: Callable[[], None]) -> None:
        super().__init__()
        self.setAccessibleName(text)
        self.label = plain_label(text, wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 6, 10, 6)
        row.addWidget(self.label, 1)
        for title, action in choices.items():
            button = self.buttons[title] = QPushButton(title)
            button.setMinimumHeight(34)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setAutoDefault(True)  # so that Enter presses it too
            button.clicked.connect(answered)
            if action:
                button.clicked.connect(lambda *, action=action: action())
            row.addWidget(button)


class Notices(QWidget):
    answered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, Notice] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(1)

    def post(self, topic: str, text: str, choices: Choices | None = None) -> None:
        """A new notice takes the place of an earlier one on its topic."""
        if not choices and topic in self.shown and self.shown[topic].label.text() == text:
            return
        self.withdraw(topic)

        def answered() -> None:
            self.withdraw(topic)
            self.answered.emit()

        self.shown[topic] = Notice(text, choices or {tr("&OK"): None}, answered)
        self._column.addWidget(self.shown[topic])
        announce(self.window(), text)

    def tell(self, text: str) -> None:
        """Messages that come together are all shown, up to a few."""
        earlier = self.shown["message"].label.text().split("\n") if "message" in self.shown else []
        lines = [*(line for line in earlier if line != text), text]
        self.post("message", "\n".join(lines[-_MESSAGES_SHOWN:]))

    def withdraw(self, topic: str) -> None:
        if notice := self.shown.pop(topic, None):
            notice.hide()
            notice.deleteLater()

    def focus_targets(self) -> list[QWidget]:
        return [next(iter(notice.buttons.values())) for notice in self.shown.values()]
