"""The main window, which lays out the parts and connects them."""

from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from nplm_keyboard.assistant import Settings
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.assistant.preferences import MAX_FONT_SIZE, MIN_FONT_SIZE
from nplm_keyboard.frontends.editor import commands
from nplm_keyboard.frontends.editor.find_bar import FindBar
from nplm_keyboard.frontends.editor.first_start import FirstStart
from nplm_keyboard.frontends.editor.learning import Learning
from nplm_keyboard.frontends.editor.list_place import Desk
from nplm_keyboard.frontends.editor.menus import Menus
from nplm_keyboard.frontends.editor.profile_actions import ProfileActions
from nplm_keyboard.frontends.editor.reading import Reading
from nplm_keyboard.frontends.editor.savings_dialog import SavingsDialog
from nplm_keyboard.frontends.editor.session import Session
from nplm_keyboard.frontends.editor.status_bar import StatusBar
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.editor.text_area import dropped_files
from nplm_keyboard.frontends.editor.workspace import Workspace
from nplm_keyboard.frontends.widgets.key_events import is_character
from nplm_keyboard.frontends.widgets.notices import Notices
from nplm_keyboard.frontends.widgets.plain import APP_NAME, message_box, present
from nplm_keyboard.frontends.widgets.strip import Strip
from nplm_keyboard.frontends.widgets.theme import apply_theme
from nplm_keyboard.keyboard.presence import Presence
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.translation import tr


class MainWindow(QMainWindow):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.jobs, self.preferences = jobs, jobs.preferences
        self.notices = Notices()
        self.workspace = Workspace(jobs, self.notices)
        self.find_bar = FindBar(lambda: self.workspace.current)
        self.strip = Strip()
        self.learning = Learning(jobs, self.workspace, self.notices)
        self.profile_actions = ProfileActions(self, jobs, self.notices)
        self.reading = Reading(self.workspace, self.strip, self.preferences, self.notices.tell)
        self.status = StatusBar(self.learning)
        self.menus = Menus(
            self.menuBar(), self.preferences, lambda: self.workspace.current.keyboard.settle()
        )
        self._add_menus()
        self._presence = Presence()
        self.first_start = FirstStart(jobs, self.profile_actions.learn_files)
        parts = [self.first_start, self.notices, self.workspace, self.find_bar]
        self._desk = Desk(self.strip, parts, self.workspace)
        self.setCentralWidget(self._desk)
        self.setStatusBar(self.status)
        self.status.encoding.setMenu(self.menus.menus["encodings"])
        self.setAcceptDrops(True)
        self.resize(900, 620)
        self._session = Session(self, self.preferences)
        self._connect()
        self.workspace.new_tab()
        self._apply_settings()

    def _add_menus(self) -> None:
        menus, tabs = self.menus, self.workspace
        commands.add_file_menu(
            menus, tabs, self.preferences, settings=self.show_settings, quit_=self.close
        )
        commands.add_edit_menu(menus, tabs, self.find_bar, copy_all=self.copy_whole_text)
        commands.add_view_menu(
            menus, tabs, zoom=self.zoom, focus=self.cycle_focus, savings=self.show_savings
        )
        commands.add_proofreading_menu(menus, tabs, read=self.reading.toggle)
        commands.add_learning_menu(menus, tabs, self.learning, self.profile_actions)
        commands.add_help_menu(menus, keys=self.show_keys, about=self.show_about)

    def _connect(self) -> None:
        self.workspace.tab_added.connect(self._adopt)
        self.workspace.state_changed.connect(self._show_current)
        self.strip.picked.connect(self._pick)
        self.strip.hide_asked.connect(self.profile_actions.hide_word)
        self.notices.answered.connect(lambda: self.workspace.current.setFocus())
        self.first_start.done.clicked.connect(self.notices.answered)
        self.preferences.changed.connect(self._apply_settings)
        self.jobs.told.connect(self.notices.tell)
        self.jobs.unavailable.connect(self._do_without_model)
        hints = QApplication.styleHints()
        hints.colorSchemeChanged.connect(self._apply_settings)
        hints.accessibility().contrastPreferenceChanged.connect(self._apply_settings)

    def start(self, files: list[Path]) -> list[str]:
        """Open unsaved work, and `files` or else the last run's. Returns why any would not open."""
        self.workspace.recover()
        earlier = self._session.begin()
        if not files:
            self.workspace.reopen(earlier)
        problems = []
        for path in files:
            try:
                self.workspace.open_file(path, create=True)
            except DocumentError as error:
                problems.append(str(error))
        if problems:
            self.notices.post("not opened", "\n".join(problems[:5]))
        self._record_files()
        self.workspace.state_changed.connect(self._record_files)
        self.workspace.current.setFocus()
        return problems

    def _record_files(self) -> None:
        self._session.record_files([tab.path for tab in self.workspace.tabs if tab.path])

    def _do_without_model(self, message: str) -> None:
        self.first_start.hide()
        self.notices.post("model", tr("{0} You can still write and save.", message))
        self.menus.menus["learning"].setEnabled(False)
        self.status.learning.setEnabled(False)
        self.learning.status_changed.emit()

    def _adopt(self, tab: Tab) -> None:
        tab.configure(self.preferences.now)  # first, as it may signal before the tab is listed
        tab.view_changed.connect(self._show_suggestions)
        tab.word_count.changed.connect(self._show_counts)
        tab.keyboard.keys_saved.connect(self.status.add_saved_keys)
        tab.keyboard.keys_saved.connect(self._session.add_saved_keys)
        tab.verticalScrollBar().valueChanged.connect(self.strip.filled)
        tab.underlines.told.connect(self.status.tell)
        tab.zoomed.connect(self.zoom)
        tab.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tab.customContextMenuRequested.connect(lambda at: self._show_menu(tab, at))

    def _show_menu(self, tab: Tab, at: QPoint) -> None:
        tab.keyboard.settle()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        tab.underlines.fill_menu(menu, tab.places.from_qt(tab.cursorForPosition(at).position()))
        menu.addActions(self.menus.menus["edit"].actions())
        menu.popup(tab.viewport().mapToGlobal(at))

    def _show_current(self) -> None:
        tab = self.workspace.current
        # [*] marks where Qt shows unsaved changes; doubled, it is plain text.
        self.setWindowTitle(f"{tab.title.replace('[*]', '[*][*]')}[*] – {APP_NAME}")
        self.setWindowModified(tab.document().isModified())
        self._desk.follow(tab)
        self._show_counts()
        self._show_suggestions()

    def _show_counts(self) -> None:
        self.status.show_tab(self.workspace.current)

    def _show_suggestions(self) -> None:
        self.strip.show_view(self.workspace.current.keyboard.view)

    def _pick(self, place: int) -> None:
        self.workspace.current.keyboard.pick(place)
        self.workspace.current.setFocus()

    def _apply_settings(self) -> None:
        apply_theme(self.preferences.now.theme)
        self.strip.configure(self.preferences.now)
        self.first_start.setVisible(not (self.preferences.now.hint_dismissed or self.jobs.failed))
        self._desk.configure(self.preferences.now)
        for tab in self.workspace.tabs:
            tab.configure(self.preferences.now)

    def zoom(self, steps: int | None) -> None:
        size = Settings().font_size if steps is None else self.preferences.now.font_size + steps
        self.preferences.change(font_size=min(max(size, MIN_FONT_SIZE), MAX_FONT_SIZE))

    def copy_whole_text(self) -> None:
        self.workspace.current.copy_all()
        self.status.tell(tr("The whole text was copied."))

    def cycle_focus(self) -> None:
        stops = [self.workspace.current, *self.notices.focus_targets()]
        stops += [self.first_start.learning] * self.first_start.isVisible()
        stops += [self.find_bar.wanted] * self.find_bar.isVisible()
        stops += [self.status.learning, self.status.encoding, self.workspace.tabBar()]
        stops = [stop for stop in stops if stop.isEnabled()]
        focused = self.focusWidget()
        following = stops.index(focused) + 1 if focused in stops else 0
        stops[following % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A letter that no control took shows a slip, and the next Space would press one."""
        if is_character(event) and not self.find_bar.isAncestorOf(self.focusWidget()):
            self.workspace.current.setFocus()
            self.workspace.current.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def show_settings(self) -> None:
        from nplm_keyboard.frontends.widgets.settings_dialog import SettingsDialog

        present(SettingsDialog(self, self.jobs, self.menus.commands, self.reading.speaker))

    def show_keys(self) -> None:
        from nplm_keyboard.frontends.widgets.keys_dialog import KeysDialog

        present(KeysDialog(self, self.preferences, self.menus.commands))

    def show_savings(self) -> None:
        present(SavingsDialog(self, self._session.keys_saved))

    def show_about(self) -> None:
        about = tr(
            "NPLM Keyboard suggests words with a neural language model that runs on "
            "this computer. Nothing that you type leaves it.\n\nThe code is under the MIT"
            " licence, and the models under CC BY-SA 4.0."
        )
        present(message_box(self, about))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.workspace.current.files_dropped.emit(dropped_files(event.mimeData()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.jobs.closing.is_set():
            if self.isActiveWindow():
                self._presence.claim()
                self.preferences.reload()
            else:
                self._presence.release()
                self._session.record_keys()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.jobs.closing.is_set():
            if not self.workspace.close_all():
                event.ignore()
                return
            self._session.end()
        self._presence.release()
        self.reading.speaker.stop()
        self.hide()
        self.jobs.close()
        event.accept()
