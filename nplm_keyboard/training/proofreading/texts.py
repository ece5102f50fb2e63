"""Passages that a network has not seen, as long as a sentence or as a page."""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from random import Random

_PASSAGE_WORDS = (8, 20, 60, 150, 300, 300)


def passages(files: Iterable[list[str]], words: int) -> Iterator[str]:
    """From each file's documents in turn, so that no large file rules, up to `words` in all."""
    random = Random(0)
    for passage in chain.from_iterable(zip_longest(*(_cut(one, random) for one in files))):
        if passage:
            yield passage
            if (words := words - len(passage.split())) <= 0:
                return


def _cut(documents: list[str], random: Random) -> list[str]:
    cut, wanted = [""], random.choice(_PASSAGE_WORDS)
    for line in chain.from_iterable(document.splitlines() for document in documents):
        cut[-1] += line + "\n"
        if (wanted := wanted - len(line.split())) <= 0:
            cut.append("")
            wanted = random.choice(_PASSAGE_WORDS)
    random.shuffle(cut)
    return cut
