"""Slurs and obscenities, which are never offered unless the writer adds them."""

import re
from functools import cache, lru_cache

from nplm_keyboard.bundled import RESOURCES
from nplm_keyboard.text.casing import bare
from nplm_keyboard.text.chinese import is_han
from nplm_keyboard.text.language import Language


@cache
def _pattern(language: Language) -> re.Pattern[str]:
    lines = (RESOURCES / f"offensive-{language}.txt").read_text(encoding="utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return re.compile("|".join(word.replace("*", ".*") for word in words))


@lru_cache(4096)
def is_offensive(key: str) -> bool:
    language = Language.CHINESE if is_han(key) else Language.ENGLISH
    return _pattern(language).fullmatch(bare(key.removesuffix("'s"))) is not None
