"""Cutting text into the sentences that the profile stores."""

import re
from collections.abc import Iterator

#: The full stop after one of these ends no sentence, and a name comes next.
TITLES = ("Mr", "Mrs", "Ms", "Mx", "Dr", "Prof", "St", "Rev")
_NOT_AFTER = "".join(rf"(?<!\b{word}\.)" for word in (*TITLES, "[A-Z]", "vs", r"e\.g", r"i\.e"))
_CHINESE_END = r"(?:(?<=[。！？])|(?<=[。！？][”」』）])) ?+(?=[^。！？”」』）])"
_SENTENCE_END = re.compile(rf"(?<=[.!?]){_NOT_AFTER} (?![a-z])|{_CHINESE_END}")


def sentences(text: str) -> Iterator[str]:
    """The first of each line opens with a line end, and the rest with a space."""
    for line in text.splitlines():
        if plain := " ".join(line.split()):
            for number, sentence in enumerate(_SENTENCE_END.split(plain)):
                yield (" " if number else "\n") + sentence
