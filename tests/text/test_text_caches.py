import gc
from functools import cache


def holds(value, text, depth=4):
    if isinstance(value, str):
        return text in value.lower()
    if not depth or not isinstance(value, tuple | list | dict):
        return False
    return any(holds(part, text, depth - 1) for part in (*value, *gc.get_referents(value)))


def caches_holding(text):
    caches = [one for one in gc.get_objects() if type(one) is type(cache(len))]
    return [one for one in caches if holds(gc.get_referents(one), text)]


def test_no_cache_keeps_typed_text_once_it_is_dropped(assistant):
    text = "We met at noon. My Quorbelix ate staples.\nQuorbelix7!x and Quorbe"
    for end in range(len(text) + 1):
        assistant.suggest(text[:end])
    assert caches_holding("quorbe")
    assistant.drop_text()
    assert not caches_holding("quorbe")
