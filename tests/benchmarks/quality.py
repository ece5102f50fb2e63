"""Keystroke savings, what each source adds, spelling help, phrases and Chinese."""

from itertools import chain

import numpy as np
import rjieba

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.typist import SCORED_WORD
from nplm_keyboard.model.format import read_model
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.settings_file import SettingsFile
from tests.helpers import ENGLISH_MODEL
from nplm_keyboard.system.reading import read_text
from nplm_keyboard.text.casing import tidy
from nplm_keyboard.text.segmenting import is_unspaced
from tests.benchmarks.common import (
    arguments,
    empty_home,
    english_texts,
    savings_by_file,
    show,
    without_blend,
)


def savings(assistant, evaluation):
    for k in (5, 3, 1):
        show(f"{k} suggestions", savings_by_file(assistant, english_texts(evaluation), k))


def sources(_, evaluation):
    model = read_model(ENGLISH_MODEL)
    fitted = model.blend["ngram_share"]
    for title, assistant in [
        ("n-gram alone", without_blend(model, 1)),
        ("network alone", without_blend(model, 0)),
        ("network and n-gram", without_blend(model, fitted)),
        ("those and the document", without_blend(model, fitted, use_document=True)),
    ]:
        show(title, savings_by_file(assistant, english_texts(evaluation)))


def spelling(assistant, evaluation):
    for path in sorted((evaluation / "spelling").glob("*.tsv")):
        rows = [line.split("\t") for line in read_text(path).splitlines()[1:]]
        hits = [
            meant.lower() in [found.word.lower() for found in assistant.suggest(before + written)]
            for before, written, meant in rows
        ]
        parts = {"all": hits, "odd rows": hits[::2], "even rows": hits[1::2]}
        show(f"{path.stem}, % among five", {name: 100 * np.mean(p) for name, p in parts.items()})


def chinese(assistant, evaluation):
    """The share of Han words on offer before they are typed. Each line is its own text."""
    with empty_home(), Assistant.open() as opens_in_chinese:
        SettingsFile(profile_folder()).change(opening_language="zh")
        for title, one in (("default settings", assistant), ("opening in zh", opens_in_chinese)):
            rates = {}
            for name, count in (("messages", 600), ("encyclopedia", 200)):
                lines = read_text(evaluation / "zh" / f"{name}.txt").split("\n")
                hits = [
                    word in [found.word for found in one.suggest("".join(words[:place]))]
                    for words in map(rjieba.cut, [line for line in lines if line.strip()][:count])
                    for place, word in enumerate(words)
                    if is_unspaced(word)
                ]
                rates[name] = 100 * np.mean(hits)
            show(f"Chinese next words, {title}", rates | {"mean": np.mean([*rates.values()])})


def phrases(assistant, evaluation):
    """A phrase is asked for before each word, and again after its first letter."""
    outcomes = {threshold: [] for threshold in (0.2, 0.3, 0.5)}
    asked = 0
    for text in chain.from_iterable(english_texts(evaluation).values()):
        for word in SCORED_WORD.finditer(text):
            for caret in (word.start(), word.start() + 1):
                asked += 1
                for threshold, results in outcomes.items():
                    if phrase := assistant.suggest_phrase(text[:caret], threshold):
                        end = word.start() + len(phrase.word)
                        right = tidy(text[word.start() : end]) == tidy(phrase.word)
                        right = right and not text[end : end + 1].isalpha()
                        results.append((right, phrase.word.split()[0] == word.group()))
    for threshold, results in outcomes.items():
        right, first_right = np.sum(results, 0)
        figures = {"% shown": len(results) / asked, "% right": right / len(results)}
        figures["% right when the first word is"] = right / first_right
        show(f"phrases from {threshold}", {name: 100 * share for name, share in figures.items()})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (savings, sources, spelling, phrases, chinese)}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    with Assistant.open(use_profile=False) as assistant:
        for name in options.only or parts:
            parts[name](assistant, options.evaluation)
