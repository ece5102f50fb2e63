"""Cutting a long text into blocks, and a block into its languages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nplm_keyboard.prediction.proofreading.passage import stand_in
from nplm_keyboard.text.detection import language_of, opening_language
from nplm_keyboard.text.language import Language
from nplm_keyboard.text.sentences import line_spans, sentence_spans

_BLOCK_CHARACTERS = 12_000
_SAMPLED_SENTENCES = 7
_QUOTATION = re.compile(r"""[“„«"][^“”„«»"]{1,400}[”“»"]|(?<!\w)['‘][^'‘’]{1,400}['’](?!\w)""")


def blocks(text: str) -> Iterator[range]:
    """Each ends after a line if it can, or else after a sentence or a word."""
    start = 0
    while start < len(text):
        stop = start + _BLOCK_CHARACTERS
        if stop < len(text):
            cuts = (
                text.rfind(end, (start + stop) // 2, stop) + len(end) for end in ("\n", ". ", " ")
            )
            stop = next((cut for cut in cuts if cut > start + 2), stop)
        yield range(start, min(stop, len(text)))
        start = stop


def by_language(text: str, languages: Sequence[Language], opening: str) -> dict[Language, str]:
    """For each language in it, the text with stand-ins for all that is in any other.

    A quotation in another language than its sentence's is not the writer's, and is in none.
    """
    sentences = [
        (line.start + span.start, text[line.start + span.start : line.start + span.stop])
        for line in line_spans(text)
        for span in sentence_spans(text[line.start : line.stop])
    ]
    sample = sentences[:: len(sentences) // _SAMPLED_SENTENCES + 1]
    votes: Counter[str] = Counter()
    for _, sentence in sample:
        if language := language_of(_unquoted(sentence), languages, opening):
            votes[language.code] += len(sentence)
    main = max(votes, key=votes.__getitem__, default=opening)

    spans: dict[Language, list[int]] = defaultdict(list)
    for start, sentence in sentences:
        outside = _unquoted(sentence)
        if any(map(str.isalpha, outside)):
            language = language_of(outside, languages, main)
        else:
            language = opening_language(languages, main)
        if language:
            spans[language].append(start)
            for quoted in _QUOTATION.finditer(sentence):
                if language_of(quoted[0], languages, language.code) != language:
                    spans[language] += (start + quoted.start(), start + quoted.end())
            spans[language].append(start + len(sentence))
    return {language: _only(text, edges) for language, edges in spans.items()}


def _unquoted(sentence: str) -> str:
    return _QUOTATION.sub(" ", sentence)


def _only(text: str, edges: list[int]) -> str:
    """`edges` are the start and the end of each stretch to keep."""
    parts = [text[start:stop] for start, stop in pairwise([0, *edges, len(text)])]
    for place in range(0, len(parts), 2):
        if hidden := parts[place].strip():
            parts[place] = parts[place].replace(hidden, stand_in(hidden), 1)
    return "".join(parts)
