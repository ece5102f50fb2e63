"""The keys saved, by week."""

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import QDialog, QTreeWidgetItem, QWidget

from nplm_keyboard.frontends.widgets.dialog_parts import fill_dialog, table
from nplm_keyboard.frontends.widgets.plain import plain_label
from nplm_keyboard.system.translation import tr, tr_count


class SavingsDialog(QDialog):
    def __init__(self, parent: QWidget, weeks: dict[str, int]) -> None:
        super().__init__(parent)
        self.resize(440, 400)
        self.table = table(tr("Keys Saved"), [tr("Week from"), tr("Keys saved")])
        for monday, keys in weeks.items():
            day = QLocale().toString(QDate.fromString(monday, Qt.DateFormat.ISODate))
            QTreeWidgetItem(self.table, [day, f"{keys:,}"])
        self.table.setColumnWidth(0, 280)
        total = plain_label(tr_count(sum(weeks.values()), "{0} key saved", "{0:,} keys saved"))
        fill_dialog(self, tr("Keys Saved"), self.table, total)
