"""Finding forgotten words in lines of text, in entries and in names, and blanking them."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations, product
from typing import NamedTuple

from nplm_keyboard.profile.documents import Stored
from nplm_keyboard.profile.forgotten import Forgotten
from nplm_keyboard.profile.forms import PART, joints_of
from nplm_keyboard.text.caret import MAX_WORD
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.scrubbing import FORGOTTEN, Blanker, stand_in_for
from nplm_keyboard.text.segmenting import is_unspaced

_SHORTEST_WRAPPED = 40  # characters; a shorter line is an item of a list, or a heading


class _Part(NamedTuple):
    start: int
    stop: int
    key: str
    sizes: list[int]


def lines_of(sentences: Iterable[Stored]) -> Iterator[list[str]]:
    """A long line that no mark closes was wrapped, perhaps inside a name, and so goes on."""
    line: list[str] = []
    length, is_open = 0, False
    for opens_line, text in sentences:
        if opens_line:
            if line and not (is_open and length >= _SHORTEST_WRAPPED):
                yield line
                line = []
            length = 0
        line.append(text)
        length, is_open = length + len(text), text[-1:].isalnum() or text.endswith("-")
    if line:
        yield line


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    kept, end = [], 0
    for start, stop in sorted(spans):
        if start >= end:
            kept.append(text[end:start])
        end = max(end, stop)
    return FORGOTTEN.join([*kept, text[end:]])


class Blanking:
    """It remembers the words that it has read, so keep it for one task only."""

    def __init__(self, forgotten: Forgotten) -> None:
        self._forgotten, self._words = forgotten, Blanker(forgotten)

    def line(self, sentences: Sequence[str]) -> list[str]:
        """What is left of each sentence of one line.

        `Ft. Smith` is cut into two sentences. The second then joins the first, and is left empty.
        """
        if not self._forgotten:
            return list(sentences)
        text = "\n".join(sentences)
        spans = list(self._compounds_in(text))
        starts = list(accumulate((len(one) + 1 for one in sentences[:-1]), initial=0))
        joining = {
            place
            for start, stop in spans
            for place in range(bisect_right(starts, start), bisect_left(starts, stop))
        }
        left = iter(self._words.without_forgotten(_blanked(text, spans)).split("\n"))
        return ["" if place in joining else next(left) for place in range(len(sentences))]

    def name(self, name: str) -> str:
        """In a file's name or an address, words are also run together, or joined by any mark."""
        return self._blank(name, anywhere=True)

    def entry(self, text: str) -> tuple[str, str]:
        """What is left of it, and of its addresses and codes."""
        codes = " ".join(filter(stand_in_for, text.split()))
        return self._blank(text, anywhere=False), self.name(codes)

    def finds(self, entry: str) -> bool:
        """Inside an ordinary word, a forgotten one counts only where a capital sets it off."""
        return bool(self._forgotten) and self.entry(entry) != Blanking(Forgotten()).entry(entry)

    def _blank(self, text: str, *, anywhere: bool) -> str:
        if not self._forgotten:
            return text
        text = _blanked(text, self._compounds_in(text, across_any_mark=anywhere))
        text = PART.sub(lambda part: self._blank_part(part[0], anywhere), text)
        return self._words.without_forgotten(text)

    def _blank_part(self, part: str, anywhere: bool) -> str:
        if is_unspaced(part):  # `Blanker` finds the word itself in it
            return part
        forgotten, joints = self._forgotten, joints_of(part)
        longest_first = sorted(combinations(range(len(part) + 1), 2), key=lambda s: s[0] - s[1])
        for start, stop in longest_first if len(part) <= 2 * MAX_WORD else ():
            key = key_of(part[start:stop])
            is_set_off = {start, stop} <= joints
            if forgotten.holds(key) if is_set_off else anywhere and forgotten.is_coined(key):
                sides = part[:start], part[stop:]
                return FORGOTTEN.join(self._blank_part(side, anywhere) for side in sides)
        return part

    def _compounds_in(
        self, text: str, *, across_any_mark: bool = False
    ) -> Iterator[tuple[int, int]]:
        forgotten = self._forgotten
        counts = forgotten.part_counts
        latest: deque[_Part] = deque(maxlen=max(counts, default=0))
        for match in PART.finditer(text) if counts else ():
            latest.append(last := _Part(*match.span(), key_of(match[0]), self._sizes(match[0])))
            for count in (count for count in counts if count <= len(latest)):
                first, *middle, _ = [*latest][-count:]
                for head, tail in product(first.sizes, last.sizes):
                    start, stop = first.stop - head, last.start + tail
                    ends = key_of(text[start : first.stop]), key_of(text[last.start : stop])
                    key = " ".join([ends[0], *(part.key for part in middle), ends[1]])
                    if forgotten.holds_compound(key) and (
                        across_any_mark or forgotten.may_be_written(key, text[start:stop])
                    ):
                        yield start, stop

    def _sizes(self, part: str) -> list[int]:
        """How much of it may open or close a compound. In Chinese the sentence runs on."""
        shorter = (n for n in self._forgotten.lengths if n < len(part) and is_unspaced(part))
        return [len(part), *shorter]
