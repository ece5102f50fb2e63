"""The status bar: word count, keys saved, learning, line ends and encoding."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStatusBar, QToolButton

from nplm_keyboard.frontends.editor.learning import Learning
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.widgets.plain import announce, plain_label
from nplm_keyboard.system.translation import tr, tr_count

_MESSAGE_MS = 5000


class StatusBar(QStatusBar):
    def __init__(self, learning: Learning) -> None:
        super().__init__()
        self._learning = learning
        self._keys = 0
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 8, 2)
        self.words, self.keys_saved = plain_label(), plain_label()
        self.tuning, self.line_ends = plain_label(), plain_label()
        self.learning, self.encoding = QToolButton(), QToolButton()
        self.words.setMinimumWidth(self.fontMetrics().horizontalAdvance("000,000 words"))
        self.addWidget(self.words)
        self.addWidget(self.keys_saved, 1)
        for button in (self.learning, self.encoding):
            button.setAutoRaise(True)
            button.setMinimumSize(72, 30)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.learning.setAccessibleDescription(tr("Pauses or resumes learning"))
        self.encoding.setAccessibleDescription(tr("Reopens the file in another encoding"))
        self.encoding.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for widget in (self.tuning, self.learning, self.line_ends, self.encoding):
            self.addPermanentWidget(widget)
        self.learning.clicked.connect(learning.toggle)
        learning.status_changed.connect(self._show_learning)
        self._show_learning()
        self.add_saved_keys(0)

    def tell(self, message: str) -> None:
        if message != self.currentMessage():
            announce(self, message)
        self.showMessage(message, _MESSAGE_MS)

    def add_saved_keys(self, count: int) -> None:
        self._keys += count
        self.keys_saved.setText(tr_count(self._keys, "{0} key saved", "{0:,} keys saved"))

    def show_tab(self, tab: Tab) -> None:
        self.words.setText(tr_count(tab.word_count.total, "{0} word", "{0:,} words"))
        self.line_ends.setText(str(tab.line_ends))
        self.encoding.setText(str(tab.encoding))

    def _show_learning(self) -> None:
        self.learning.setText(self._learning.status)
        done = self._learning.tuning
        self.tuning.setText("" if done is None else tr("Fine-tuning {0:.0%}", done))
