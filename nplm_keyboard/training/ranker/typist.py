"""How the replayed writers type: how far into a word they look, and which mistakes they make."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence

from nplm_keyboard.text.casing import bare, key_of

# The share of words that are misspelled, and of those that are drawn so in order to learn from.
_MISSPELLED, _DRAWN_MISSPELLED = 0.06, 0.2
_MISSED_SPACES, _DRAWN_MISSED_SPACES = 0.002, 0.01
_SKIPS_SHIFT, _SKIPS_SHIFT_FOR_NAME, _SKIPS_MARKS = 0.1, 0.04, 0.15
# The chance that the list after each number of letters is used. Few later ones are ever read.
_LOOKS = (1.0, 1.0, 0.6, 0.35, 0.2, 0.12)
# Spellings of one sound. A writer who spells by ear takes any for another.
_SOUND_GROUPS = """a e i o u y, ai ay a ei ey, ee ea ie ei e y i, igh ie y i, oa ow o oe,
    oo u ou ew ue, er ur ir ar or a re our, or aw au ou oar, ow ou, oi oy, f ph gh ff v,
    c k ck ch q, c s ss sc z, j g dge ge, sh ti ci si ch tch, tion shun sion shon, w wh, r wr,
    n kn gn, m mb n, x ks cks cs, qu kw cw, le el al l ul, ed d t, ous us es, ture cher, th f,
    b d p, ant ent, able ible"""
_SOUNDS = [group.split() for group in _SOUND_GROUPS.split(",")]


class Typist:
    def __init__(
        self,
        key_rows: Sequence[str],
        misspellings: Mapping[str, Sequence[str]],
        draw: random.Random,
    ) -> None:
        """`misspellings` are real ones, by the key of the word meant."""
        self._misspellings, self._draw = misspellings, draw
        rows = ["1234567890", *key_rows]
        self._neighbours = {
            key: "".join(near[max(0, x - 1) : x + 2] for near in rows[max(0, y - 1) : y + 2])
            for y, row in enumerate(rows)
            for x, key in enumerate(row)
        }

    def misses_space(self) -> float:
        """The weight of such an example here, or 0 for none."""
        is_drawn = self._draw.random() < _DRAWN_MISSED_SPACES
        return is_drawn * _MISSED_SPACES / _DRAWN_MISSED_SPACES

    def starts(self, word: str, capital_is_due: bool) -> Iterator[tuple[str, float]]:
        """What has been typed of it when the list is read, each with a weight."""
        chance = self._draw.random
        if chance() < (_SKIPS_SHIFT if capital_is_due else _SKIPS_SHIFT_FOR_NAME):
            word = word.lower()
        if chance() < _SKIPS_MARKS:
            word = bare(word)
        yield from self._looks(word, 1, 1.0)
        if len(word) > 2 and chance() < _DRAWN_MISSPELLED:
            wrong = self._misspell(key_of(word))
            wrong = wrong.capitalize() if word[0].isupper() else wrong
            shared = next(
                (n for n in range(len(wrong)) if not word.startswith(wrong[: n + 1])), len(wrong)
            )
            yield from self._looks(wrong, max(2, shared + 1), _MISSPELLED / _DRAWN_MISSPELLED)

    def _looks(self, word: str, first: int, weight: float) -> Iterator[tuple[str, float]]:
        for length in range(first, len(word) + 1):
            look = _LOOKS[min(length, len(_LOOKS) - 1)]
            if length == len(word) and weight < 1:
                yield word, weight * look  # spelling help is mostly asked of a whole word
            elif self._draw.random() < look:
                yield word[:length], weight

    def _misspell(self, key: str) -> str:
        draw = self._draw
        if key in self._misspellings and draw.random() < 0.25:
            return draw.choice(self._misspellings[key])
        change = self._by_ear if draw.random() < 0.6 else self._slip
        key = change(key)
        while draw.random() < min(0.5, len(key) / 18):
            key = change(key)
        return key

    def _by_ear(self, key: str) -> str:
        options = [
            (found.span(), group)
            for group in _SOUNDS
            for spelling in group
            for found in re.finditer(spelling, key)
            for _ in spelling  # a longer spelling is harder to get right
        ]
        doubled = [(found.span(), [found[1]]) for found in re.finditer(r"(.)\1", key)]
        options += 4 * doubled + 3 * [((len(key) - key.endswith("e"), len(key)), ["", "e"])]
        (start, end), group = self._draw.choice(options)
        if self._draw.random() < 0.25 and start and len(key) > 3:
            return key[:start] + key[start + 1 :]  # a letter that is not heard
        others = [other for other in group if other != key[start:end]]
        return key[:start] + self._draw.choice(others) + key[end:]

    def _slip(self, key: str) -> str:
        draw = self._draw
        at = max(draw.randrange(len(key)), draw.randrange(2))
        start, letter, rest = key[:at], key[at : at + 1], key[at + 1 :]
        near = draw.choice(self._neighbours.get(letter) or key)
        swapped = rest[:1] + letter + rest[1:]
        ends = [near + rest, rest, letter + near + rest, 2 * letter + rest, swapped]
        return start + draw.choices(ends, [3, 4, 1, 1.5, 3])[0] or key
