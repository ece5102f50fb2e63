"""From tokens to whole words: which ways of going on to try, and what each word's chance is."""

from collections.abc import Iterator
from typing import NamedTuple

from nplm_keyboard.model.large.connection import LargeModel, NoAnswerError
from nplm_keyboard.model.large.messages import Surprises, Tokens
from nplm_keyboard.model.large.pieces import UNSEEN
from nplm_keyboard.system.arrays import Floats, top
from nplm_keyboard.text.casing import key_of, tidy

# For each pass: how many paths it may try, and the share of the total that each must put in doubt.
_PASSES = ((5, 0.04), (2, 0.25))
_LONGEST_TYPED = 5  # tokens
_FIRST_BRANCHES, _LATER_BRANCHES = 16, 4
# Rough chances for what no pass has read. They only guide the search and scale a feature.
_A_LETTER, _A_TOKEN, _DOUBT_LATER = 0.1, 0.05, 0.5


class Estimate(NamedTuple):
    chance: float
    bound: float  # that of as many of its tokens as were read
    unread: int  # how many of its tokens were not, counting its end as one


class Ending(NamedTuple):
    word: str
    chance: float
    is_whole: bool  # the model was asked, and expects no more letters


class _Node(NamedTuple):
    chance: float
    following: Floats
    ends: float  # the chance that the word stops here


def _with_parents(paths: list[Tokens]) -> tuple[Tokens, ...]:
    return tuple(sorted({path[: n + 1] for path in paths for n in range(len(path))}))


class WordSearch:
    """Of the words that start as typed. Lack of time leaves more of it to estimates."""

    def __init__(
        self, model: LargeModel, context: Tokens, first: Surprises, lead: str, typed: str
    ) -> None:
        self._pieces = pieces = model.pieces
        self._lead, self._start = lead, lead + key_of(typed)
        self._capital = typed[:1].isupper()
        self._nodes: dict[Tokens, _Node] = {}
        self._leaves: dict[Tokens, float] = {}
        self._covered = 0.0
        self.is_complete = True
        self._open((), 1.0, first)
        spelt = pieces.encode(lead + tidy(typed))[:-1]
        forced = [spelt] if 1 < len(spelt) <= _LONGEST_TYPED else []
        try:
            for count, share in _PASSES:
                least = share * self.mass
                doubts = {path: self._doubt(path) for path in self._leaves}
                ranked = sorted(doubts, key=doubts.__getitem__, reverse=True)[:count]
                chosen = forced + [path for path in ranked if doubts[path] > least]
                while chosen and not model.has_time_for(len(_with_parents(chosen))):
                    chosen.pop()
                    self.is_complete = False
                if chosen:
                    self._read(model, context, _with_parents(chosen))
                forced = []
        except NoAnswerError:
            self.is_complete = False

    def _read(self, model: LargeModel, context: Tokens, paths: tuple[Tokens, ...]) -> None:
        for path, row in zip(paths, model.following(context, paths), strict=True):
            if path not in self._nodes:
                parent = self._nodes[path[:-1]]
                self._open(path, parent.chance * parent.following.item(path[-1]), row)

    def _text(self, path: Tokens) -> str:
        return "".join(map(self._pieces.texts.__getitem__, path))

    def _open(self, path: Tokens, chance: float, row: Surprises) -> None:
        pieces, left = self._pieces, self._start[len(self._text(path)) :]
        following = pieces.chances(row, in_word=bool(path))
        goes_on = float(following[pieces.starting_with("")].sum())
        self._nodes[path] = _Node(chance, following, max(1 - goes_on, 1e-3))
        self._leaves.pop(path, None)
        covering, within = pieces.starting_with(left), pieces.within(left)
        if self._capital and not path:
            covering = covering[pieces.is_capital[covering]]
            within = [token for token in within if pieces.is_capital[token]]
        chances = following[covering]
        if left or not path:
            self._covered += chance * float(chances.sum())
        best = covering[top(chances, _LATER_BRANCHES if path else _FIRST_BRANCHES)]
        for token in [*sorted(best.tolist()), *within]:
            self._leaves[*path, token] = chance * following.item(token)

    def _letters_left(self, path: Tokens) -> int:
        return max(0, len(self._start) - len(self._text(path)))

    def _doubt(self, path: Tokens) -> float:
        """About how much probability reading it would settle."""
        doubt = self._pieces.starts.doubt[path[0]] if len(path) == 1 else _DOUBT_LATER
        return self._leaves[path] * doubt * _A_LETTER ** self._letters_left(path)

    @property
    def mass(self) -> float:
        """The chance of any word that starts as typed."""
        unread = sum(self._doubt(path) for path in self._leaves if self._letters_left(path))
        return self._covered + unread + 1e-15

    def endings(self) -> Iterator[Ending]:
        """What may be words, whether or not they start as typed."""
        for path, node in self._nodes.items():
            yield Ending(self._text(path).lstrip(), node.chance * node.ends, node.ends > 0.5)
        for path, chance in self._leaves.items():
            commonest = self._pieces.starts.commonest[path[0]] if len(path) == 1 else ""
            for word in (commonest, self._text(path).lstrip()):
                yield Ending(word, chance, False)

    def estimate(self, word: str, frequency: float) -> Estimate:
        """`frequency` stands in for the model after a first token that no pass has read."""
        tokens, node = self._pieces.of_word(self._lead + word), self._nodes[()]
        for length, token in enumerate(tokens, 1):
            bound = node.chance * node.following.item(token)
            if not (child := self._nodes.get(tokens[:length])):
                left = len(tokens) - length
                share = (frequency + UNSEEN * _A_TOKEN**left) / self._pieces.starts.frequency[token]
                share = min(1.0, share) if length == 1 else _A_TOKEN**left
                return Estimate(bound * share, bound, left + 1)
            node = child
        return Estimate(node.chance * node.ends, node.chance, 0)

    def chance_of_mark(self, mark: str) -> float:
        return self._nodes[()].following.item(self._pieces.of_word(mark)[0])
