"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), pruned to a budget of entries."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nplm_keyboard.model.ngram import LOG_STEP
from nplm_keyboard.model.vocabulary import START_ID
from nplm_keyboard.training.corpus import Stream

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]


@dataclass
class _Counted:
    """Every distinct n-gram of one length. `parents` and `suffixes` index the level below."""

    parents: Integers
    suffixes: Integers
    words: Integers
    counts: Integers
    weighted: Reals  # counts, with the sources weighted


def estimate_ngram(
    stream: Stream, vocabulary_size: int, order: int, max_entries: int
) -> dict[str, NDArray[Any]]:
    """The arrays that `prediction.ngram.Ngram` reads."""
    levels = _count(stream, vocabulary_size, order)
    kept = _choose(levels, max_entries)
    arrays: dict[str, NDArray[Any]] = {}
    counts = levels[-1].counts
    for n in range(order, 1, -1):
        level, below, keep, keep_below = levels[n - 1], levels[n - 2], kept[n - 1], kept[n - 2]
        size = len(below.counts)
        weights = level.weighted / level.counts
        totals = np.bincount(level.parents, counts * weights, size)
        parents = level.parents[keep]
        shares = ((counts - _discounts(counts)) * weights)[keep] / totals[parents]
        arrays[f"{n}.words"] = _compact(level.words[keep])
        arrays[f"{n}.shares"] = _quantise(shares)
        arrays[f"{n}.children"] = _compact(np.bincount(parents, minlength=size)[keep_below])
        arrays[f"{n}.backoffs"] = _quantise(1 - np.bincount(parents, shares, size)[keep_below])
        # A kept n-gram passes one count down, as usual. A pruned one passes all of them, since
        # the shorter n-gram must now do its work (after Siivola et al. 2007).
        passed = np.bincount(level.suffixes, np.where(keep, 1, counts), size).astype(np.int64)
        # Only an n-gram that opens a document has no longer form.
        counts = np.where(passed > 0, passed, below.counts)
    arrays["1.probabilities"] = ((counts + 0.5) / (counts + 0.5).sum()).astype(np.float32)
    uses = levels[0].weighted + 0.5
    arrays["1.frequencies"] = (uses / uses.sum()).astype(np.float32)
    return arrays


def _count(stream: Stream, vocabulary_size: int, order: int) -> list[_Counted]:
    ids = stream.ids
    weights = np.repeat(stream.weights.astype(np.float32), stream.lengths)
    everything = np.arange(vocabulary_size)
    counts = np.bincount(ids, minlength=vocabulary_size)
    levels = [_Counted(everything, everything, everything, counts, stream.counts(vocabulary_size))]
    ranks = ids  # of the n-gram that ends at each place, or -1
    for n in range(2, order + 1):
        inside_document = (ranks[:-1] >= 0) & ((ids[:-1] != START_ID) | (n == 2))
        ends = np.flatnonzero(inside_document) + 1
        codes = ranks[ends - 1].astype(np.int64) * vocabulary_size + ids[ends]
        distinct, inverse, counts = np.unique(codes, return_inverse=True, return_counts=True)
        suffixes = np.empty(len(distinct), np.int64)
        suffixes[inverse] = ranks[ends]
        parents, words = np.divmod(distinct, vocabulary_size)
        weighted = np.bincount(inverse, weights[ends]).astype(np.float64)
        levels.append(_Counted(parents, suffixes, words, counts, weighted))
        ranks = np.full(len(ids), -1, np.int32)
        ranks[ends] = inverse
    return levels


def _choose(levels: list[_Counted], max_entries: int) -> list[NDArray[np.bool_]]:
    """Keep the commonest. A longer n-gram needs more uses, so its parent is always kept."""
    merits = [level.weighted / n for n, level in enumerate(levels[1:], 2)]
    threshold = 0.0
    if sum(map(len, merits)) > max_entries:
        threshold = np.partition(np.concatenate(merits), -max_entries - 1)[-max_entries - 1]
    return [np.ones(len(levels[0].counts), bool), *(merit > threshold for merit in merits)]


def _discounts(counts: Integers) -> Reals:
    """What each count gives up: one amount for 1, one for 2, and one for 3 or more."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    times = np.arange(1, 4)
    discounts = times / 2  # for a corpus too small to estimate them
    if seen.all():
        estimate = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
        discounts = np.clip(estimate, 0.1, times - 0.05)
    return discounts.take(np.minimum(counts, 3) - 1)


def _quantise(probabilities: NDArray[Any]) -> NDArray[np.uint8]:
    steps = -np.log(np.maximum(probabilities, 1e-12)) / LOG_STEP
    return np.asarray(np.clip(np.rint(steps), 0, 255), dtype=np.uint8)


def _compact(values: Integers) -> NDArray[Any]:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
