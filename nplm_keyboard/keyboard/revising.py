"""Unlearning what a key may have deleted in another program, which does not say what went."""

from nplm_keyboard.keyboard.awaiting import ends_with_cue
from nplm_keyboard.keyboard.field import Origin
from nplm_keyboard.keyboard.keys import Key, Modifier
from nplm_keyboard.keyboard.learning import Learner
from nplm_keyboard.text.sentences import line_spans, sentence_spans

_MOVES = ("Left", "Right", "Up", "Down", "Home", "End", "PgUp", "PgDown")
_ERASES_A_WORD = ("Backspace", "Ctrl+Backspace")  # at most
_UNDOES_OR_CUTS = ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y", "Ctrl+X")
_PASTES = ("Ctrl+V", "Ctrl+Shift+V", "Shift+Ins")
_COPIES = ("Ctrl+C", "Ctrl+Ins")
_SELECTS_ALL = "Ctrl+A"


def moves_caret(key: Key) -> bool:
    return key.name in _MOVES


class Revising:
    """A stretch is what was typed between two moves of the caret.

    One that has ended can still be withdrawn, until it proves to have been sent or copied.
    """

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._selecting = self._all_selected = False
        self._may_be_sent = False  # the last stretch ended with no key, as by a click on Send
        self._spare_words = 0  # just before the stretch, and known not to be stored

    def end_stretch(self, typed: str, before: str) -> None:
        if typed:
            if ends_with_cue(before):
                self._learner.withdraw()  # the cue may have been put in front of its secret
            elif self._may_be_sent:
                self._learner.keep()
            self._may_be_sent = False
        self._learner.set_aside()

    def moved(self, typed: str, selecting: bool) -> None:
        """After a stretch was ended by no key."""
        self._selecting |= selecting
        self._may_be_sent |= bool(typed)
        self._spare_words = 0
        if typed.endswith("\n") and not selecting:
            self._learner.keep()

    def disown_last_sentence(self, key: Key, typed: str) -> None:
        """Before a key that erases a word ends the stretch, so that its other sentences stay."""
        if key.chord in _ERASES_A_WORD and typed:
            start = _start_of_last_sentence(typed)
            self._learner.edited(start, len(typed) - start, "", Origin.TYPED)
            self._spare_words = len(typed[start:].split()) + (0 if start else self._spare_words)

    def typing(self) -> None:
        """Text goes in at the caret, in place of any selection."""
        if self._selecting:
            self._learner.withdraw()
        self._selecting = self._all_selected = False

    def pressed(self, key: Key) -> None:
        """After a key whose effect on the text is not known."""
        chord = key.chord.replace("Num+", "")
        spare, self._spare_words = self._spare_words, 0
        if chord in _ERASES_A_WORD and spare and not self._selecting:
            self._spare_words = spare - 1
        elif key.name in ("Backspace", "Del") or chord in _UNDOES_OR_CUTS:
            self._learner.withdraw()
            self._selecting = False
        elif chord in _PASTES:
            self.typing()
        elif key.name == "Enter" or (chord in _COPIES and self._all_selected):
            self._learner.keep()
        elif moves_caret(key):
            self._selecting = Modifier.SHIFT in key.modifiers
        self._all_selected = chord == _SELECTS_ALL
        self._selecting |= self._all_selected


def _start_of_last_sentence(text: str) -> int:
    line = [range(0), *line_spans(text)][-1]
    return line.start + [range(0), *sentence_spans(text[line.start : line.stop])][-1].start
