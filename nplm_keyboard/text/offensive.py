"""The filter for a model of no known language."""

from nplm_keyboard.text.language import unnamed_language


def is_offensive(key: str) -> bool:
    return unnamed_language().bars(key)
