"""What the large model gains and costs. It must be installed; the writer's profile is not read.

The part `speed` needs a display or Xvfb, and Linux to keep to one core.
"""

import json
import os
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import mean
from types import SimpleNamespace

import psutil

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.report import read_texts, words_from
from nplm_keyboard.evaluation.typist import scored_words, type_texts
from nplm_keyboard.model.large.folder import large_model_folder
from nplm_keyboard.model.large.installing import status
from tests.benchmarks.common import arguments, empty_home, english_texts, show
from tests.benchmarks.learning import savings_while_learning
from tests.benchmarks.proofreading import score
from tests.benchmarks.quality import keys_with_phrases

#: Model-written for this benchmark, after both models were trained.
UNSEEN = Path(__file__).with_name("unseen.txt")
INSTALLED = large_model_folder()
KEYS_A_SECOND, KEYS = 5, 350


def savings_with_five_and_one(assistant, texts):
    """In one pass, since the large model takes long to read a text again."""
    suggest = words_from(assistant)
    lists = cache(lambda before: {k: suggest(before, k) for k in (5, 1)})
    return {k: type_texts(texts, lambda before, k: lists(before)[k], k).savings for k in (1, 5)}


def without_and_with():
    for name, is_used in (("without", False), ("with", True)):
        with Assistant.open(use_profile=False, large_model=is_used) as assistant:
            yield name, assistant


def compare(title, files):
    for name, assistant in without_and_with():
        rows = {file: savings_with_five_and_one(assistant, texts) for file, texts in files.items()}
        for k in (5, 1):
            figures = {file: row[k] for file, row in rows.items()}
            show(f"{title}, {k} shown, {name}", figures | {"mean": mean(figures.values())})


def savings(options):
    compare("English score", english_texts(options.evaluation))


def unseen(_):
    compare("unseen text", {"unseen": read_texts(UNSEEN)})


@contextmanager
def new_profile():
    with empty_home():
        large_model_folder().symlink_to(INSTALLED)
        with Assistant.open() as assistant:
            yield assistant


def with_phrases_of(source, assistant):
    """As on screen, a phrase counts only if it carries on the first word of the list."""

    def suggest_phrase(text):
        first, phrase = assistant.suggest(text)[:1], source.suggest_phrase(text)
        return phrase if phrase and first and phrase.word.startswith(first[0].word) else None

    return SimpleNamespace(suggest=assistant.suggest, suggest_phrase=suggest_phrase)


def phrases(options):
    """Every second message of the writers'. The lists have the model's help in both rows."""
    outcomes, saved, characters = defaultdict(list), Counter(), 0
    for folder in sorted((options.evaluation / "writers").glob("*/")):
        with new_profile() as assistant, Assistant.open(large_model=False) as plain:
            for message in read_texts(folder / "past.txt"):
                assistant.learn(message)
            for number, text in enumerate(read_texts(folder / "later.txt")[: options.messages]):
                if number % 2 == 0:
                    characters += len(text)
                    keys = len(text) - type_texts([text], words_from(assistant), 5).keys_saved
                    for name, source in (("without", plain), ("with", assistant)):
                        typist = with_phrases_of(source, assistant)
                        saved[name] += keys - keys_with_phrases(typist, text, outcomes[name])
                assistant.learn(text)
    for name, shown in outcomes.items():
        figures = {"shown": len(shown), "% right": 100 * mean(shown or [0])}
        show(f"phrases, {name}", figures | {"add": 100 * saved[name] / characters})


def writers(options):
    gains = {}
    for folder in sorted((options.evaluation / "writers").glob("*/")):
        later = read_texts(folder / "later.txt")[: options.messages]
        with new_profile() as assistant:
            empty = type_texts(later, words_from(assistant), 5)
            for message in read_texts(folder / "past.txt"):
                assistant.learn(message)
            gains[folder.name] = savings_while_learning(assistant, later) - empty.savings
        show(f"writer {folder.name}", {"words": empty.words, "empty profile": empty.savings})
    show("learning adds", gains | {"mean": mean(gains.values())})


def proofreading(options):
    """The first 700 characters of every third passage, as the whole would take many minutes."""
    essays = json.loads((options.evaluation / "spelling" / "essays.json").read_bytes())
    sample = []
    for essay in essays[1::3]:
        end = (essay["text"] + " ").rfind(" ", 0, 700)
        errors = [error for error in essay["errors"] if error[1] <= end]
        sample.append({"text": essay["text"][:end], "errors": errors})
    words = sum(len(one["text"].split()) for one in sample)
    with Assistant.open(use_profile=False) as assistant:
        for name, thorough in (("without", False), ("with", True)):

            def check(text, thorough=thorough):
                found = assistant.check(text, thorough=thorough)
                return [(one.start, one.end, one.replacements) for one in found]

            show(f"proofreading {words:,} words, {name}", score(sample, check))


def _processes():
    return psutil.Process(), *psutil.Process().children()


def _megabytes():
    return sum(one.memory_info().rss for one in _processes()) / 1e6


def _cpu_seconds():
    return sum(sum(one.cpu_times()[:2]) for one in _processes()[1:])


def _keys(keyboard, text):
    """The letters, and places in the list, of a writer who takes every word on offer."""
    done = 0
    for start, word in scored_words(text):
        yield from text[done:start].replace("\n", "\r")
        done = start + len(word)
        for letter in word:
            if word in (shown := [one.word for one in keyboard.view.suggestions]):
                yield shown.index(word)
                done += text.startswith(" ", done)
                break
            yield letter


def _type(tab, texts, count):
    """Milliseconds from each key until its list has come."""
    from tests.benchmarks.editor import pause, press, summary

    times, due = [], time.perf_counter()
    for text in texts:
        for key in _keys(tab.keyboard, text):
            pause(due - time.perf_counter())
            began, due = time.perf_counter(), time.perf_counter() + 1 / KEYS_A_SECOND
            press(tab, key) if isinstance(key, str) else tab.keyboard.pick(key)
            while tab.keyboard.view.pending:
                pause(0.0005)
            times.append(1000 * (time.perf_counter() - began))
            if len(times) == count:
                return summary(times)
        tab.load("")
    raise ValueError(f"The texts take fewer than {count} keys.")


def speed(options):
    """In the editor, on one core, with a profile: new documents, then the end of a long one."""
    from tests.benchmarks.editor import close_unsaved, open_at, open_window, pause

    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    files = english_texts(options.evaluation)
    long = "\n".join(files["weblog"])
    cut = long.index(" ", 5000) + 1
    with empty_home() as home:
        _, window = open_window()
        assistant, helped = window.jobs.assistant, []
        suggest = assistant.suggest
        for message in read_texts(options.evaluation / "writers" / "a" / "past.txt")[-100:]:
            assistant.learn(message)

        def watched(text, k):
            found = suggest(text, k)
            helped.append((assistant.large_model.helped, assistant.large_model.helped_in_full))
            return found

        assistant.suggest = watched
        show("without", _type(window.workspace.current, files["email"], 30))
        before = _megabytes()
        large_model_folder().symlink_to(INSTALLED)
        for name, start, texts in (
            ("new", "", files["answers"]),
            ("long", long[:cut], [long[cut:]]),
        ):
            tab = open_at(window, home / f"{name}.txt", start, len(start))
            while not (watched(start, 5) and assistant.large_model.helped):
                pause(0.2)
            helped.clear()
            worked = _cpu_seconds()
            figures = _type(tab, texts, KEYS)
            figures["% helped"], figures["% in full"] = (
                100 * mean(one) for one in zip(*helped, strict=True)
            )
            pause(1)
            busy = _cpu_seconds()
            pause(3)
            figures["% of a core"] = 100 * (busy - worked) * KEYS_A_SECOND / KEYS
            figures["CPU seconds in 3 idle"] = _cpu_seconds() - busy
            show(f"{name} documents", figures | {"MB added": _megabytes() - before})
        close_unsaved(window)


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (savings, unseen, phrases, writers, proofreading, speed)
    }
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--messages", type=int, help="how many of each writer's to type")
    options = parser.parse_args()
    if not (installed := status()).is_usable:
        parser.exit(1, installed.message + "\n")
    for name in options.only or parts:
        parts[name](options)
