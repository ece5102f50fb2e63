"""Slurs and obscenities, which are never offered unless the writer adds them."""

import re
from functools import cache, lru_cache

from nplm_keyboard.bundled import RESOURCES
from nplm_keyboard.text.casing import bare
from nplm_keyboard.text.chinese import is_han
from nplm_keyboard.text.language import Language


@cache
def _barred(language: Language) -> tuple[set[str], re.Pattern[str]]:
    """The plain words, and a pattern for those with a * in them."""
    lines = (RESOURCES / f"offensive-{language}.txt").read_text(encoding="utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return set(words), re.compile("|".join(w.replace("*", ".*") for w in words if "*" in w))


@lru_cache(4096)
def is_offensive(key: str) -> bool:
    language = Language.CHINESE if is_han(key) else Language.ENGLISH
    (words, pattern), stem = _barred(language), bare(key.removesuffix("'s"))
    return stem in words or pattern.fullmatch(stem) is not None
