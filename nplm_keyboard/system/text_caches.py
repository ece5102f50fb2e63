"""Caches that hold what was typed, so that all can be emptied when the focus leaves a field."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakSet

_Function = TypeVar("_Function", bound=Callable[..., Any])
_caches: WeakSet[Any] = WeakSet()
_listing = Lock()  # any thread may make one


def text_cache(size: int, function: _Function) -> _Function:
    cached = lru_cache(size)(function)
    with _listing:
        _caches.add(cached)
    return cast(_Function, cached)


def empty_text_caches() -> None:
    with _listing:
        caches = list(_caches)
    for cached in caches:
        cached.cache_clear()
