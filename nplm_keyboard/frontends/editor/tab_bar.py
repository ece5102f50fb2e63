"""The row of tabs, which scrolls rather than cut every name short."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar, QToolButton

from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.widgets.plain import menu_text, tooltip_text
from nplm_keyboard.system.translation import tr

_TITLE_CHARACTERS = 30


class TabBar(QTabBar):
    def __init__(self) -> None:
        super().__init__()
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.setUsesScrollButtons(True)
        self.setAccessibleName(tr("Open documents"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def add_close_button(self, index: int, close: Callable[[], None]) -> None:
        button = QToolButton(autoRaise=True)
        button.setText("×")
        button.setAccessibleName(tr("Close document"))
        button.setFixedSize(28, 28)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(close)
        self.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)

    def describe(self, index: int, tab: Tab) -> None:
        metrics, mark = self.fontMetrics(), " •" * tab.document().isModified()
        widest = _TITLE_CHARACTERS * metrics.horizontalAdvance("x")
        short = metrics.elidedText(tab.title, Qt.TextElideMode.ElideMiddle, widest)
        self.setTabText(index, menu_text(short) + mark)
        self.setAccessibleTabName(index, tab.title + mark)
        self.setTabToolTip(index, tooltip_text(str(tab.path or tab.title)))
