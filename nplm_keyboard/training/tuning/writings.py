"""The writer's stored text, shared out among the models and split for training and testing."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby

from nplm_keyboard.model.memory import Sentence
from nplm_keyboard.profile.documents import joined
from nplm_keyboard.text.detection import language_of
from nplm_keyboard.text.language import installed_languages
from nplm_keyboard.text.tokeniser import count_words

_READ_SENTENCES, MAX_SENTENCES = 80_000, 40_000  # the latest: of all, and for each model
_BLOCK_SENTENCES, _HELD_OUT_ONE_IN = 8, 12


def by_language(
    sentences: list[Sentence], codes: Collection[str], opening: str = ""
) -> dict[str, list[Sentence]]:
    """A model that is filed under no language gets them all."""
    languages = [one for one in installed_languages().values() if one.code in codes]
    if not languages:
        return dict.fromkeys(codes, sentences[-MAX_SENTENCES:])
    found: defaultdict[str, list[Sentence]] = defaultdict(list)
    for _, document in groupby(sentences[-_READ_SENTENCES:], lambda one: one.document):
        code = opening
        for line in _lines(document):
            # A line too short to tell, such as a name, is in the language of the one before.
            if language := language_of(text_of(line), installed_languages().values(), code):
                code = language.code
            found[code] += line
    return {code: found[code][-MAX_SENTENCES:] for code in codes}


def _lines(sentences: Iterator[Sentence]) -> list[list[Sentence]]:
    lines: list[list[Sentence]] = []
    for sentence in sentences:
        if sentence.opens_line or not lines:
            lines.append([])
        lines[-1].append(sentence)
    return lines


def text_of(sentences: list[Sentence]) -> str:
    return joined((one.opens_line, one.text) for one in sentences)


def words_in(sentences: list[Sentence]) -> int:
    return sum(count_words(one.text) for one in sentences)


def is_held_out(sentence: Sentence) -> bool:
    """By blocks of ids, so that no run ever trains on what an earlier one held out."""
    return sentence.id // _BLOCK_SENTENCES % _HELD_OUT_ONE_IN == 3


def stretches(sentences: list[Sentence], *, held_out: bool) -> list[str]:
    """The text of each unbroken part of a document that is, or is not, held out."""
    parts = groupby(sentences, lambda one: (one.document, is_held_out(one)))
    return [text_of(list(part)) for (_, is_out), part in parts if is_out == held_out]
