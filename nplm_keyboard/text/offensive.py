"""Slurs and obscenities, which are never offered unless the writer adds them."""

import re
from functools import cache

from nplm_keyboard.bundled import RESOURCES
from nplm_keyboard.text.casing import bare


@cache
def _pattern() -> re.Pattern[str]:
    lines = (RESOURCES / "offensive-en.txt").read_text(encoding="utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return re.compile("|".join(word.replace("*", ".*") for word in words))


def is_offensive(key: str) -> bool:
    return _pattern().fullmatch(bare(key.removesuffix("'s"))) is not None
