import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from nplm_keyboard import Assistant
from nplm_keyboard.frontends.widgets.theme import TINTS

Key = Qt.Key
PLAIN = "We walked to the shop and came home again.\n"


@pytest.fixture
def reader(writer):
    writer.configure(underline_errors=True)
    return writer


def wait_for_underlines(writer, *words):
    writer.wait(lambda: writer.underlined() == list(words))


def right_click(writer, place):
    tab = writer.tab
    tab.customContextMenuRequested.emit(tab.cursorRect(tab.span(place, place)).center())
    menu = next(menu for menu in writer.window.findChildren(QMenu) if menu.isVisible())
    menu.hide()
    return {action.text(): action for action in menu.actions()}


def test_a_word_is_underlined_only_once_it_is_finished(reader):
    reader.type("🎉 It is nesesery to go, and I recieve")
    wait_for_underlines(reader, "nesesery")
    reader.type(" it.")
    wait_for_underlines(reader, "nesesery", "recieve")
    reader.tab.span(0, 0).insertText("Well. ")
    assert reader.underlined() == ["nesesery", "recieve"]
    reader.configure(underline_errors=False)
    wait_for_underlines(reader)


def test_the_list_corrects_from_anywhere_in_the_word_and_that_can_be_undone(reader):
    reader.put("It is nes‸esery to go.")
    wait_for_underlines(reader, "nesesery")
    assert reader.look()[-2:] == ["[Ignore]", "[Add to my words]"]
    assert reader.window.status.currentMessage() == "Possible misspelling: nesesery"
    reader.accept("necessary")
    assert (reader.text, reader.underlined()) == ("It is necessary‸ to go.", [])
    reader.press(Key.Key_F9)
    assert reader.text == "It is nes‸esery to go."


def test_ignoring_and_adding(reader, assistant):
    reader.put("It is nes‸esery, very nesesery, to recieve it.")
    wait_for_underlines(reader, "nesesery", "nesesery", "recieve")
    reader.accept("[Ignore]")
    assert reader.underlined() == ["recieve"]
    actions = right_click(reader, 37)
    assert {"receive", "Ignore", "&Copy"} <= set(actions)
    actions["Add to my words"].trigger()
    reader.wait(lambda: "recieve" in assistant.word_choices().added)
    assert "nesesery, very nesesery, to recieve" in reader.tab.exact_text()


@pytest.mark.parametrize("selection", [(6, 14), (0, 2), (0, 21)], ids=["it", "another", "all"])
def test_a_right_click_corrects_a_word_whatever_is_selected(reader, selection):
    reader.put("‸It is nesesery to go.")
    wait_for_underlines(reader, "nesesery")
    reader.tab.setTextCursor(reader.tab.span(*selection))
    actions = right_click(reader, 9)
    assert {"Ignore", "Add to my words"} <= set(actions)
    assert reader.tab.textCursor() == reader.tab.span(*selection)
    actions["necessary"].trigger()
    assert reader.text == "It is necessary‸ to go."


def test_one_key_goes_to_the_next_finding_however_far_and_round_the_end(reader):
    reader.put(f"It is nesesery to go.\n‸{PLAIN * 100}I did not recieve it.")
    for word, replacement in [("recieve", "receive"), ("nesesery", "necessary")]:
        reader.press(Key.Key_F7)
        reader.wait(lambda word=word: f"{word}‸" in reader.text)
        reader.accept(replacement)
    reader.press(Key.Key_F7)
    reader.wait(lambda: reader.window.status.currentMessage() == "No errors were found.")


def test_only_whole_sentences_around_an_edit_are_read(reader, monkeypatch):
    texts, check = [], Assistant.check
    monkeypatch.setattr(Assistant, "check", lambda own, t: texts.append(t) or check(own, t))
    reader.put(f"{PLAIN * 12}It is nesesery to ‸\n{PLAIN * 12}")
    wait_for_underlines(reader, "nesesery")
    reader.type("recieve it.")
    wait_for_underlines(reader, "nesesery", "recieve")
    first, *_, last = texts[-1].splitlines()
    assert first == last == PLAIN.strip()
    assert texts[-1].count(PLAIN) < 24


def test_f7_gives_way_to_a_list_of_seven(writer):
    writer.configure(suggestions=7)
    writer.put("I want to ‸")
    writer.accept(seventh := writer.look()[6])
    assert writer.text == f"I want to {seventh} ‸"


def test_spacing_tint_and_width_change_the_page_and_not_the_text(writer, assistant):
    writer.put("one two " * 40 + "\nthree‸")
    tab = writer.tab

    def measure():
        writer.look()
        return tab.cursorRect(tab.span(4, 4)).x(), tab.cursorRect().y(), tab.viewport().width()

    x, y, width = measure()
    writer.configure(line_spacing=200)
    assert measure()[1] > 1.8 * y
    writer.configure(line_spacing=100, letter_spacing=130, line_width=30, page_tint="blue")
    assert measure()[0] > 1.2 * x
    assert measure()[2] < width
    for theme, tint in zip(("light", "dark"), TINTS["blue"], strict=True):
        writer.configure(theme=theme)
        page = tab.viewport().grab().toImage()
        assert page.pixelColor(page.width() - 1, page.height() - 1).name() == tint
    assert writer.text.endswith("three‸")
    assert not tab.document().isModified()


def test_line_spacing_holds_after_a_restart_and_loses_nothing_learned(writer, start, assistant):
    writer.configure(learning="on")
    writer.type("We sailed to Velmora. They all like Velmora. ")
    writer.configure(line_spacing=200)
    writer.control(Key.Key_Z)
    writer.control(Key.Key_Y)
    writer.quit()
    assert [entry.uses for entry in assistant.word_list("Velmora")] == [2]
    later = start()
    later.type("one\ntwo")
    assert later.tab.cursorRect().y() > 1.8 * later.tab.fontMetrics().height()


def test_export_to_pdf(writer, tmp_path):
    writer.put("<b>Dear Anna,\n" + PLAIN * 80 + "‸")
    writer.answer(tmp_path / "To Dr.Jones")
    writer.command("export_pdf")
    pages = PdfReader(tmp_path / "To Dr.Jones.pdf").pages
    assert len(pages) > 1
    assert pages[0].extract_text().split()[:2] == ["<b>Dear", "Anna,"]
