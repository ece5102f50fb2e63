"""UI Automation is faked as Microsoft's reference describes it."""

from dataclasses import dataclass, field, replace
from types import SimpleNamespace

import pytest

from nplm_keyboard.frontends.windows import edit_boxes, focus, looking
from nplm_keyboard.frontends.windows.automation import Automation
from nplm_keyboard.frontends.windows.focus import Window
from nplm_keyboard.frontends.windows.sight import Box, Sight

BUTTON, EDIT, SPINNER, DOCUMENT, PANE = 50000, 50004, 50016, 50030, 50033
NAMES = SimpleNamespace(
    UIA_EditControlTypeId=EDIT,
    UIA_SpinnerControlTypeId=SPINNER,
    UIA_CustomControlTypeId=50025,
    UIA_DocumentControlTypeId=DOCUMENT,
    UIA_WindowControlTypeId=50032,
    UIA_PaneControlTypeId=PANE,
    UIA_ValuePatternId=10002,
    UIA_TextPatternId=10014,
    UIA_IsReadOnlyAttributeId=40015,
    TextPatternRangeEndpoint_Start=0,
    TextPatternRangeEndpoint_End=1,
    TextUnit_Character=0,
    IUIAutomationTextPattern="text",
    IUIAutomationValuePattern="value",
)


class ComError(Exception):
    pass


class Range:
    def __init__(self, element, start, end):
        self.element, self.ends = element, [start, end]

    def Clone(self):
        return Range(self.element, *self.ends)

    def CompareEndpoints(self, own, other, others):
        return self.ends[own] - other.ends[others]

    def MoveEndpointByUnit(self, endpoint, unit, count):
        self.ends[endpoint] = min(max(self.ends[endpoint] + count, 0), len(self.element.text))

    def GetAttributeValue(self, attribute):
        return self.element.read_only

    def GetText(self, most):
        self.element.was_read = True
        return self.element.text[slice(*self.ends)]

    def GetBoundingRectangles(self):
        start, end = self.ends
        return (10.0 * start, 50.0, 10.0 * (end - start), 20.0) if end > start else ()


@dataclass
class Element:
    text: str | None = "Hi,\r\nsee you tom."
    selection: tuple = (16, 16)
    read_only: bool = False
    was_read: bool = field(default=False, init=False)
    CurrentControlType: int = EDIT
    CurrentIsPassword: bool = False
    CurrentClassName: str = ""
    CurrentAutomationId: str = ""
    CurrentAriaProperties: str = ""
    CurrentLocalizedControlType: str = "edit"
    CurrentBoundingRectangle: Box = Box(1, 2, 300, 40)  # noqa: RUF009

    def GetRuntimeId(self):
        return 42, 7

    def GetCurrentPattern(self, number):
        ranges = SimpleNamespace(Length=1, GetElement=lambda _: Range(self, *self.selection))
        patterns = {
            "text": SimpleNamespace(GetSelection=lambda: ranges),
            "value": SimpleNamespace(CurrentIsReadOnly=self.read_only),
        }
        offered = number == NAMES.UIA_ValuePatternId or self.text is not None
        return SimpleNamespace(QueryInterface=patterns.get) if offered else None


@pytest.fixture
def look(monkeypatch):
    def look_at(element, window=None, with_text=True):
        def focused():
            if isinstance(element, ComError):
                raise element
            return element

        window = window or Window(1, "chrome_widgetwin_1")
        automation = Automation(SimpleNamespace(GetFocusedElement=focused), NAMES, ComError)
        monkeypatch.setattr(looking, "_automation", lambda: automation)
        monkeypatch.setattr(looking, "_input_method_converts", lambda window: False)
        monkeypatch.setattr(focus, "focused_window", lambda: window)
        monkeypatch.setattr(focus, "system_caret", lambda: None)
        monkeypatch.setattr(focus, "bottom_corner", lambda window: Box(0, 99, 0, 99))
        return looking.look(window, with_text)

    return look_at


def test_the_text_and_the_caret_are_read(look):
    sight = look(Element())
    assert sight == Sight(True, (42, 7), several_lines=False, tells_text=True)
    assert (sight.around, sight.caret) == (("Hi,\nsee you tom", "."), Box(160, 50, 160, 70))
    assert look(Element("", (0, 0))).caret == Box(1, 2, 1, 40)
    assert look(Element(selection=(2, 5))).selecting


def test_no_text_is_read_unless_it_is_asked_for(look):
    element = Element()
    assert look(element, with_text=False).tells_text
    assert not element.was_read


@pytest.mark.parametrize(
    "changes", [{"CurrentControlType": DOCUMENT}, {"CurrentAriaProperties": "multiline=true"}]
)
def test_a_field_may_be_known_to_have_several_lines(look, changes):
    assert look(Element(**changes)).several_lines


@pytest.mark.parametrize(
    "changes",
    [
        {"CurrentIsPassword": True},
        {"CurrentControlType": SPINNER},
        {"CurrentLocalizedControlType": "email"},
        {"CurrentClassName": "focus xterm-helper-textarea"},
        {"CurrentAutomationId": "urlbar-input"},
        {"read_only": True},
        {"read_only": True, "text": None},
        {"CurrentControlType": BUTTON, "text": None},
    ],
    ids=str,
)
def test_it_stands_down_without_reading(look, changes):
    element = Element(**changes)
    assert not look(element).takes_prose
    assert not element.was_read


def test_a_field_that_fails_to_answer_may_be_a_passwords(look):
    assert not look(ComError(-0x7FFBFDFF)).takes_prose


@pytest.mark.parametrize("kind", [EDIT, PANE])
def test_a_program_that_tells_no_text_is_still_typed_in(look, kind):
    sight = look(Element(None, CurrentControlType=kind))
    assert (sight.takes_prose, sight.tells_text, sight.caret is None) == (True, False, False)


@pytest.mark.parametrize(
    "window",
    [
        focus.describe(1, "edit", "#32770", edit_boxes.PASSWORD, "mail"),
        focus.describe(1, "windowsforms10.edit.app.0.1_r6", "", edit_boxes.NUMBER, "mail"),
        focus.describe(1, "input", "cascadia_hosting_window_class", 0, ""),
        focus.describe(1, "window class", "", 0, "alacritty"),
    ],
)
def test_the_window_alone_can_rule_a_field_out(look, window):
    assert not look(Element(), window).takes_prose


def test_a_runtimes_name_identifies_no_program():
    assert [focus.describe(1, "", "", 0, name).program for name in ("javaw", "word")] == [
        "",
        "word",
    ]


@pytest.mark.parametrize(("kind", "caret"), [("edit", 7), ("richedit50w", 6)])
def test_an_edit_boxs_caret_is_in_its_own_units(kind, caret):
    window = replace(Window(1), kind=kind)
    assert edit_boxes.around_caret(window, "🎉\r\nsee you\r\n", caret) == ("🎉\nsee", " you\n")
