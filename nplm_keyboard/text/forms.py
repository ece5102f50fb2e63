"""The forms of a word that go with it when it is forgotten."""

import re
from collections.abc import Callable
from functools import cache

from nplm_keyboard.text.casing import caseless, key_of
from nplm_keyboard.text.language import installed_languages
from nplm_keyboard.text.segmenting import is_unspaced

PART_JOINERS = frozenset("-‐‑.")
_HYPHENS = re.compile("[-‐‑]")
#: After a word this long, whatever follows an apostrophe is an ending. `Don't` is not `Don`.
_UNMISTAKABLE = 4


@cache
def _clitics() -> frozenset[str]:
    return frozenset(clitic for one in installed_languages().values() for clitic in one.clitics)


def without_clitics(key: str) -> str:
    """`velmora` for `d'velmora` and `velmora'll`, by the clitics of every installed language."""
    front, mark, rest = key.partition("'")
    if rest and front + mark in _clitics():
        key = rest
    while True:
        stem, mark, ending = key.rpartition("'")
        if not stem or not (mark + ending in _clitics() or len(stem) >= _UNMISTAKABLE):
            return key
        key = stem


def forms_of(word: str) -> set[str]:
    """The keys, any of which takes this written word with it when it is forgotten."""
    key = key_of(word)
    if key.isascii() and key.isalpha() and not word.isupper():
        return {key}
    forms = {key, without_clitics(key), key.rpartition("'")[0] if key.endswith("'s") else key}
    forms |= {_HYPHENS.sub("-", caseless(form)) for form in forms}
    if word.isupper():
        forms |= {form.replace("ss", "ß") for form in forms}
    return forms


def forms_to_forget(word: str, is_known: Callable[[str], bool]) -> list[str]:
    """The word's key, then its plurals and hyphenated parts unless they are words of their own."""
    key = key_of(word)
    if is_unspaced(key):
        return [key]
    stem = _HYPHENS.sub("-", caseless(key.removesuffix("'s")))
    endings = {ending for one in installed_languages().values() for ending in one.plurals}
    others = [stem + ending for ending in sorted(endings)]
    others += [part for part in stem.split("-") if len(part) >= _UNMISTAKABLE]
    return list(dict.fromkeys([key, stem, *(form for form in others if not is_known(form))]))
