"""Every feature through every interface, on a small input and on one ten times larger.

It fails if a row's processor time grows faster than its input in each of three tries.
"""

import os
import sys

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # that it has no size hints

from nplm_keyboard.system.reading import read_text
from tests.benchmarks.common import arguments, empty_home
from tests.benchmarks.table import command, editor, python, servers  # noqa: F401 (they add rows)
from tests.benchmarks.table.trial import ROWS, Trial

SCALE, TRIES = 10, 3
NOISE = 1.1  # a row that is exactly linear measures up to this much more
FEATURES = ("suggest", "phrase", "check", "learn", "forget", "import", "fine-tune", "evaluate")


def tried(row, prose, words):
    with empty_home() as home:
        trial = Trial.of(prose, words, home)
        row.run(trial)
        return trial


def place(row):
    return next(number for number, name in enumerate(FEATURES) if row.feature.startswith(name))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", action="append", help="a feature or an interface")
    parser.add_argument("--skip", action="append", default=[], help="likewise")
    options = parser.parse_args()
    prose = read_text(options.evaluation / "writers" / "a" / "past.txt")
    print("| Feature | Through | Words | Seconds | Ten times the words | Input grew | Time grew |")
    print("|---|---|---|---|---|---|---|")
    too_steep = []
    for row in sorted(ROWS, key=place):
        names = {FEATURES[place(row)], row.interface}
        if names.isdisjoint(options.only or names) or names.intersection(options.skip):
            continue
        for _ in range(TRIES):  # a slow spell of the machine seldom falls on the same row each time
            small, large = (tried(row, prose, words) for words in (row.words, SCALE * row.words))
            more_input, more_time = large.size / small.size, large.seconds / small.seconds
            if more_time <= more_input * NOISE:
                break
        cells = row.feature, row.interface, f"{row.words:,}"
        cells += f"{small.seconds:.2f}", f"{large.seconds:.2f}"
        print("|", " | ".join(cells), f"| {more_input:.1f} | {more_time:.1f} |", flush=True)
        if more_time > more_input * NOISE:
            too_steep.append(f"{row.feature} through {row.interface}")
    if too_steep:
        sys.exit(f"These grow faster than their input: {'; '.join(too_steep)}.")
