"""The words that the writer has added, as replacements for their misspellings."""

from collections.abc import Iterator, Mapping, Sequence

_SHORTEST = 4  # any three letters are one edit from some word


def added_near(key: str, added: Mapping[str, str], letters: Sequence[str]) -> list[str]:
    """The keys that are one edit away. Each is looked up, so a long list costs no more."""
    if not added or len(key) < _SHORTEST:
        return []
    return sorted({word for word in _edits(key, letters) if word in added})


def _edits(key: str, letters: Sequence[str]) -> Iterator[str]:
    for cut in range(len(key) + 1):
        front, back = key[:cut], key[cut:]
        yield front + back[1:]
        yield front + back[1:2] + back[:1] + back[2:]
        for letter in letters:
            yield from (front + letter + back, front + letter + back[1:])
