"""Slurs and obscenities, which are never offered unless the writer adds them."""

import re
from functools import cache, lru_cache

from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.text.casing import bare
from nplm_keyboard.text.detection import LanguageCode
from nplm_keyboard.text.segmenting import is_unspaced


@cache
def _barred(language: LanguageCode) -> tuple[set[str], re.Pattern[str]]:
    """The plain words, and a pattern for those with a * in them."""
    lines = (RESOURCES / f"offensive-{language}.txt").read_text(encoding="utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return set(words), re.compile("|".join(w.replace("*", ".*") for w in words if "*" in w))


@lru_cache(4096)
def is_offensive(key: str) -> bool:
    language = LanguageCode.CHINESE if is_unspaced(key) else LanguageCode.ENGLISH
    (words, pattern), stem = _barred(language), bare(key.removesuffix("'s"))
    return stem in words or pattern.fullmatch(stem) is not None
