"""Finding, in a marked-up file, the words that were read from it as prose."""

import html
from bisect import bisect_left, bisect_right
from collections import defaultdict
from html.entities import html5

import regex

from nplm_keyboard.text.casing import INVISIBLE, key_of

_LETTERS = r"(?:[\p{L}\p{M}]|&[A-Za-z](?:acute|grave|circ|uml|tilde|cedil);)+"
_UNSEEN = "|".join(
    [
        *(f"{one}|&#0*{ord(one)};|(?i:&#x0*{ord(one):x};)" for one in INVISIBLE),
        *(f"&{name}" for name, text in html5.items() if text in INVISIBLE and name.endswith(";")),
    ]
)
_WORD = regex.compile(rf"{_LETTERS}(?:(?:{_UNSEEN})+{_LETTERS})*")
_WORD_OR_MARKUP = regex.compile(
    rf"(?P<word>{_WORD.pattern})|<[^<>]{{1,2000}}>|&#?\w{{1,8}};|\]\(\S+"
)
_AROUND = (-3, -2, -1, 1, 2, 3)
_MOST_TRIED = 500


class SourceMap:
    """Ask for places in order: a word is known by its neighbours, and by what was found last."""

    def __init__(self, prose: str, source: str) -> None:
        words = list(_WORD.finditer(prose))
        self._starts, self._keys = [w.start() for w in words], [key_of(w[0]) for w in words]
        words = [word for word in _WORD_OR_MARKUP.finditer(source) if word["word"]]
        self._source_spans = [word.span() for word in words]
        self._source_keys = [key_of(html.unescape(word[0])) for word in words]
        self._uses: dict[str, list[int]] = defaultdict(list)
        for number, key in enumerate(self._source_keys):
            self._uses[key].append(number)
        self._next = 0

    def span(self, start: int, end: int) -> tuple[int, int]:
        """A word that markup cuts in two is placed, with no length, by the last one found."""
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        uses = self._uses[self._keys[first]]
        found, most = None, -1
        place = bisect_left(uses, self._next)
        for number in uses[place : place + _MOST_TRIED]:
            shared = sum(
                self._keys[first + step : first + step + 1]
                == self._source_keys[number + step : number + step + 1]
                for step in _AROUND
            )
            if shared > most:
                found, most = number, shared
            if shared == len(_AROUND):
                break
        if found is None:
            near = self._source_spans[self._next - 1][1] if self._next else 0
            return near, near
        self._next = min(found + last - first + 1, len(self._source_spans))
        return self._source_spans[found][0], self._source_spans[self._next - 1][1]
