"""Proofreading: errors found and fixed beside Aspell and Hunspell, and speed."""

import json
import re
import shutil
import subprocess
import textwrap
import threading
import time
from dataclasses import astuple
from functools import partial
from itertools import cycle, islice

import numpy as np
import psutil

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.report import read_texts
from nplm_keyboard.model.format import read_model
from nplm_keyboard.prediction.mistakes import read_habits
from nplm_keyboard.prediction.proofreading.known_words import KnownWords
from nplm_keyboard.system.bundled import MODELS
from nplm_keyboard.training.proofreading.habits import read_lists
from nplm_keyboard.training.proofreading.writers import Writers
from tests.benchmarks.common import arguments, english_texts, show

PEERS = {
    "Aspell": ["aspell", "-a", "-d", "en", "--encoding=utf-8"],
    "Hunspell": ["hunspell", "-a", "-d", "en_GB,en_US", "-i", "utf-8"],
}
WORD = re.compile(r"(?<![\w'’])[^\W\d_]+(?:['’][^\W\d_]+)*(?!\w)")
UNREADABLE = "?"  # what an error is marked with when nobody could tell what was meant


def letters(text):
    return re.findall(r"[\w']+", text.replace("’", "'").casefold())


def score(passages, check):
    """An error is found if a finding overlaps it, and fixed if that one's first offer mends it."""
    words = errors = found = fixed = alarms = 0
    for passage in passages:
        text, marked = passage["text"], passage["errors"]
        # Capitals and punctuation are not marked, so a finding about them counts neither way.
        findings = [
            (start, end, offers[0] if offers else "")
            for start, end, offers in check(text)
            if not offers or letters(offers[0]) != letters(text[start:end])
        ]
        words += len(text.split())
        alarms += sum(
            all(end <= a or b <= start for a, b, _ in marked) for start, end, _ in findings
        )
        for a, b, meant in marked:
            if meant != UNREADABLE:
                mended = [text[:s] + new + text[e:] for s, e, new in findings if a < e and s < b]
                errors += 1
                found += bool(mended)
                fixed += letters(text[:a] + meant + text[b:]) in map(letters, mended)
    shares = {"found": 100 * found / errors, "fixed": 100 * fixed / errors} if errors else {}
    return shares | {"false alarms in 1,000 words": 1000 * alarms / words}


def peer(command, texts):
    """Asks a checker that speaks ispell's protocol about each distinct word."""
    words = sorted({word for text in texts for word in WORD.findall(text)})
    lines = "".join(f"^{word.replace('’', chr(39))}\n" for word in words)
    output = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=True)
    answers = re.findall(r"((?:.+\n)*)\n", output.stdout.partition("\n")[2])
    offers = {
        word: answer.splitlines()[0].partition(": ")[2].split(", ") if answer[0] == "&" else []
        for word, answer in zip(words, answers, strict=True)
        if answer.startswith(("&", "#"))
    }
    return lambda text: [(*m.span(), offers[m[0]]) for m in WORD.finditer(text) if m[0] in offers]


def ours(assistant, text):
    return [(one.start, one.end, one.replacements) for one in assistant.check(text)]


def quality(essays, everyday):
    half = len(essays) // 2
    sets = {
        "essays": essays,
        "their first half": essays[:half],
        "their second half": essays[half:],
        "everyday text": [{"text": text, "errors": []} for text in everyday],
    }
    checkers = {"NPLM Keyboard": partial(ours, Assistant.open(use_profile=False))}
    for name, command in PEERS.items():
        if shutil.which(command[0]):
            checkers[name] = peer(command, [*everyday, *(essay["text"] for essay in essays)])
        else:
            print(f"{name} is not installed.")
    for name, check in checkers.items():
        for title, passages in sets.items():
            show(f"{name}, {title}", score(passages, check))


def other_languages(evaluation):
    """No real errors are marked in these, so a simulated weak speller copies out the prose."""
    for path in sorted(evaluation.glob("*/prose.txt")):
        folder = MODELS / path.parent.name
        model = read_model(folder)
        words = KnownWords(model, model.ngram["1.frequencies"], model.language)
        writers = Writers(words, model.language, read_lists(folder), read_habits(folder))
        check = partial(ours, Assistant.open(use_profile=False))
        for name in ("everyday", "prose"):
            text = "\n".join(read_texts(path.with_stem(name)))
            show(f"{folder.name}, {name}", score([{"text": text, "errors": []}], check))
        copies = (writers.copy(part, 0.08) for part in textwrap.wrap(text, 2000))
        passages = [{"text": text, "errors": [*map(astuple, errors)]} for text, errors in copies]
        show(f"{folder.name}, prose with generated errors", score(passages, check))


def warm_assistant():
    """With its tables made, but having met no word."""
    assistant = Assistant.open(use_profile=False)
    assistant.check("Zzyzx frobnicats.")
    return assistant


def words_a_second(texts):
    assistant = warm_assistant()
    start = time.process_time()
    for text in texts:
        assistant.check(text)
    return sum(len(text.split()) for text in texts) / (time.process_time() - start)


def key_milliseconds(assistant, text):
    times = []
    for end in range(200, 600):
        start = time.perf_counter()
        assistant.suggest(text[:end])
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(0.005)
    return dict(zip(("median", "99th percentile"), np.percentile(times, [50, 99]), strict=True))


def speed(essays, everyday, long_text, most_words):
    whole = "\n".join(everyday)
    rates = {
        "everyday text": words_a_second([whole]),
        "the same by paragraph": words_a_second(whole.splitlines()),
        "essays": words_a_second(["\n".join(essay["text"] for essay in essays)]),
    }
    show("Words a second", rates)
    for count in (most_words // 10, most_words):
        rate = words_a_second([" ".join(islice(cycle(long_text.split(" ")), count))])
        megabytes = psutil.Process().memory_info().rss / 2**20
        show(f"{count:,} words", {"words a second": rate, "MB after": megabytes})

    assistant = warm_assistant()
    show("Milliseconds a key, idle", key_milliseconds(assistant, whole))
    checking = threading.Thread(target=assistant.check, args=(whole,))
    checking.start()
    show("Milliseconds a key, while checking", key_milliseconds(assistant, whole[1000:]))
    checking.join()


def main():
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["quality", "languages", "speed"])
    parser.add_argument("--words", type=int, default=500_000, help="in the longest text")
    options = parser.parse_args()
    essays = json.loads((options.evaluation / "spelling" / "essays.json").read_bytes())
    everyday = [text for texts in english_texts(options.evaluation).values() for text in texts]
    if options.only in (None, "quality"):
        quality(essays, everyday)
    if options.only in (None, "languages"):
        other_languages(options.evaluation)
    if options.only in (None, "speed"):
        paths = sorted(options.evaluation.glob("**/past.txt"))
        long_text = "\n".join(text for path in paths for text in read_texts(path))
        speed(essays, everyday, long_text, options.words)


if __name__ == "__main__":
    main()
