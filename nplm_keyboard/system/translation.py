"""Messages in the reader's language. The editor supplies Qt's catalogue; commands use English."""

from collections.abc import Callable

_catalogue: Callable[[str], str] = str


def use_catalogue(look_up: Callable[[str], str]) -> None:
    global _catalogue
    _catalogue = look_up


def tr(template: str, *values: object) -> str:
    """`template` must be a literal, so that a test can hold the catalogue to the source."""
    return _catalogue(template).format(*values)


def tr_count(number: int, one: str, several: str) -> str:
    return _catalogue(one if number == 1 else several).format(number)
