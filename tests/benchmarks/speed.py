"""Savings and latency beside Presage and Onboard in one run, and start-up time."""

import runpy
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, median

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.report import words_from
from nplm_keyboard.evaluation.typist import Tally, type_texts
from tests.benchmarks.common import arguments, empty_home, english_texts, show


def latency(tallies):
    joined = Tally(seconds=[second for tally in tallies for second in tally.seconds])
    return {"median ms": joined.milliseconds(50), "p99 ms": joined.milliseconds(99)}


def race(ours, peers_file, texts):
    peers = runpy.run_path(str(peers_file))
    runners = {"NPLM Keyboard": ours}
    runners |= {name: peers[name](learning=False).suggest for name in ("Presage", "Onboard")}
    tallies = {name: [] for name in runners}
    # File by file in turn, so that a slow spell of the machine falls on all alike.
    for parts in texts.values():
        for name, suggest in runners.items():
            tallies[name].append(type_texts(parts, suggest, 5, ignore_case=suggest is not ours))
    for name, results in tallies.items():
        show(name, {"savings": mean(tally.savings for tally in results)} | latency(results))


def after_long_text(ours, texts):
    """Every fourth document is typed after the others, repeated up to each size."""
    documents = [text for parts in texts.values() for text in parts]
    earlier = "\n".join(text for number, text in enumerate(documents) if number % 4) + "\n"
    for size in (0, 50_000, 5_000_000):
        preface = (earlier * (size // len(earlier) + 1))[-size:] if size else ""
        seconds = []

        def suggest(before, k, preface=preface, seconds=seconds):
            text = preface + before  # the caller's copy is not the predictor's time
            began = time.perf_counter()
            words = ours(text, k)
            seconds.append(time.perf_counter() - began)
            return words

        type_texts(documents[::4], suggest, 5)
        show(f"after {size:,} characters", latency([Tally(seconds=seconds)]))


def start_up():
    commands = {
        "import torch": ["-c", "import torch"],
        "suggest": ["-m", "nplm_keyboard", "suggest", "Thanks for your "],
        "suggest a spelling": ["-m", "nplm_keyboard", "suggest", "Did you recie"],
    }
    seconds = {name: [] for name in commands}
    for _ in range(7):
        for name, command in commands.items():
            began = time.perf_counter()
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            seconds[name].append(time.perf_counter() - began)
    show("seconds from start to exit", {name: median(s) for name, s in seconds.items()})


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--peers", type=Path, help="a file that defines Presage and Onboard")
    options = parser.parse_args()
    texts = english_texts(options.evaluation)
    with empty_home(), Assistant.open() as assistant:
        if options.peers:
            race(words_from(assistant), options.peers, texts)
        after_long_text(words_from(assistant), texts)
        start_up()
