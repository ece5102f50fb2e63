import pytest

from nplm_keyboard.frontends.windows import win32
from nplm_keyboard.frontends.windows.keys import PACKET, KeyReader, Stroke
from nplm_keyboard.frontends.windows.sending import (
    RELEASED,
    UNICODE,
    events_of_edit,
    with_keys_lifted,
)
from nplm_keyboard.keyboard import Edit, Key, Modifier

PLAIN, SHIFT, CTRL = Modifier(0), Modifier.SHIFT, Modifier.CTRL
ALT_GR = Modifier.CTRL | Modifier.ALT
E_KEY, KEYPAD_3, ACCENT = 0x45, 0x63, 0xDD
GERMAN = {
    (E_KEY, PLAIN): "e",
    (E_KEY, SHIFT): "E",
    (E_KEY, ALT_GR): "€",
    (KEYPAD_3, PLAIN): "3",
    (0x09, SHIFT): "\t",
    (0x20, PLAIN): " ",
    (ACCENT, PLAIN): None,
}


def read(*strokes, layout=GERMAN):
    reader = KeyReader(lambda stroke: layout.get((stroke.code, stroke.modifiers), ""))
    return [reader.read(Stroke(code, 0, modifiers)) for code, modifiers in strokes]


@pytest.mark.parametrize(
    ("code", "modifiers", "key"),
    [
        (E_KEY, SHIFT, Key("E", "E", SHIFT)),
        (E_KEY, ALT_GR, Key("€", "€")),
        (E_KEY, CTRL, Key("E", "", CTRL)),
        (E_KEY, Modifier.META, Key("E", "", Modifier.META)),
        (KEYPAD_3, PLAIN, Key("3", "3", Modifier.KEYPAD)),
        (0x09, SHIFT, Key("Tab", "", SHIFT)),
        (0x20, PLAIN, Key("Space", " ")),
        (0x7B, PLAIN, Key("F12")),
        (win32.LEFT_SHIFT, PLAIN, None),
    ],
)
def test_a_stroke_is_read_by_the_layout(code, modifiers, key):
    assert read((code, modifiers)) == [key]


def test_a_shortcut_has_its_latin_name_in_any_script():
    assert read((0x5A, CTRL), layout={(0x5A, PLAIN): "я"}) == [Key("Z", "", CTRL)]


def test_a_letter_after_a_dead_key_counts_only_if_the_layout_joined_them():
    strokes = (ACCENT, PLAIN), (E_KEY, PLAIN)
    assert read(*strokes, layout=GERMAN | {(E_KEY, PLAIN): "é"}) == [None, Key("É", "é")]
    assert read(*strokes) == [None, Key("")]


def test_text_goes_out_and_comes_in_as_utf_16_units():
    presses = [event for event in events_of_edit(Edit(text="é🎉")) if event.flags == UNICODE]
    reader = KeyReader(lambda stroke: "")
    keys = [reader.read(Stroke(PACKET, event.scan, PLAIN)) for event in presses]
    assert keys == [Key("", "é"), None, Key("", "🎉")]


def test_a_held_modifier_is_lifted_for_the_edit_and_put_back():
    events = with_keys_lifted([win32.LEFT_SHIFT], events_of_edit(Edit(after=1)))
    assert [(event.code, bool(event.flags & RELEASED)) for event in events] == [
        (win32.LEFT_SHIFT, True),
        (win32.DELETE, False),
        (win32.DELETE, True),
        (win32.LEFT_SHIFT, False),
    ]
