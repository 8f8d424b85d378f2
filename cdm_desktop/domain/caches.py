"""Caches of values made from students' data, which must not outlast their project."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

_clearers: list[Callable[[], None]] = []


def remember[Function: Callable[..., Any]](latest: int) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        cached = lru_cache(latest)(function)
        _clearers.append(cached.cache_clear)
        return cast(Function, cached)

    return decorate


def forget_students() -> None:
    for clear in _clearers:
        clear()
