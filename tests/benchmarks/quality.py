"""Keystroke savings in each language, spelling help and phrases."""

from itertools import chain, zip_longest

import numpy as np
import rjieba

from nplm_keyboard import Assistant
from nplm_keyboard.assistant.engines import model_folders
from nplm_keyboard.evaluation.report import read_texts, words_from
from nplm_keyboard.evaluation.typist import SCORED_WORD, type_texts
from nplm_keyboard.system.reading import read_text
from nplm_keyboard.text.casing import tidy
from nplm_keyboard.text.segmenting import is_unspaced
from tests.benchmarks.common import (
    arguments,
    empty_home,
    english_texts,
    savings_by_file,
    show,
)


def savings(assistant, evaluation):
    for k in (5, 3, 1):
        show(f"{k} suggestions", savings_by_file(assistant, english_texts(evaluation), k))


def languages(assistant, evaluation):
    """With default settings, and with the language given."""
    for language in sorted(model_folders(), key=lambda one: one.code):
        if (folder := evaluation / language.code) / "everyday.txt" in folder.glob("*"):
            texts = {name: read_texts(folder / f"{name}.txt") for name in ("everyday", "prose")}
            show(f"{language.code}, default settings", savings_by_file(assistant, texts))
            with Assistant.open(use_profile=False, languages=[language.code]) as given:
                show(f"{language.code}, given", savings_by_file(given, texts))


def switching(assistant, evaluation):
    """One document whose language changes at each paragraph."""
    paragraphs = [
        [(folder.name, line) for line in read_text(path).splitlines() if len(line) > 150][:8]
        for folder in sorted(evaluation.iterdir())
        for path in folder.glob("prose.txt")
    ]
    given = {
        part[0][0]: Assistant.open(use_profile=False, languages=[part[0][0]])
        for part in paragraphs
        if part
    }
    before, tallies = "", {"told": [], "given": []}
    for code, line in filter(None, chain.from_iterable(zip_longest(*paragraphs))):
        for name, one in (("told", assistant), ("given", given[code])):
            suggest = words_from(one)
            tallies[name].append(type_texts([line], lambda t, k: suggest(before + t, k), 5))  # noqa: B023
        before += line + "\n"
    show(
        "switching at each paragraph", {name: savings_of(parts) for name, parts in tallies.items()}
    )


def savings_of(tallies):
    return 100 * sum(one.keys_saved for one in tallies) / sum(one.characters for one in tallies)


def spelling(assistant, evaluation):
    for path in sorted((evaluation / "spelling").glob("*.tsv")):
        rows = [line.split("\t") for line in read_text(path).splitlines()[1:]]
        hits = [
            meant.lower() in [found.word.lower() for found in assistant.suggest(before + written)]
            for before, written, meant in rows
        ]
        parts = {"all": hits, "odd rows": hits[::2], "even rows": hits[1::2]}
        show(f"{path.stem}, % among five", {name: 100 * np.mean(p) for name, p in parts.items()})


def chinese_rate(assistant, lines, typed):
    """The share of Han words whose rest is on offer after so many characters."""
    hits = [
        word[typed:] in words_from(assistant)("".join(words[:place]) + word[:typed], 5)
        for words in map(rjieba.cut, lines)
        for place, word in enumerate(words)
        if is_unspaced(word[typed:])
    ]
    return 100 * np.mean(hits)


def chinese(assistant, evaluation):
    """Each line is its own text."""
    texts = {}
    for name, count in (("messages", 600), ("encyclopedia", 200)):
        lines = read_text(evaluation / "zh" / f"{name}.txt").split("\n")
        texts[name] = [line for line in lines if line.strip()][:count]
    with empty_home(), Assistant.open() as opens_in_chinese:
        opens_in_chinese.change_settings(opening_language="zh")
        for title, one, typed in (
            ("next words, default settings", assistant, 0),
            ("next words, opening in zh", opens_in_chinese, 0),
            ("words after their first character", opens_in_chinese, 1),
        ):
            rates = {name: chinese_rate(one, lines, typed) for name, lines in texts.items()}
            show(f"Chinese {title}", rates | {"mean": np.mean([*rates.values()])})


def keys_with_phrases(assistant, text, outcomes):
    """The keys that the ideal typist presses if they also take each phrase that is wholly right."""
    keys, done = len(text), 0
    for word in SCORED_WORD.finditer(text):
        for caret in range(max(done, word.start()), word.end()):
            offered = [tidy(found.word) for found in assistant.suggest(text[:caret])]
            end = word.end() if tidy(word[0]) in offered else 0
            if phrase := assistant.suggest_phrase(text[:caret]):
                stop = word.start() + len(phrase.word)
                is_right = tidy(text[word.start() : stop]) == tidy(phrase.word)
                outcomes.append(is_right and not text[stop : stop + 1].isalpha())
                end = stop if outcomes[-1] else end
            if end:
                keys -= end - caret + text.startswith(" ", end) - 1
                done = end
                break
    return keys


def phrases(_, evaluation):
    """Each writer's later mail, after learning the earlier, and learning each as it is sent."""
    for folder in sorted((evaluation / "writers").iterdir()):
        with empty_home(), Assistant.open() as assistant:
            for text in read_texts(folder / "past.txt"):
                assistant.learn(text)
            tallies, outcomes, keys = [], [], 0
            for text in read_texts(folder / "later.txt"):
                tallies.append(type_texts([text], words_from(assistant), 5))
                keys += keys_with_phrases(assistant, text, outcomes)
                assistant.learn(text)
        figures = {"savings": savings_of(tallies)}
        figures["with phrases"] = 100 - 100 * keys / sum(one.characters for one in tallies)
        figures |= {"phrases shown": len(outcomes), "% right": 100 * np.mean(outcomes)}
        show(f"writer {folder.name}", figures)


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (savings, spelling, phrases, chinese, languages, switching)
    }
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    with Assistant.open(use_profile=False) as assistant:
        for name in options.only or parts:
            parts[name](assistant, options.evaluation)
