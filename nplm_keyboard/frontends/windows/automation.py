"""Reading a field through UI Automation, which browsers, Word and modern toolkits offer."""

import sys
from dataclasses import dataclass, replace
from typing import Any

from nplm_keyboard.frontends.windows.sight import Box, Sight, plain_lines
from nplm_keyboard.text.caret import MAX_CHUNK

_NOT_IMPLEMENTED = -0x7FFFBFFF  # E_NOTIMPL
_PATIENCE_MS = 1000
#: Some programs walk a range a character at a time, so less is read than prediction could use.
_CONTEXT_CHARACTERS = 2000
_TERMINALS_AND_ADDRESS_BARS = frozenset(
    {"TermControl", "WPFTermControl", "xterm-helper-textarea", "OmniboxViewViews", "urlbar-input"}
)
#: How browsers describe the inputs of these types.
_ADDRESS_AND_NUMBER_TYPES = frozenset({"email", "url", "telephone", "number"})


@dataclass(frozen=True)
class Automation:
    client: Any  # IUIAutomation
    names: Any  # the interfaces and constants of UI Automation's type library
    failure: type[Exception]

    def look(self, with_text: bool) -> Sight | None:
        """None where Windows has no UI Automation, or the program tells nothing through it."""
        try:
            element = self.client.GetFocusedElement()
            return self._look_at(element, with_text) if element else Sight()
        except self.failure as error:
            # A field that fails to answer may be a password's.
            return None if error.args[0] == _NOT_IMPLEMENTED else Sight()

    def _look_at(self, element: Any, with_text: bool) -> Sight | None:
        names, kind = self.names, element.CurrentControlType
        labels = [*(element.CurrentClassName or "").split(), element.CurrentAutomationId]
        if (
            element.CurrentIsPassword
            or kind == names.UIA_SpinnerControlTypeId
            or element.CurrentLocalizedControlType in _ADDRESS_AND_NUMBER_TYPES
            or not _TERMINALS_AND_ADDRESS_BARS.isdisjoint(labels)
        ):
            return Sight()
        several_lines = kind == names.UIA_DocumentControlTypeId or "multiline=true" in (
            element.CurrentAriaProperties or ""
        )
        sight = Sight(True, tuple(element.GetRuntimeId() or ()), several_lines)
        pattern = element.GetCurrentPattern(names.UIA_TextPatternId)
        if not pattern:
            return self._look_without_text(element, sight)
        ranges = pattern.QueryInterface(names.IUIAutomationTextPattern).GetSelection()
        if not ranges or not ranges.Length:
            return Sight()
        selection = ranges.GetElement(0)
        if selection.GetAttributeValue(names.UIA_IsReadOnlyAttributeId) is True:
            return Sight()  # a web page, whose letter keys may be commands
        sight = replace(sight, tells_text=True)
        return self._read(element, selection, sight) if with_text else sight

    def _look_without_text(self, element: Any, sight: Sight) -> Sight | None:
        names, kind = self.names, element.CurrentControlType
        if kind in (names.UIA_EditControlTypeId, names.UIA_DocumentControlTypeId):
            value = element.GetCurrentPattern(names.UIA_ValuePatternId)
            if value and value.QueryInterface(names.IUIAutomationValuePattern).CurrentIsReadOnly:
                return Sight()
            return replace(sight, caret=_corner_of(element))
        undescribed = (
            names.UIA_WindowControlTypeId,
            names.UIA_PaneControlTypeId,
            names.UIA_CustomControlTypeId,
        )
        return None if kind in undescribed else Sight()

    def _read(self, element: Any, selection: Any, sight: Sight) -> Sight:
        start = self.names.TextPatternRangeEndpoint_Start
        end = self.names.TextPatternRangeEndpoint_End

        def stretched(count: int) -> Any:
            stretch = selection.Clone()
            stretch.MoveEndpointByUnit(
                start if count < 0 else end, self.names.TextUnit_Character, count
            )
            return stretch

        if selection.CompareEndpoints(start, selection, end):
            return replace(sight, selecting=True)
        before, after = (
            plain_lines(stretched(count).GetText(-1) or "")
            for count in (-_CONTEXT_CHARACTERS, MAX_CHUNK)
        )
        # An empty range has no rectangle, so the character behind the caret gives the place.
        caret = _corner_of(element)
        if numbers := stretched(-1).GetBoundingRectangles():
            left, top, width, height = map(round, numbers[-4:])
            caret = Box(left + width, top, left + width, top + height)
        return replace(sight, around=(before, after), caret=caret)


def _corner_of(element: Any) -> Box:
    frame = element.CurrentBoundingRectangle
    return Box(frame.left, frame.top, frame.left, frame.bottom)


def open_automation() -> Automation | None:
    """For the calling thread, which must own no window. None where Windows lacks it."""
    # comtypes joins an apartment as it is imported, and UI Automation wants the multithreaded one.
    vars(sys)["coinit_flags"] = 0
    import comtypes
    import comtypes.client

    try:
        names = comtypes.client.GetModule("UIAutomationCore.dll")
        client = comtypes.client.CreateObject(names.CUIAutomation8, interface=names.IUIAutomation2)
        client.ConnectionTimeout = client.TransactionTimeout = _PATIENCE_MS
    except (OSError, AttributeError, comtypes.COMError):
        return None
    return Automation(client, names, comtypes.COMError)
