import re
from collections import Counter

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QAbstractButton, QDialog, QLabel, QTabWidget

from nplm_keyboard.frontends.widgets.localisation import follow_locale
from nplm_keyboard.system import translation


@pytest.fixture
def use_locale(qapp):
    installed = []
    yield lambda name: installed.extend(follow_locale(qapp, QLocale(name)))
    translation.use_locale("")
    for translator in installed:
        qapp.removeTranslator(translator)


@pytest.mark.parametrize(
    ("name", "title"), [("zh_SG", "文件(&F)"), ("de_AT", "&Datei"), ("is_IS", "&File")]
)
def test_the_interface_follows_the_locale(use_locale, start, name, title):
    use_locale(name)
    writer = start()
    assert writer.window.menuBar().actions()[0].text() == title
    writer.type("see you tom")
    writer.accept("tomorrow")
    assert writer.text == "see you tomorrow ‸"


def test_errors_and_qts_own_buttons_are_translated(use_locale, start, tmp_path):
    use_locale("zh_CN")
    writer = start(tmp_path)
    assert writer.problems == [f"无法读取 {tmp_path}：它是文件夹。"]
    writer.type("a")
    said = writer.answer("取消")
    assert not writer.window.close()
    assert said == ["要保存对 未命名 的更改吗？"]


def titles_in(widget):
    parts = widget.findChildren(QAbstractButton) + widget.findChildren(QLabel)
    return [part.text() for part in parts if part.isVisibleTo(widget)]


@pytest.mark.parametrize("name", ["en", *(p.stem for p in translation.CATALOGUES.glob("*.po"))])
def test_no_two_things_on_show_share_an_access_key(use_locale, start, name):
    use_locale(name)
    writer = start(first=True)
    window = writer.window
    bar = [action.text() for action in window.menuBar().actions()]
    groups = [[action.text() for action in menu.actions()] for menu in window.menus.menus.values()]
    for command in ("find", "settings", "show_learned", "keys"):
        writer.command(command)
    groups += [bar + titles_in(window.first_start), bar + titles_in(window.find_bar)]
    for dialog in window.findChildren(QDialog):
        tabs = dialog.findChild(QTabWidget)
        groups += map(titles_in, map(tabs.widget, range(tabs.count())) if tabs else [dialog])
    shared = []
    for titles in groups:
        keys = {title: key.lower() for title in titles for key in re.findall(r"&(\w)", title)}
        uses = Counter(keys.values())
        shared += [title for title, key in keys.items() if uses[key] > 1]
    assert shared == []
