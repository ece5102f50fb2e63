"""A key's time beside Presage's and Onboard's, in one run, and start-up beside `import torch`'s.

We have a profile of at least 600,000 words, and 50 KB before the caret. The peers have neither.
"""

import os
import runpy
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, median

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.report import words_from
from nplm_keyboard.evaluation.typist import Tally, type_texts
from nplm_keyboard.system.reading import read_text
from tests.benchmarks.common import arguments, empty_home, english_texts, show
from tests.benchmarks.storage import large_home

OURS = "NPLM Keyboard"
PROFILE_WORDS, DOCUMENT_CHARACTERS = 600_000, 50_000


class Runner:
    """Types texts after a preface, and keeps the time of each key."""

    def __init__(self, suggest, clock, preface="", ignore_case=False):
        self._suggest, self._clock, self._preface = suggest, clock, preface
        self._ignore_case = ignore_case
        self._total = Tally()
        self._timed("Did you recie", 5)  # what is loaded once is start-up
        self._total.seconds.clear()

    def _timed(self, before, k):
        text = self._preface + before  # the caller's copy is not the predictor's time
        began = self._clock()
        words = self._suggest(text, k)
        self._total.seconds.append(self._clock() - began)
        return words

    def type(self, text):
        tally = type_texts([text], self._timed, 5, ignore_case=self._ignore_case)
        self._total.characters += tally.characters
        self._total.keys_saved += tally.keys_saved

    def latency(self):
        return {"median ms": self._total.milliseconds(50), "p99 ms": self._total.milliseconds(99)}

    def show(self, name):
        figures = {"keys": len(self._total.seconds), "savings": self._total.savings}
        show(name, figures | {"mean ms": 1000 * mean(self._total.seconds)} | self.latency())


def take_turns(runners, options):
    """Document by document, so that a slow spell of the machine falls on all alike."""
    documents = [text for texts in english_texts(options.evaluation).values() for text in texts]
    for document in documents[:: options.every]:
        for runner in runners.values():
            runner.type(document)
    for name, runner in runners.items():
        runner.show(name)


def preface(options, size):
    prose = read_text(options.evaluation / "author" / "past.txt") + "\n"
    return (prose * (size // len(prose) + 1))[-size:]


def race(options):
    peers = {}
    if options.peers:
        defined = runpy.run_path(str(options.peers))
        for name in ("Presage", "Onboard"):
            peer = defined[name](learning=False)
            peers[name] = Runner(peer.suggest, options.clock, ignore_case=True)
    with large_home(options, PROFILE_WORDS), Assistant.open() as assistant:
        ours = Runner(words_from(assistant), options.clock, preface(options, DOCUMENT_CHARACTERS))
        take_turns({OURS: ours} | peers, options)
    if peers:
        shares = {
            name: figure / min(peer.latency()[name] for peer in peers.values())
            for name, figure in ours.latency().items()
        }
        show("as a share of the faster peer's", shares)


def documents(options):
    """With an empty profile. Each has an assistant of its own, which keeps its document."""
    with empty_home():
        runners = {
            f"after {size:,} characters": Runner(
                words_from(Assistant.open()), options.clock, preface(options, size) if size else ""
            )
            for size in (0, DOCUMENT_CHARACTERS, 100 * DOCUMENT_CHARACTERS)
        }
        take_turns(runners, options)


def start_up(options):
    commands = {
        "import torch": ["-c", "import torch"],
        "a next word": ["-m", "nplm_keyboard", "suggest", "Thanks for your "],
        "a completion": ["-m", "nplm_keyboard", "suggest", "Thanks for your he"],
        "a spelling": ["-m", "nplm_keyboard", "suggest", "Did you recie"],
    }
    seconds = {name: [] for name in commands}
    with empty_home():
        for _ in range(7):
            for name, command in commands.items():
                began = options.clock()
                subprocess.run([sys.executable, *command], check=True, capture_output=True)
                seconds[name].append(options.clock() - began)
    medians = {name: median(times) for name, times in seconds.items()}
    show("seconds from start to exit", medians)
    torch = medians.pop("import torch")
    show("as a share of `import torch`", {name: s / torch for name, s in medians.items()})


def processor_time():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


if __name__ == "__main__":
    parts = {part.__name__: part for part in (race, documents, start_up)}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--peers", type=Path, help="a file that defines Presage and Onboard")
    parser.add_argument("--corpus", type=Path, help="English text; by default ../corpus/en")
    parser.add_argument("--keep", type=Path, help="where the profile is kept between runs")
    parser.add_argument("--every", type=int, default=1, help="type one document in this many")
    parser.add_argument(
        "--processor-time",
        action="store_const",
        dest="clock",
        const=processor_time,
        default=time.perf_counter,
        help="for a busy machine",
    )
    chosen = parser.parse_args()
    chosen.corpus = chosen.corpus or chosen.evaluation.parent / "corpus" / "en"
    for name in chosen.only or parts:
        parts[name](chosen)
