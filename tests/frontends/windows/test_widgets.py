from types import SimpleNamespace

from PySide6.QtCore import QPoint, QRect, QSize, Qt

from nplm_keyboard.assistant import Settings, Suggestion, SuggestionKind
from nplm_keyboard.frontends.windows.floating_list import FloatingList, beside
from nplm_keyboard.frontends.windows.sight import Box
from nplm_keyboard.frontends.windows.tray import Tray
from nplm_keyboard.keyboard import PHRASE, View


def suggestion(word):
    return Suggestion(word, 0, 0.5, SuggestionKind.NEXT)


def screen(area, scale):
    return SimpleNamespace(
        geometry=lambda: area, availableGeometry=lambda: area, devicePixelRatio=lambda: scale
    )


def test_the_list_shows_words_and_a_phrase_and_a_click_picks(qtbot):
    floating, picks = FloatingList(), []
    qtbot.addWidget(floating)
    floating.picked.connect(lambda *pick: picks.append(pick))
    words = suggestion("much"), suggestion("well")
    view = View(words, ("F1", "F2"), longest=suggestion("much for"))
    floating.show_view(view, Box(50, 50, 50, 70))
    assert [row.word for row in floating.rows if row.isVisible()] == ["much", "well", "much for"]
    for row in floating.rows[1:]:
        qtbot.mouseClick(row, Qt.MouseButton.LeftButton)
    assert picks == [(1, view), (PHRASE, view)]
    floating.show_view(View(pending=True), None)
    qtbot.waitUntil(floating.isHidden)
    assert {row.word for row in floating.rows} == {""}


def test_the_list_stays_on_the_carets_screen_and_off_its_line():
    screens = [screen(QRect(0, 0, 1000, 800), 1), screen(QRect(1000, 0, 1000, 800), 2)]
    size = QSize(200, 100)
    assert beside(Box(100, 100, 100, 120), size, screens) == QPoint(100, 124)
    assert beside(Box(990, 760, 990, 780), size, screens) == QPoint(799, 656)
    assert beside(Box(2400, 200, 2400, 240), size, screens) == QPoint(1700, 124)


def test_the_menu_is_for_the_last_program_if_it_has_a_name(qapp):
    tray, toggled = Tray(), []
    tray.program_toggled.connect(lambda *change: toggled.append(change))
    suggest, learn, tab = tray.menu.actions()[2:5]
    assert not learn.isEnabled()
    tray.show_program("a&b")
    tray.show_settings(Settings(learning="on", tab_programs=("a&b",)))
    assert learn.text() == "&Learn in a&&b"
    assert [action.isChecked() for action in (suggest, learn, tab)] == [True, False, True]
    learn.trigger()
    assert toggled == [("learning_programs", "a&b")]
