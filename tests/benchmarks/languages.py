"""How often the language at the caret is told rightly, and how long that takes. No model runs."""

import random
import re
import time
from statistics import mean

from nplm_keyboard.evaluation.report import read_texts
from nplm_keyboard.text.caret import read_caret
from nplm_keyboard.text.detection import language_at
from nplm_keyboard.text.language import installed_languages
from tests.benchmarks.common import arguments, show

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
LETTERS_TYPED = (0, 1, 2)
PARAGRAPHS_IN_A_TEXT = 10


def percent_right(texts, opening, seconds):
    """`texts` are lists of (language code, paragraph)."""
    candidates, right = tuple(installed_languages().values()), {n: [] for n in LETTERS_TYPED}
    for paragraphs in texts:
        before = ""
        for code, paragraph in paragraphs:
            for word in WORD.finditer(paragraph):
                for letters in LETTERS_TYPED[: len(word[0])]:
                    if caret := read_caret(before + paragraph[: word.start() + letters]):
                        started = time.process_time()
                        found = language_at(caret, candidates, opening)
                        seconds.append(time.process_time() - started)
                        right[letters].append(found is not None and found.code == code)
            before += paragraph + "\n"
    return {f"after {letters} letters": 100 * mean(hits) for letters, hits in right.items()}


def main():
    evaluation, seconds, paragraphs = arguments(__doc__).parse_args().evaluation, [], []
    for code, language in installed_languages().items():
        if language.segmenter:
            continue
        texts = [
            [(code, line) for line in text.splitlines()]
            for path in sorted((evaluation / code).glob("*.txt"))
            for text in read_texts(path)
        ]
        paragraphs += [paragraph for text in texts for paragraph in text]
        for opening in dict.fromkeys(["en", code]):
            show(f"{code}, opening in {opening}", percent_right(texts, opening, seconds))
    random.Random(0).shuffle(paragraphs)
    starts = range(0, len(paragraphs) // 4, PARAGRAPHS_IN_A_TEXT)
    mixed = [paragraphs[start : start + PARAGRAPHS_IN_A_TEXT] for start in starts]
    show("shuffled paragraphs", percent_right(mixed, "en", seconds))
    show("time for a key", {"microseconds": 1e6 * mean(seconds)})


if __name__ == "__main__":
    main()
