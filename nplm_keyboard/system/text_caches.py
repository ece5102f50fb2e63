"""Caches that hold what was typed, so that all can be emptied when the focus leaves a field."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast
from weakref import WeakSet

_Function = TypeVar("_Function", bound=Callable[..., Any])
_caches: WeakSet[Any] = WeakSet()


def text_cache(size: int, function: _Function) -> _Function:
    cached = lru_cache(size)(function)
    _caches.add(cached)
    return cast(_Function, cached)


def empty_text_caches() -> None:
    for cached in list(_caches):
        cached.cache_clear()
