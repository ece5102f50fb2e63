"""Scoring an assistant on a file."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.evaluation.typist import (
    SCORED_WORD,
    Suggest,
    scored_words,
    type_texts,
)
from nplm_keyboard.model.format import model_bytes
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.reading import MEGABYTE, read_text, split_documents
from nplm_keyboard.text.casing import as_seen

_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f]")


@dataclass(frozen=True)
class Report:
    """Shares are percentages. Perplexities leave out the words that the vocabulary lacks."""

    file: str
    model: str
    model_megabytes: float
    words: int
    keystroke_savings: float
    next_word_recall: float  # within the k suggestions
    top_1: float
    top_3: float
    top_5: float
    perplexity: float | None
    network_perplexity: float | None
    unknown_words: float
    median_ms: float
    p99_ms: float


def words_from(assistant: Assistant) -> Suggest:
    return lambda text, k: [suggestion.word for suggestion in assistant.suggest(text, k)]


def read_texts(path: Path) -> list[str]:
    """As they would be typed: with plain spaces, composed accents and nothing invisible."""
    text = as_seen(read_text(path))
    texts = split_documents(_ODD_SPACE.sub(" ", text))
    if not any(map(SCORED_WORD.search, texts)):
        raise DocumentError(f"Cannot score {path}: it holds no words.")
    return texts


def evaluate(
    assistant: Assistant,
    model: str,
    name: str,
    texts: list[str],
    k: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    chances: list[tuple[float, float] | None] = []
    words = sum(1 for text in texts for _ in scored_words(text))

    def weigh(before: str, word: str) -> None:
        # Straight after the word was typed, its context is still at hand.
        chances.append(assistant.word_probability(before, word))
        progress(len(chances), words)

    tally = type_texts(texts, words_from(assistant), k, typed=weigh)
    # A list of under five cannot tell whether a word was among five.
    ranked = tally if k >= 5 else type_texts(texts, words_from(assistant), 5)
    known = [pair for pair in chances if pair]
    return Report(
        name,
        model,
        sum(map(model_bytes, assistant.models_in_use)) / MEGABYTE,
        tally.words,
        tally.savings,
        tally.recall(k),
        ranked.recall(1),
        ranked.recall(3),
        ranked.recall(5),
        _perplexity([blend for blend, _ in known]),
        _perplexity([network for _, network in known]),
        100 * (1 - len(known) / len(chances)),
        tally.milliseconds(50),
        tally.milliseconds(99),
    )


def evaluate_file(assistant: Assistant, path: str | PathLike[str], k: int = 5) -> Report:
    """One row of `nplm-keyboard evaluate`, for scripts."""
    model = ", ".join(folder.name for folder in assistant.models_in_use)
    return evaluate(assistant, model, str(path), read_texts(Path(path)), k)


def _perplexity(chances: list[float]) -> float | None:
    if not chances:
        return None
    return math.exp(-sum(math.log(max(chance, 1e-30)) for chance in chances) / len(chances))
