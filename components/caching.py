"""Caches that are bounded in bytes, and that compute a missing value once however many ask."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

T = TypeVar("T")
Cache = Callable[[Hashable, Callable[[], T]], T]


def byte_cache(megabytes: int, size: Callable[[Any], int] = lambda value: value.nbytes) -> Cache[T]:
    """Returns get(key, compute)."""

    @cached(
        LRUCache(megabytes << 20, getsizeof=size),
        key=lambda key, compute: key,
        condition=threading.Condition(),
    )
    def get(key: Hashable, compute: Callable[[], T]) -> T:
        return compute()

    return get
