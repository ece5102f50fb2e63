"""The editor's commands and their usual keys."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.editor import printing
from nplm_keyboard.frontends.editor.find_bar import FindBar
from nplm_keyboard.frontends.editor.learning import Learning
from nplm_keyboard.frontends.editor.menus import Command, Menus
from nplm_keyboard.frontends.editor.profile_actions import ProfileActions
from nplm_keyboard.frontends.editor.workspace import Workspace
from nplm_keyboard.frontends.widgets.plain import menu_text
from nplm_keyboard.system.reading import ENCODINGS
from nplm_keyboard.system.translation import tr

Run = Callable[[], object]


def add_file_menu(
    menus: Menus, tabs: Workspace, preferences: Preferences, *, settings: Run, quit_: Run
) -> None:
    def fill_recent(menu: QMenu) -> None:
        for name in preferences.now.recent_files:
            menu.addAction(menu_text(name), partial(tabs.open_files, [name]))
        menu.addSeparator()
        forget = partial(preferences.change, recent_files=(), open_files=())
        clear = menu.addAction(tr("&Clear List"), lambda: forget())
        clear.setEnabled(bool(preferences.now.recent_files))

    def fill_encodings(menu: QMenu) -> None:
        for codec, name in ENCODINGS.items():
            reopen = partial(tabs.reload, tabs.current, codec)
            action = menu.addAction(tr("Reopen as {0}", name), reopen)
            action.setEnabled(tabs.current.stamp is not None)

    menus.add(
        "file",
        tr("&File"),
        Command("new", tr("&New"), tabs.new_tab, ("Ctrl+N", "Ctrl+T")),
        Command("open", tr("&Open…"), tabs.choose_and_open, ("Ctrl+O",)),
        menus.submenu("recent", tr("Open &Recent"), fill_recent),
        menus.submenu("encodings", tr("Reopen with &Encoding"), fill_encodings),
        None,
        Command("save", tr("&Save"), lambda: tabs.save(tabs.current), ("Ctrl+S",)),
        Command("save_as", tr("Save &As…"), lambda: tabs.save_as(tabs.current), ("Ctrl+Shift+S",)),
        None,
        Command(
            "print",
            tr("&Print…"),
            lambda: printing.print_text(tabs.current, preferences.now),
            ("Ctrl+P",),
        ),
        Command(
            "export_pdf",
            tr("Export as P&DF…"),
            lambda: printing.export_pdf(tabs.current, preferences.now),
        ),
        None,
        Command("settings", tr("Se&ttings…"), settings, ("Ctrl+,",)),
        None,
        Command("close", tr("&Close"), lambda: tabs.close_tab(tabs.current), ("Ctrl+W",)),
        Command("quit", tr("&Quit"), quit_, ("Ctrl+Q",)),
    )


def add_edit_menu(menus: Menus, tabs: Workspace, find: FindBar, *, copy_all: Run) -> None:
    menus.add(
        "edit",
        tr("&Edit"),
        Command("undo", tr("&Undo"), lambda: tabs.current.undo(), ("Ctrl+Z",)),
        Command("redo", tr("&Redo"), lambda: tabs.current.redo(), ("Ctrl+Shift+Z", "Ctrl+Y")),
        None,
        Command("cut", tr("Cu&t"), lambda: tabs.current.copy_selection(cut=True), ("Ctrl+X",)),
        Command("copy", tr("&Copy"), lambda: tabs.current.copy_selection(), ("Ctrl+C",)),
        Command("paste", tr("&Paste"), lambda: tabs.current.paste(), ("Ctrl+V",)),
        Command("select_all", tr("Select &All"), lambda: tabs.current.selectAll(), ("Ctrl+A",)),
        Command("copy_all", tr("Copy &Whole Text"), copy_all, ("Ctrl+Shift+C",)),
        None,
        Command("find", tr("&Find and Replace…"), find.open, ("Ctrl+F", "Ctrl+R")),
        Command("find_next", tr("Find &Next"), find.find_next, ("Ctrl+G",)),
        Command("find_previous", tr("Find Pre&vious"), find.find_previous, ("Ctrl+Shift+G",)),
    )


def add_view_menu(
    menus: Menus, tabs: Workspace, *, zoom: Callable[[int | None], None], focus: Run, savings: Run
) -> None:
    # On macOS Qt's Ctrl is Cmd, which with Tab is the system's; its Meta is the Control key.
    tab = "Meta+{}Tab" if sys.platform == "darwin" else "Ctrl+{}Tab"
    forward, back = (tab.format(""), "Ctrl+PgDown"), (tab.format("Shift+"), "Ctrl+PgUp")
    menus.add(
        "view",
        tr("&View"),
        Command("zoom_in", tr("Zoom &In"), partial(zoom, 1), ("Ctrl++", "Ctrl+=")),
        Command("zoom_out", tr("Zoom &Out"), partial(zoom, -1), ("Ctrl+-",)),
        Command("reset_zoom", tr("&Reset Zoom"), partial(zoom, None), ("Ctrl+0",)),
        None,
        Command("next_tab", tr("&Next Tab"), partial(tabs.step, 1), forward),
        Command("previous_tab", tr("&Previous Tab"), partial(tabs.step, -1), back),
        Command("move_focus", tr("&Move Focus Out of the Text, or Back"), focus, ("Ctrl+J",)),
        None,
        Command("keys_saved", tr("&Keys Saved"), savings),
    )


def add_proofreading_menu(menus: Menus, tabs: Workspace, *, read: Run) -> None:
    def next_finding() -> None:
        tabs.current.underlines.go_to_next()

    menus.add(
        "proofreading",
        tr("&Proofread"),
        Command("next_finding", tr("&Next Possible Error"), next_finding, ("F7", "Ctrl+E")),
        Command("read_aloud", tr("&Read Aloud, or Stop"), read, ("F8", "Ctrl+Shift+R")),
    )


def add_learning_menu(
    menus: Menus, tabs: Workspace, learning: Learning, profile: ProfileActions
) -> None:
    def fill_suggestions(menu: QMenu) -> None:
        for number, found in enumerate(tabs.current.keyboard.view.hideable, 1):
            hide = partial(profile.hide_word, found.word)
            menu.addAction(f"&{number}  {menu_text(found.word)}", hide)

    def commit_all() -> None:
        for tab in tabs.tabs:
            tab.keyboard.commit()  # so that what is typed during the removal is learned

    def show_learned() -> None:
        for tab in tabs.tabs:
            tab.keyboard.store()
        profile.show()

    def show_tuning() -> None:
        menus.actions["fine_tune"].setEnabled(learning.tuning is None)
        menus.actions["stop_fine_tuning"].setEnabled(learning.tuning is not None)

    menus.add(
        "learning",
        tr("Learn&ing"),
        Command("pause_learning", tr("&Pause or Resume Learning"), learning.toggle, ("F12",)),
        Command("show_learned", tr("&What Has Been Learned…"), show_learned, ("Ctrl+L",)),
        menus.submenu("hide", tr("&Hide a Suggestion"), fill_suggestions),
        None,
        Command("learn_files", tr("Learn from &Files…"), profile.learn_files),
        Command("learn_folder", tr("Learn from a F&older…"), profile.learn_folder),
        Command("fine_tune", tr("Fine-&tune Now"), learning.fine_tune),
        Command("stop_fine_tuning", tr("&Stop Fine-tuning"), learning.cancel_fine_tune),
        None,
        Command("import_words", tr("Import a Word &List…"), profile.import_words),
        Command("export_words", tr("Export &My Words…"), profile.export_words),
        None,
        Command("export_profile", tr("E&xport Profile…"), profile.export),
        Command("import_profile", tr("&Import Profile…"), profile.import_),
        Command("erase", tr("&Erase Everything…"), profile.erase),
    )
    learning.status_changed.connect(show_tuning)
    profile.typed_text_removed.connect(commit_all)


def add_help_menu(menus: Menus, *, keys: Run, about: Run) -> None:
    menus.add(
        "help",
        tr("&Help"),
        Command("keys", tr("&Keys"), keys, ("Ctrl+/",)),
        Command("about", tr("&About"), about),
    )
