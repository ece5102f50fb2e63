"""Fitting the error model to lists of misspellings."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log
from pathlib import Path
from random import Random

import msgspec
from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from nplm_keyboard.prediction.mistakes import (
    LONGEST_FRAGMENT,
    Bars,
    Costs,
    Habits,
    Slips,
    mark_ends,
)
from nplm_keyboard.text.casing import bare, key_of
from nplm_keyboard.text.key_rows import next_keys

LISTS_FILE = "misspellings.toml"
_DISCOUNT, _UNSEEN = 0.6, 4  # a fragment that was seldom seen proves little
_CONFUSION_TRIALS = 50
_ENDING_SHARE = 0.25  # of a word's errors, for the commonest wrong ending

#: What is meant, and what is written.
Pair = tuple[str, str]


class Lists(Struct, frozen=True, forbid_unknown_fields=True):
    """`misspellings.toml` in a model's folder."""

    misspellings: dict[str, str] = {}
    confusions: dict[str, dict[str, float]] = {}
    endings: list[Pair] = []
    variants: list[Pair] = []
    shorthand: str = ""
    repeatable: str = ""
    bars: Bars = Bars()


def read_lists(folder: Path) -> Lists:
    path = folder / LISTS_FILE
    stored = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return msgspec.convert(stored, Lists)


def pairs_of(table: dict[str, str]) -> list[Pair]:
    return [(key_of(meant), key_of(word)) for meant in table for word in table[meant].split()]


def mistype(word: str, around: dict[str, str], random: Random) -> str:
    """One slip of the hand."""
    place = random.randrange(len(word))
    front, letter, back = word[:place], word[place], word[place + 1 :]
    other = random.choice(around.get(letter) or word)
    slips = (back, back, other + back, letter + other + back, letter * 2 + back)
    return front + random.choice((*slips, back[:1] + letter + back[1:]))


def _columns(meant: str, written: str) -> list[Pair]:
    """The two words aligned, a letter or nothing on each side."""
    meant, written = mark_ends(meant), mark_ends(written)
    columns: list[Pair] = []
    for step in Levenshtein.opcodes(meant, written):
        one, other = meant[step.src_start : step.src_end], written[step.dest_start : step.dest_end]
        columns += [(one[i : i + 1], other[i : i + 1]) for i in range(max(len(one), len(other)))]
    return columns


def _rules(meant: str, written: str) -> Iterator[Pair]:
    columns = _columns(meant, written)
    for start in range(len(columns)):
        one = other = ""
        for letter, given in columns[start:]:
            one, other = one + letter, other + given
            if max(len(one), len(other)) > LONGEST_FRAGMENT:
                break
            if one != other and (one or len(other) == 1):
                yield one, other


def _costs(
    counts: Mapping[Pair, float], chances: Mapping[str, float], discount: float = 0
) -> Costs:
    costs: Costs = defaultdict(dict)
    for (meant, written), count in sorted(counts.items()):
        costs[meant][written] = round(max(log(chances[meant] / (count - discount)), 0.5), 1)
    return dict(costs)


def fit_habits(lists: Lists) -> Habits:
    confusions = {
        (key_of(meant), key_of(written)): times
        for meant, row in lists.confusions.items()
        for written, times in row.items()
    }
    pairs = [*pairs_of(lists.misspellings), *confusions]
    rules = Counter(rule for pair in pairs for rule in _rules(*pair))
    fragments = Counter(
        word[start : start + length]
        for word in (mark_ends(meant) for meant, _ in pairs)
        for length in range(LONGEST_FRAGMENT + 1)
        for start in range(len(word) - length + 1)
    )
    fragments.update(dict.fromkeys(fragments, _UNSEEN))
    endings = Counter(lists.endings)
    most = round(max(endings.values(), default=0) / _ENDING_SHARE)
    return Habits(
        _costs(rules, fragments, _DISCOUNT),
        _costs(confusions, {meant: _CONFUSION_TRIALS for meant, _ in confusions}),
        _costs(endings, {meant: most for meant, _ in endings}),
        lists.variants,
        lists.shorthand.split(),
        lists.repeatable.split(),
        lists.bars,
    )


def fit_slips(languages: Iterable[tuple[Lists, Sequence[str]]]) -> Slips:
    """From each language's list and key rows: its single edits, and a slip for each word."""
    seen: Counter[str] = Counter()
    chances: Counter[str] = Counter()
    random = Random(0)
    for lists, key_rows in languages:
        around, pairs = next_keys(key_rows), pairs_of(lists.misspellings)
        pairs += [(word, mistype(word, around, random)) for word in map(key_of, lists.misspellings)]
        letters = len({letter for meant, _ in pairs for letter in meant})
        for meant, written in pairs:
            seen.update(_slips_in(meant, written, around))
            chances.update(dict.fromkeys(("omission", "doubling", "swap"), len(meant)))
            chances.update(dict.fromkeys(("substitution", "addition"), len(meant) * letters))
            chances["next_key"] += sum(len(around.get(letter, "")) for letter in meant)
            chances["accent"] += sum(bare(letter) != letter for letter in meant)
            chances["undoubling"] += sum(map(str.__eq__, meant, meant[1:]))
    return Slips(**{kind: round(log(chances[kind] / seen[kind]), 1) for kind in chances})


def _slips_in(meant: str, written: str, around: dict[str, str]) -> Iterator[str]:
    if meant != written and sorted(meant) == sorted(written):
        yield "swap"
        return
    for one, other in _columns(meant, written):
        if one == other:
            continue
        if bare(one) == bare(other):
            yield "accent"
        elif not other:
            yield "undoubling" if one * 2 in meant else "omission"
        elif not one:
            yield "doubling" if other * 2 in written else "addition"
        else:
            yield "next_key" if other in around.get(one, "") else "substitution"
