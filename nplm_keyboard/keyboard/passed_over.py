"""For `skip_passed_over`: the words that were listed earlier in the word being typed."""

from collections.abc import Iterable
from itertools import islice

from nplm_keyboard.assistant import Settings, Suggestion
from nplm_keyboard.text.caret import MAX_CHUNK, Caret, read_caret
from nplm_keyboard.text.casing import key_of


class PassedOver:
    def __init__(self) -> None:
        self._caret: Caret | None = None
        self._shown: list[Suggestion] = []  # at that caret
        self._passed: set[str] = set()

    def before_list(self, text: str, settings: Settings) -> int:
        """Move on to `text`, and say how many more suggestions than usual to ask for."""
        old, new = self._caret, read_caret(text) if settings.skip_passed_over else None
        if not (old and new and _goes_on(old, new)):
            self._passed = set()
        elif new.typed != old.typed:
            self._passed.update(key_of(suggestion.word) for suggestion in self._shown)
        self._caret, self._shown = new, []
        return len(self._passed)

    def show(self, found: Iterable[Suggestion], count: int) -> list[Suggestion]:
        fresh = (one for one in found if key_of(one.word) not in self._passed)
        self._shown = list(islice(fresh, count))
        return self._shown


def _goes_on(old: Caret, new: Caret) -> bool:
    return new.typed.startswith(old.typed) and new.settled[-MAX_CHUNK:] == old.settled[-MAX_CHUNK:]
