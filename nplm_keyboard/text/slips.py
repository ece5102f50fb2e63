"""How close a word must lie to another to pass for a misspelling of it."""

from rapidfuzz.distance import OSA

_LONG_WORD = 8


def slip_reach(key: str, sounds_alike: bool = False) -> int:
    """The most edits that a slip may have."""
    return 1 + (len(key) >= _LONG_WORD or (len(key) > 3 and sounds_alike))


def may_be_slip_for(key: str, word: str, sounds_alike: bool = False) -> bool:
    # A word with an ending added is a new form of it.
    if key.startswith(word) or OSA.distance(key, word) > slip_reach(key, sounds_alike):
        return False
    # Any three letters are one edit from some word, so only swaps and stubs count.
    return len(key) != 3 or sorted(word[:3]) == sorted(key)
