"""What the large model gains and costs. It must be installed; the writer's profile is not read."""

import os
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

import numpy as np
import psutil

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.report import read_texts, words_from
from nplm_keyboard.evaluation.typist import type_texts
from nplm_keyboard.model.large.folder import large_model_folder
from nplm_keyboard.model.large.installing import status
from tests.benchmarks.common import arguments, empty_home, english_texts, savings_by_file, show
from tests.benchmarks.learning import savings_while_learning

#: Model-written for this benchmark, after both models were trained.
UNSEEN = Path(__file__).with_name("unseen.txt")
KEYS_A_SECOND, KEYS = 5, 1000


def with_and_without(title, texts):
    for name, is_used in (("without", False), ("with", True)):
        with Assistant.open(use_profile=False, large_model=is_used) as assistant:
            for k in (5, 1):
                show(f"{title}, {k} shown, {name}", savings_by_file(assistant, texts, k))


def savings(evaluation):
    with_and_without("English score", english_texts(evaluation))


def unseen(_):
    with_and_without("unseen text", {"unseen": read_texts(UNSEEN)})


@contextmanager
def new_profile():
    installed = large_model_folder()
    with empty_home():
        large_model_folder().symlink_to(installed)
        with Assistant.open() as assistant:
            yield assistant


def writers(evaluation):
    gains = {}
    for folder in sorted((evaluation / "writers").glob("*/")):
        later = read_texts(folder / "later.txt")
        with new_profile() as assistant:
            empty = type_texts(later, words_from(assistant), 5).savings
            for message in read_texts(folder / "past.txt"):
                assistant.learn(message)
            gains[folder.name] = savings_while_learning(assistant, later) - empty
    show("learning adds", gains | {"mean": mean(gains.values())})


def _memory():
    me = psutil.Process()
    return sum(one.memory_info().rss for one in (me, *me.children())) / 1e6


def _cpu_seconds():
    me = psutil.Process()
    return sum(sum(one.cpu_times()[:2]) for one in (me, *me.children()))


def _keys(texts):
    """The text before the caret after each key of a writer who takes every word on offer."""
    for text in texts:
        caret = 0
        while caret < len(text):
            offered = yield text[:caret]
            picks = (
                end + text.startswith(" ", end)
                for one in offered
                if text.startswith(one.word, start := caret - one.replaces)
                and (end := start + len(one.word)) > caret
                and not text[end : end + 1].isalpha()
            )
            caret = next(picks, caret + 1)


def speed(evaluation):
    """As in a front end, on one core."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    with Assistant.open(use_profile=False, large_model=False) as assistant:
        assistant.suggest("Hello ")
        before = _memory()
    del assistant
    files = english_texts(evaluation)
    for title, texts in (("short", files["reviews"]), ("long", files["weblog"])):
        with Assistant.open(use_profile=False) as assistant:
            assistant.suggest("Hello ")
            assistant.large_model.hurry()
            keys, offered, seconds, helped = _keys(texts), None, [], []
            began, worked = time.perf_counter(), _cpu_seconds()
            for number in range(KEYS):
                text = keys.send(offered)
                due = began + number / KEYS_A_SECOND
                time.sleep(max(0, due - time.perf_counter()))
                offered = assistant.suggest(text)
                seconds.append(time.perf_counter() - due)
                helped.append(assistant.large_model.helped)
                assistant.suggest_phrase(text)
            time.sleep(2)
            busy = _cpu_seconds()
            time.sleep(5)
            figures = {"% helped": 100 * mean(helped)}
            figures |= {f"p{p} ms": 1000 * np.percentile(seconds, p) for p in (50, 99)}
            figures["% of a core"] = 100 * (busy - worked) * KEYS_A_SECOND / KEYS
            figures["CPU seconds in 5 idle"] = _cpu_seconds() - busy
            show(f"{title} documents", figures | {"MB added": _memory() - before})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (savings, unseen, writers, speed)}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    if not (installed := status()).is_usable:
        parser.exit(1, installed.message + "\n")
    for name in options.only or parts:
        parts[name](options.evaluation)
