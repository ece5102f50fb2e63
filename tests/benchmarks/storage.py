"""What a large profile costs: to make, to open, for each key, and after another process's change.

Each comparison takes turns between its two sides, so that a busy machine slows both alike.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np

from nplm_keyboard import Assistant
from nplm_keyboard.assistant import open_upkeep
from nplm_keyboard.evaluation.report import read_texts, words_from
from nplm_keyboard.evaluation.typist import type_texts
from nplm_keyboard.system.reading import MEGABYTE, read_corpus_file
from tests.benchmarks.common import arguments, empty_home, show
from tests.helpers import COMMAND, stored_bytes

PROFILE_WORDS, DOCUMENT_WORDS, FILE_DOCUMENTS = 5_000_000, 200, 700
LARGE_FILE_BYTES = 48 * MEGABYTE
KEYS_A_TURN = 100
OTHER_PROCESS = "from nplm_keyboard.assistant import open_upkeep; open_upkeep().{}({!r})"
NAMES = ["Velmora", "Tarnowick", "Quenbyth", "Zorblat", "Ondrejka"]


def timed(function, *values, **options):
    began = time.perf_counter()
    function(*values, **options)
    return time.perf_counter() - began


def processor_time(function, *values):
    began = time.thread_time()
    function(*values)
    return time.thread_time() - began


def documents_in(path):
    lines, words = [], 0
    for line in read_corpus_file(path).splitlines():
        lines.append(line)
        if (words := words + len(line.split())) >= DOCUMENT_WORDS:
            yield "\n".join(lines)
            lines, words = [], 0


def fill(corpus, words):
    """From many of the corpus's files, whose words are more varied than one writer's."""
    upkeep = open_upkeep()
    for path in sorted(corpus.glob("*.txt*")):
        documents = list(islice(documents_in(path), FILE_DOCUMENTS))
        upkeep.profile.texts.replace_file(path.name, documents)
        if sum(source.words for source in upkeep.sources()) >= words:
            break
    upkeep.profile.update_index()


@contextmanager
def large_home(options, words=PROFILE_WORDS):
    """A copy, so that the one that is kept stays as it was."""
    with empty_home() as home:
        if options.keep and options.keep.exists():
            shutil.copytree(options.keep, home, dirs_exist_ok=True)
        else:
            show("making the profile", {"s": timed(fill, options.corpus, words)})
            if options.keep:
                shutil.copytree(home, options.keep)
        print(f"{sum(source.words for source in open_upkeep().sources()):,} words are stored")
        yield home


def compare_with_empty(evaluation, home):
    """The same keys, in processor time, and the same command, with this profile and with none."""
    full = Assistant.open()
    with empty_home() as other:
        # A third one finds the keys, so that neither side has met the text before.
        empty, scout, keys = Assistant.open(), Assistant.open(), []

        def note(text, k):
            keys.append(text)
            return words_from(scout)(text, k)

        later = read_texts(evaluation / "author" / "later.txt")
        type_texts([text[:2000] for text in later[:3]], note, 5)
        seconds, starts = {empty: [], full: []}, {other: [], home: []}
        for first in range(0, len(keys), KEYS_A_TURN):
            for assistant, times in seconds.items():
                turn = keys[first : first + KEYS_A_TURN]
                times += (processor_time(assistant.suggest, key) for key in turn)
        for folder in [*starts] * 5:
            environment = os.environ | {"NPLM_KEYBOARD_HOME": str(folder)}
            command = [*COMMAND, "suggest", "Thank you for th"]
            options = {"env": environment, "check": True, "capture_output": True}
            starts[folder].append(timed(subprocess.run, command, **options))
    rows = {
        "median key, ms": [1000 * median(times) for times in seconds.values()],
        "p99 key, ms": [1000 * np.percentile(times, 99) for times in seconds.values()],
        "`suggest` from start to exit, s": [*map(min, starts.values())],
    }
    for title, (without, with_it) in rows.items():
        show(title, {"empty": without, "this profile": with_it, "ratio": with_it / without})


def growth(options):
    with large_home(options) as home:
        compare_with_empty(options.evaluation, home)


def sharing(options):
    """Each timed key is the first of a word, and nothing has called `refresh` before it."""
    with large_home(options) as home:
        assistant = Assistant.open()
        texts = (f"We asked {number} people about " for number in range(1000))

        def elsewhere(call, value):
            subprocess.run([sys.executable, "-c", OTHER_PROCESS.format(call, value)], check=True)

        def next_key():
            return 1000 * timed(assistant.suggest, next(texts))

        def forget(name, typed):
            seconds, key = timed(elsewhere, "forget", name), next_key()
            assert name not in words_from(assistant)(typed, 50)
            assert name.lower().encode() not in stored_bytes(home)
            return seconds, key

        usual, stored = median(next_key() for _ in range(50)), []
        for name in NAMES:
            elsewhere("learn", f"We sailed to {name}. They all love {name}.")
            stored.append(next_key())
            assert name in words_from(assistant)(f"Ask {name[:5]}", 5)
        seconds, keys = zip(*(forget(name, f"Ask {name[:5]}") for name in NAMES[:3]), strict=True)
        old = forget("Albuquerque", "We flew to Albuq")
        figures = {"usual": usual, "after storing": median(stored)}
        figures |= {"after forgetting a recent word": median(keys), "an old one": old[1]}
        show("next key, ms", figures)
        show("forgetting, s", {"a recent word": median(seconds), "an old one": old[0]})


def word_list(options):
    choose = random.Random(1).choice
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    words = {"".join(choose(syllables) for _ in range(4)).title() for _ in range(101_000)}
    with empty_home() as home:
        (home / "words.txt").write_text("\n".join(sorted(words)[:100_000]), encoding="utf-8")
        command = [*COMMAND, "words", "import", home / "words.txt"]
        show("100,000 added words", {"import s": timed(subprocess.run, command, check=True)})
        compare_with_empty(options.evaluation, home)


def large_file(options):
    """On Linux. The peak is of any process started so far, so this part comes first."""
    with empty_home() as home:
        with (home / "large.txt").open("wb") as file:
            for path in sorted(options.corpus.glob("*.txt*")):
                for line in read_corpus_file(path).encode().splitlines(keepends=True):
                    if file.tell() < LARGE_FILE_BYTES:
                        file.write(line)
                if file.tell() >= LARGE_FILE_BYTES:
                    break
        seconds = timed(subprocess.run, [*COMMAND, "learn", home / "large.txt"], check=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        figures = {"s": seconds, "processor s": used.ru_utime + used.ru_stime}
        show("learning 48 MB", figures | {"peak MB": used.ru_maxrss * 1024 / MEGABYTE})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (large_file, growth, sharing, word_list)}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--corpus", type=Path, help="English text; by default ../corpus/en")
    parser.add_argument("--keep", type=Path, help="where the large profile is kept between runs")
    chosen = parser.parse_args()
    chosen.corpus = chosen.corpus or chosen.evaluation.parent / "corpus" / "en"
    for name in chosen.only or parts:
        parts[name](chosen)
