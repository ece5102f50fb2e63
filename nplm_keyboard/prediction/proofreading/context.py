"""How well some words fit at a place in a text, by the words on both sides."""

import random
from dataclasses import dataclass

import numpy as np

from nplm_keyboard.model.mixture import Mixture
from nplm_keyboard.model.passes import PADDING
from nplm_keyboard.system.arrays import Floats, Ids
from nplm_keyboard.text.casing import Shape

#: Tokens after a change that are scored again.
AHEAD = 3
_BEHIND = 48  # the network reads more, but gains little from it here
_WIDTH = 2 + AHEAD
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Trials:
    """Each puts one or two tokens in place of `ids[start:stop]`."""

    starts: Ids
    stops: Ids
    ids: Ids  # (trials, 2), of which the second may be PADDING
    shapes: Ids  # of the first


class ContextScorer:
    """Scores are log probabilities: a column for a trial's own tokens, and one for each after."""

    def __init__(self, mixture: Mixture) -> None:
        self.ngram, self._network = mixture.ngram, mixture.network
        self._behind = max(_BEHIND, self._network.design.near)
        draw = random.Random(0)  # NumPy's generators take 2 MB to load
        self._mixers = np.array([draw.getrandbits(62) for _ in range(self._behind + _WIDTH)])

    def by_ngram(self, ids: Ids, trials: Trials) -> Floats:
        behind = self.ngram.order - 1
        rows = _spliced(ids, trials, trials.ids, behind, PADDING)
        firsts, copies = self._distinct(rows)
        parts = np.array_split(firsts, len(firsts) // _ROWS_AT_ONCE + 1)
        chances = np.concatenate([self.ngram.probabilities_along(rows[part]) for part in parts])
        logs = np.log(chances[:, behind:] + 1e-12)[copies]
        return _by_column(np.where(rows[:, behind:] == PADDING, 0, logs), trials)

    def by_network(self, ids: Ids, shapes: Ids, trials: Trials) -> Floats:
        behind = self._behind
        rows = _spliced(ids, trials, trials.ids, behind, PADDING)
        own_shapes = np.stack([trials.shapes, np.full_like(trials.shapes, Shape.LOWER)], 1)
        shape_rows = _spliced(shapes, trials, own_shapes, behind, Shape.LOWER)
        trial, column = np.nonzero(rows[:, behind:] != PADDING)
        windows = trial[:, None], column[:, None] + np.arange(behind)
        firsts, copies = self._distinct((rows * len(Shape) + shape_rows)[windows])
        distinct = windows[0][firsts], windows[1][firsts]
        logs = np.zeros((len(rows), _WIDTH), np.float32)
        logs[trial, column] = self._network.log_probabilities(
            rows[distinct], shape_rows[distinct], copies, rows[trial, behind + column]
        )
        return _by_column(logs, trials)

    def firsts_by_network(self, ids: Ids, shapes: Ids, trials: Trials) -> Floats:
        """Of each trial's first token alone, which takes one pass for all those at a place."""
        places, rows = np.unique(trials.starts, return_inverse=True)
        windows = places[:, None] + np.arange(self._behind)
        contexts = np.pad(ids, (self._behind, 0), constant_values=PADDING)[windows]
        context_shapes = np.pad(shapes, (self._behind, 0), constant_values=Shape.LOWER)[windows]
        return self._network.log_probabilities(contexts, context_shapes, rows, trials.ids[:, 0])

    def _distinct(self, rows: Ids) -> tuple[Ids, Ids]:
        """A row of each kind, and each row's kind. Hashing is far quicker than sorting rows."""
        hashes = rows @ self._mixers[: rows.shape[1]]
        _, firsts, copies = np.unique(hashes, return_index=True, return_inverse=True)
        return firsts, copies


def _spliced(text: Ids, trials: Trials, own: Ids, behind: int, filler: int) -> Ids:
    """(trials, behind + _WIDTH): what comes before, the trial's own, and AHEAD more."""
    padded = np.concatenate([np.full(behind, filler), text, np.full(AHEAD, filler)])
    before = padded[trials.starts[:, None] + np.arange(behind)]
    after = padded[trials.stops[:, None] + behind + np.arange(AHEAD)]
    shorter = np.column_stack([own[:, 0], after, np.full(len(own), filler)])
    return np.hstack([before, np.where(_has_two(trials), np.hstack([own, after]), shorter)])


def _has_two(trials: Trials) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    return trials.ids[:, 1:] > PADDING


def _by_column(logs: Floats, trials: Trials) -> Floats:
    joined = np.column_stack([logs[:, 0] + logs[:, 1], logs[:, 2:]])
    return np.where(_has_two(trials), joined, logs[:, :-1])
