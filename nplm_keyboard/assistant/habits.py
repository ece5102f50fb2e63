"""How much the writer has written in each language, which decides where the text is in doubt."""

from collections import Counter, deque

from nplm_keyboard.model.memory import Memory, Segment
from nplm_keyboard.text.caret import MAX_WORD, Caret
from nplm_keyboard.text.detection import language_of
from nplm_keyboard.text.language import Language

_TELLING_WORDS, _TELLING_USES = 60, 3
_RECENT_WORDS = 600
_COUNTED_EVERY = 20  # words, as detection's caches serve only while the habits stand still


def _habits_in(segment: Segment, languages: tuple[Language, ...], opening: str) -> Counter[str]:
    """About how many of its words are in each language, going by the commonest."""
    habits: Counter[str] = Counter()
    for key, uses in segment.commonest(_TELLING_WORDS):
        if uses >= _TELLING_USES and (language := language_of(key, languages, opening)):
            habits[language.code] += 2 * uses  # the commonest are about half of all
    return habits


class Habits:
    """The stored text's, and those of the words typed lately, of which it keeps only the language.

    Without the latter, one who has learning off would start each message in the wrong language.
    """

    def __init__(self) -> None:
        self.stored: Counter[str] = Counter()
        self.words: Counter[str] = Counter()  # by code
        self._opening = ""
        self._recent: deque[str] = deque(maxlen=_RECENT_WORDS)
        self._counted = self._last_place = 0

    def read(self, memory: Memory, languages: tuple[Language, ...], opening: str) -> None:
        parts = (segment.once(_habits_in, languages, opening) for segment in memory.segments)
        self.stored, self._opening = sum(parts, Counter()), opening
        self._add_up()

    def note(self, caret: Caret, code: str) -> None:
        """Each place between two words counts once."""
        if caret.typed or not caret.settled.endswith(" "):
            return
        if (place := hash(caret.settled[-MAX_WORD:])) != self._last_place:
            self._last_place, self._counted = place, self._counted + 1
            self._recent.append(code)
            if self._counted % _COUNTED_EVERY == 0:
                self._add_up()

    def _add_up(self) -> None:
        recent = Counter(self._recent)
        # So the lists of one who keeps to the opening language never depend on earlier calls.
        has_strayed = recent.total() - recent[self._opening] >= _COUNTED_EVERY
        self.words = self.stored + recent if has_strayed else self.stored
