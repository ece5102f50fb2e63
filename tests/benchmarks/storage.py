"""What a large profile costs: to open, for each key, and after another process has changed it."""

import random
import subprocess
import sys
import time
from statistics import median

from nplm_keyboard import Assistant
from nplm_keyboard.assistant import open_upkeep
from nplm_keyboard.evaluation.report import read_texts, words_from
from nplm_keyboard.evaluation.typist import type_texts
from nplm_keyboard.system.reading import read_text
from tests.benchmarks.common import arguments, empty_home, show

DOCUMENT_WORDS, FILE_DOCUMENTS = 200, 500
OTHER_PROCESS = "from nplm_keyboard.assistant import open_upkeep; open_upkeep().{}({!r})"
NAMES = ["Velmora", "Tarnowick", "Quenbyth", "Zorblat", "Ondrejka"]


def timed(function, *values):
    began = time.perf_counter()
    function(*values)
    return time.perf_counter() - began


def fill(evaluation, size):
    """The text is the author's, with each line's words shuffled so that no context repeats."""
    lines = [line.split() for line in read_text(evaluation / "author" / "past.txt").splitlines()]
    shuffle, profile = random.Random(1), open_upkeep().profile

    def document():
        words = []
        while len(words) < DOCUMENT_WORDS:
            line = shuffle.choice(lines)
            words += shuffle.sample(line, len(line))
        return " ".join(words[:DOCUMENT_WORDS])

    for number in range(size // (DOCUMENT_WORDS * FILE_DOCUMENTS)):
        documents = [document() for _ in range(FILE_DOCUMENTS)]
        profile.texts.replace_file(f"{number}.mbox", documents)
    profile.update_index()


def key_times(evaluation, assistant):
    later = read_texts(evaluation / "author" / "later.txt")
    tally = type_texts(later[:3], words_from(assistant), 5)
    return {"median ms": tally.milliseconds(50), "p99 ms": tally.milliseconds(99)}


def growth(evaluation):
    for size in (0, 500_000, 5_000_000):
        with empty_home():
            figures = {"learning s": timed(fill, evaluation, size)}
            figures["open s"] = min(timed(lambda: Assistant.open().suggest("The ")) for _ in "123")
            show(f"{size:,} words", figures | key_times(evaluation, Assistant.open()))


def sharing(evaluation):
    """Each timed key is the first of a word, and nothing has called `refresh` before it."""
    with empty_home():
        fill(evaluation, 3_000_000)
        assistant = Assistant.open()
        texts = (f"We asked {number} people about " for number in range(1000))

        def elsewhere(call, value):
            subprocess.run([sys.executable, "-c", OTHER_PROCESS.format(call, value)], check=True)

        def next_key():
            return 1000 * timed(assistant.suggest, next(texts))

        usual = median(next_key() for _ in range(50))
        stored, forgotten, forgetting = [], [], []
        for name in NAMES:
            elsewhere("learn", f"We sailed to {name}. They all love {name}.")
            stored.append(next_key())
            assert name in words_from(assistant)(f"Ask {name[:5]}", 5)
        for name in NAMES:
            forgetting.append(timed(elsewhere, "forget", name))
            forgotten.append(next_key())
            assert name not in words_from(assistant)(f"Ask {name[:5]}", 50)
        figures = {"usual": usual, "after storing": median(stored)}
        show("3,000,000 words, ms", figures | {"after forgetting": median(forgotten)})
        seconds = {
            "a recent word": median(forgetting),
            "an old one": timed(assistant.forget, "open"),
        }
        show("forgetting, s", seconds)


def word_list(evaluation):
    choose = random.Random(1).choice
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    words = {"".join(choose(syllables) for _ in range(4)).title() for _ in range(101_000)}
    with empty_home() as home:
        show("no list", key_times(evaluation, Assistant.open()))
        (home / "words.txt").write_text("\n".join(sorted(words)[:100_000]), encoding="utf-8")
        figures = {"import s": timed(open_upkeep().import_words, home / "words.txt")}
        figures["open s"] = timed(lambda: Assistant.open().suggest("The "))
        show("100,000 added words", figures | key_times(evaluation, Assistant.open()))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (growth, sharing, word_list)}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    for name in options.only or parts:
        parts[name](options.evaluation)
