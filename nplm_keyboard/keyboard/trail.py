"""How far back the keys may have taken the caret, in a program that does not say."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

from nplm_keyboard.text.segmenting import has_right_to_left
from nplm_keyboard.text.sentences import line_spans, sentence_spans

_MENTION = r"[@#:]\w+\n"  # Enter chose from a list, and began no line
_SHRINKS = r":[\w+-]+:|[@#]\w+|[\p{P}\p{Sm}]+"  # a program may make one character of these
_LINE = rf"(?:{_MENTION}|[^\n])*"
#: The most that each key goes back over in any program. Shift takes it no further.
_BACKWARDS = {
    key: regex.compile(pattern, regex.REVERSE)
    for keys, pattern in {
        ("Left", "Backspace"): rf"{_MENTION}|{_SHRINKS}|\X",
        ("Ctrl+Left", "Ctrl+Backspace"): r"(?:\S*\p{L})?\P{L}*",  # marks may count as no word
        ("Home",): _LINE,  # the line may not be wrapped
        ("Up", "Ctrl+Up"): rf"{_LINE}\s*{_LINE}",  # a list may have dropped an empty line
    }.items()
    for key in keys
}
_FORWARDS = ("Right", "Down", "End", "PgDown", "Del")  # with Ctrl too


@dataclass
class Stretch:
    """What was typed between two moves of the caret."""

    sitting: str
    text: str
    behind: int  # so many of its characters are sure to stand before the caret
    exposed: int = 0  # and so many, from a sentence's start to its end, are not

    def go_back(self, step: regex.Pattern[str]) -> None:
        passed = step.match(self.text, 0, self.behind)
        self.behind = passed.start() if passed else 0
        if self.behind < len(self.text) - self.exposed:
            self.exposed = len(self.text) - _start_of_last_sentence(self.text[: self.behind + 1])


class Trail:
    """Typed text that is sure to stand before the caret, though other text may lie between.

    A key that goes back shortens it, and only typing lengthens it. So no deletion has touched it.
    """

    def __init__(self) -> None:
        self.stretches: list[Stretch] = []
        self.ends_at_caret = False  # the caret is in the last stretch, and so near no other text
        self._arrows_jump = False  # as they do where text runs from right to left

    def confirm(self, is_before_caret: Callable[[str], bool], length: int) -> None:
        """Clear it unless its last characters are there, in a piece for each stretch."""
        self.ends_at_caret = False
        for stretch in reversed(self.stretches):
            if not is_before_caret(stretch.text[max(0, stretch.behind - length) : stretch.behind]):
                self.clear()
                return
            if (length := length - stretch.behind) <= 0:
                return

    def extend(self, sitting: str, typed: str) -> None:
        self.stretches.append(Stretch(sitting, typed, len(typed)))
        self.ends_at_caret = True
        self._arrows_jump |= has_right_to_left(typed)

    def clear(self) -> None:
        """The caret may be anywhere."""
        self.stretches, self.ends_at_caret = [], False

    def follow(self, chord: str) -> None:
        chord = chord.replace("Shift+", "")
        if self._arrows_jump and not chord.endswith("Backspace"):
            self.clear()
        elif step := _BACKWARDS.get(chord):
            self._go_back(step)
        elif chord.removeprefix("Ctrl+") in _FORWARDS:
            self.ends_at_caret = False
        else:
            self.clear()

    def _go_back(self, step: regex.Pattern[str]) -> None:
        while self.stretches:
            self.stretches[-1].go_back(step)
            if self.stretches[-1].behind:
                return
            self.stretches.pop()
            self.ends_at_caret = False


def _start_of_last_sentence(text: str) -> int:
    line = [range(0), *line_spans(text)][-1]
    return line.start + [range(0), *sentence_spans(text[line.start : line.stop])][-1].start
