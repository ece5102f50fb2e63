from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from tests.helpers import stored_bytes


def compose(writer, preedit):
    QApplication.sendEvent(writer.tab, QInputMethodEvent(preedit, []))


def commit(writer, *texts):
    for text in texts:
        event = QInputMethodEvent()
        event.setCommitString(text)
        QApplication.sendEvent(writer.tab, event)


def test_each_commit_brings_the_next_word_which_goes_in_with_no_space(writer):
    compose(writer, "nijiaoshenme")
    commit(writer, "你叫什么")
    writer.accept("名字")
    commit(writer, "？")
    assert writer.text == "你叫什么名字？‸"
    assert writer.window.status.words.text() == "6 words"


def test_no_key_picks_while_composing(writer):
    writer.window.preferences.change(bare_digits_pick=True)
    commit(writer, "你叫什么")
    assert writer.look()
    compose(writer, "ming")
    assert writer.look() == []
    assert writer.tab.inline is None
    for key in (Qt.Key.Key_F1, Qt.Key.Key_F11, Qt.Key.Key_Escape):
        writer.press(key)
    writer.control(Qt.Key.Key_1)
    compose(writer, "")
    assert writer.text == "你叫什么‸"
    assert "名字" in writer.look()  # that Esc was the input method's


def test_a_full_width_mark_takes_back_an_automatic_space(writer):
    commit(writer, "我们用")
    writer.type(" Pyth")
    writer.accept("Python")
    commit(writer, "。")
    assert writer.text == "我们用 Python。‸"


def test_committed_text_is_learned_but_not_preedit_or_what_was_opened(writer, home):
    writer.put("别人的话‸")
    writer.notice("consent").buttons["&Yes, learn"].click()
    commit(writer, "我们", "喜欢", "岚霏")
    compose(writer, "mimi")
    writer.quit()
    stored = stored_bytes(home)
    assert "我们喜欢岚霏".encode() in stored
    assert "别人".encode() not in stored
    assert b"mimi" not in stored
