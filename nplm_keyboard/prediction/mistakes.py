"""How a language is misspelt, and what a slip of the hand costs: the fitted tables."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.system.errors import ModelError, reason
from nplm_keyboard.system.translation import tr

ERRORS_FILE = "errors.json"
SLIPS_PATH = RESOURCES / "proofreading" / "slips.json"
LONGEST_FRAGMENT = 3
#: These stand before and after a word.
OPENS, CLOSES = "^", "$"

#: What is meant, then what is written for it, then the cost.
Costs = dict[str, dict[str, float]]
Stored = TypeVar("Stored")


class Slips(Struct, frozen=True):
    """The costs that hold for any letters, in every language."""

    substitution: float
    next_key: float
    accent: float
    omission: float
    addition: float
    doubling: float
    undoubling: float
    swap: float


class Bars(Struct, frozen=True, forbid_unknown_fields=True):
    """How likely to be wrong a word must be, to be marked in a weak speller's text."""

    known: float = 0.5
    name: float = 0.5
    unknown: float = 0.5


class Habits(Struct, frozen=True):
    """How one language is misspelt: `errors.json` in its model's folder."""

    fragments: Costs = {}
    confusions: Costs = {}  # whole words
    endings: Costs = {}
    variants: list[tuple[str, str]] = []
    shorthand: list[str] = []
    repeatable: list[str] = []
    bars: Bars = Bars()

    def confused_with(self) -> Costs:
        """The confusions by what is written, then what is meant."""
        return _inverted(self.confusions)

    def usual_fragments(self, dearest: float) -> Costs:
        """Likewise, the fragments that cost no more than this."""
        return _inverted(self.fragments, dearest)


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(tr("Cannot read {0}: {1}.", path, reason(error))) from error


def read_habits(folder: Path) -> Habits:
    path = folder / ERRORS_FILE
    return _read(path, Habits) if path.exists() else Habits()


def read_slips() -> Slips:
    return _read(SLIPS_PATH, Slips)


def mark_ends(word: str) -> str:
    return OPENS + word + CLOSES


def flatten(costs: Costs) -> Iterator[tuple[str, str, float]]:
    return ((meant, written, cost) for meant in costs for written, cost in costs[meant].items())


def _inverted(costs: Costs, dearest: float = inf) -> Costs:
    inverted: Costs = defaultdict(dict)
    for meant, written, cost in flatten(costs):
        if cost <= dearest:
            inverted[written][meant] = cost
    return dict(inverted)
