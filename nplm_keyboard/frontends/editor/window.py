"""The main window, which lays out the parts and connects them."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFont
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QVBoxLayout, QWidget

from nplm_keyboard.frontends.editor.find_bar import FindBar
from nplm_keyboard.frontends.editor.learning import Learning
from nplm_keyboard.frontends.editor.menus import Menus
from nplm_keyboard.frontends.editor.profile_actions import ProfileActions
from nplm_keyboard.frontends.editor.status_bar import StatusBar
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.editor.text_area import dropped_files
from nplm_keyboard.frontends.editor.workspace import Workspace
from nplm_keyboard.frontends.widgets.keys_dialog import KeysDialog
from nplm_keyboard.frontends.widgets.notices import Notices
from nplm_keyboard.frontends.widgets.plain import APP_NAME, message_box
from nplm_keyboard.frontends.widgets.preferences import Preferences
from nplm_keyboard.frontends.widgets.profile_dialog import ProfileDialog
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.frontends.widgets.settings_dialog import SettingsDialog
from nplm_keyboard.frontends.widgets.strip import Strip
from nplm_keyboard.frontends.widgets.theme import apply_theme
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.settings import MAX_FONT_SIZE, MIN_FONT_SIZE, Settings
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.translation import tr


class MainWindow(QMainWindow):
    def __init__(self, service: AssistantService) -> None:
        super().__init__()
        self.service = service
        self.preferences = Preferences(profile_folder())
        self.notices = Notices()
        self.workspace = Workspace(service, self.preferences, self.notices)
        self.find_bar = FindBar(lambda: self.workspace.current)
        self.strip = Strip()
        self.learning = Learning(service, self.preferences, self.workspace, self.notices)
        self.profile_actions = ProfileActions(self, service, self.preferences, self.notices)
        self.status = StatusBar(self.learning)
        self.menus = Menus(self)
        self._profile_dialog: ProfileDialog | None = None

        centre = QWidget()
        self.setCentralWidget(centre)
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for part in (self.notices, self.workspace, self.find_bar, self.strip):
            column.addWidget(part, int(part is self.workspace))
        self.setStatusBar(self.status)
        self.status.encoding.setMenu(self.menus.encodings)
        self.setAcceptDrops(True)
        self.resize(900, 620)
        self._connect()
        self.workspace.new_tab()
        self._apply_settings()

    def _connect(self) -> None:
        self.workspace.tab_added.connect(self._adopt)
        self.workspace.state_changed.connect(self._show_current)
        self.strip.picked.connect(self._pick)
        self.strip.hide_asked.connect(self.profile_actions.hide_word)
        self.notices.answered.connect(lambda: self.workspace.current.setFocus())
        self.preferences.changed.connect(self._apply_settings)
        self.preferences.failed.connect(self.notices.tell)
        self.service.told.connect(self.notices.tell)
        self.service.unavailable.connect(self._do_without_model)
        hints = QApplication.styleHints()
        hints.colorSchemeChanged.connect(self._apply_settings)
        hints.accessibility().contrastPreferenceChanged.connect(self._apply_settings)

    def start(self, files: list[Path]) -> list[str]:
        """Open unsaved work and `files`. Returns why any would not open."""
        self.workspace.recover()
        problems = []
        for path in files:
            try:
                self.workspace.open_file(path, create=True)
            except DocumentError as error:
                problems.append(str(error))
        if problems:
            self.notices.post("not opened", "\n".join(problems[:5]))
        if not self.preferences.now.hint_dismissed:
            done = {tr("&Got it"): lambda: self.preferences.change(hint_dismissed=True)}
            hint = tr(
                "Tab takes the first suggestion, and F1 to F9 take the others. Esc hides "
                "them for one word. Help lists every key."
            )
            self.notices.post("hint", hint, {**done})
        self.workspace.current.setFocus()
        return problems

    def _do_without_model(self, message: str) -> None:
        self.notices.withdraw("hint")
        self.notices.post("model", tr("{0} You can still write and save.", message))
        self.menus.learning.setEnabled(False)
        self.status.learning.setEnabled(False)
        self.learning.status_changed.emit()

    def _adopt(self, tab: Tab) -> None:
        tab.suggester.changed.connect(self._show_suggestions)
        tab.word_count.changed.connect(self._show_counts)
        tab.keys_saved.connect(self.status.add_saved_keys)
        tab.zoomed.connect(self.zoom)
        tab.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tab.customContextMenuRequested.connect(
            lambda at: self.menus.edit.popup(tab.viewport().mapToGlobal(at))
        )
        tab.use_font(self._text_font())

    def _show_current(self) -> None:
        tab = self.workspace.current
        # [*] marks where Qt shows unsaved changes; doubled, it is plain text.
        self.setWindowTitle(f"{tab.title.replace('[*]', '[*][*]')}[*] – {APP_NAME}")
        self.setWindowModified(tab.document().isModified())
        self._show_counts()
        self._show_suggestions()

    def _show_counts(self) -> None:
        self.status.show_tab(self.workspace.current)

    def _show_suggestions(self) -> None:
        self.strip.show_suggestions(self.workspace.current.suggester.suggestions)

    def _pick(self, place: int) -> None:
        self.workspace.current.pick(place)
        self.workspace.current.setFocus()

    def _text_font(self) -> QFont:
        font, settings = QApplication.font(), self.preferences.now
        if settings.font_family:
            font.setFamily(settings.font_family)
        font.setPointSize(settings.font_size)
        return font

    def _apply_settings(self) -> None:
        apply_theme(self.preferences.now.theme)
        self.strip.configure(self.preferences.now, self._text_font())
        for tab in self.workspace.tabs:
            tab.use_font(self._text_font())

    def zoom(self, steps: int | None) -> None:
        size = Settings().font_size if steps is None else self.preferences.now.font_size + steps
        self.preferences.change(font_size=min(max(size, MIN_FONT_SIZE), MAX_FONT_SIZE))

    def copy_whole_text(self) -> None:
        self.workspace.current.copy_all()
        self.status.showMessage(tr("The whole text was copied."), 2500)

    def cycle_focus(self) -> None:
        stops = [self.workspace.current, *self.notices.focus_targets()]
        stops += [self.find_bar.wanted] * self.find_bar.isVisible()
        stops += [self.status.learning, self.status.encoding, self.workspace.tabBar()]
        stops = [stop for stop in stops if stop.isEnabled()]
        focused = self.focusWidget()
        following = stops.index(focused) + 1 if focused in stops else 0
        stops[following % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)

    def _present(self, dialog: QDialog) -> None:
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def show_settings(self) -> None:
        self._present(SettingsDialog(self, self.service, self.preferences))

    def show_keys(self) -> None:
        self._present(KeysDialog(self, self.preferences.now, self.menus.actions.values()))

    def show_about(self) -> None:
        about = tr(
            "NPLM Keyboard suggests words with a neural language model that runs on "
            "this computer. Nothing that you type leaves it.\n\nThe code is under the MIT"
            " licence, and the models under CC BY-SA 4.0."
        )
        self._present(message_box(self, about))

    def show_profile(self) -> None:
        # It is kept, as answers from the profile may arrive after it has closed.
        self._profile_dialog = self._profile_dialog or ProfileDialog(self, self.service)
        self._profile_dialog.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.workspace.current.files_dropped.emit(dropped_files(event.mimeData()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.preferences.reload()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.service.closing.is_set() or self.workspace.close_all():
            self.hide()
            self.service.close()
            event.accept()
        else:
            event.ignore()
