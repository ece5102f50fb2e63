"""Unlearning what a key may have deleted in another program, which does not say what went."""

from nplm_keyboard.keyboard.awaiting import ends_with_cue
from nplm_keyboard.keyboard.keys import MOVES, Key, Modifier
from nplm_keyboard.keyboard.learning import Learner
from nplm_keyboard.keyboard.trail import Trail

_TAKE_MORE = ("Ctrl+Shift+Backspace", "Shift+Del", "Ctrl+Shift+Del")  # than with no Shift
_UNDOES_OR_CUTS = ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y", "Ctrl+X")
_PASTES = ("Ctrl+V", "Ctrl+Shift+V", "Shift+Ins")
_COPIES = ("Ctrl+C", "Ctrl+Ins")
_SELECTS_ALL = "Ctrl+A"


class Revising:
    """A stretch is what was typed between two moves of the caret.

    One that has ended can still be withdrawn, until it proves to have been sent or copied.
    """

    def __init__(self, learner: Learner) -> None:
        self._learner, self.trail = learner, Trail()
        self._selecting = self._all_selected = False
        self._may_be_sent = False  # the last stretch ended with no key, as by a click on Send

    def end_stretch(self, typed: str, before: str) -> None:
        if typed:
            if ends_with_cue(before):
                self._learner.withdraw()  # the cue may have been put in front of its secret
            elif self._may_be_sent:
                self._learner.keep()
            self._may_be_sent = False
            self.trail.extend(self._learner.sitting, typed)
        self._learner.set_aside()

    def moved(self, typed: str, selecting: bool) -> None:
        """After a stretch was ended by no key."""
        self._selecting |= selecting
        self._may_be_sent |= bool(typed)
        self.trail.clear()

    def resume(self, sittings: list[str]) -> None:
        self._learner.adopt(sittings)
        self._may_be_sent = bool(sittings)

    def typing(self) -> None:
        """Text goes in at the caret, in place of any selection."""
        if self._selecting:
            self._unlearn_exposed()
        self._selecting = self._all_selected = False

    def pressed(self, key: Key) -> None:
        """After a key whose effect on the text is not known."""
        chord = key.chord.replace("Num+", "")
        if chord in _TAKE_MORE:
            self.trail.clear()
        elif chord not in _PASTES + _COPIES:
            self.trail.follow(chord)
        if key.name in ("Backspace", "Del") or chord in _UNDOES_OR_CUTS:
            self._unlearn_exposed()
            self._selecting = False
        elif chord in _PASTES:
            self.typing()
        elif key.name == "Enter" or (chord in _COPIES and self._all_selected):
            self._learner.keep()
        elif key.name in MOVES:
            self._selecting = Modifier.SHIFT in key.modifiers
        self._all_selected = chord == _SELECTS_ALL
        self._selecting |= self._all_selected

    def _unlearn_exposed(self) -> None:
        stretches = self.trail.stretches
        if self.trail.ends_at_caret:
            stretches = stretches[-1:]
        else:
            self._learner.withdraw(but={stretch.sitting for stretch in stretches})
        for stretch in stretches:
            self._learner.shorten(stretch.sitting, stretch.exposed)
