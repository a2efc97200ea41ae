"""The memory that a value holds, part by part, so that what two values share is counted once."""

import gc
import sys
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

# An object's id, and its size in bytes.
Part = tuple[int, int]
SMALLEST_PART = 4096
SAMPLE = 1000


def footprint(value: Any) -> set[Part]:
    """Each large object that `value` reaches is a part. The small ones make one part together."""
    parts: set[Part] = set()
    seen: set[int] = set()
    pending, small = [value], 0
    while pending:
        item = pending.pop()
        if id(item) in seen or isinstance(item, type | ModuleType):
            continue
        seen.add(id(item))
        size, members = sys.getsizeof(item), _members(item)
        if _is_long_and_plain(members):
            sample = members[:: len(members) // SAMPLE]
            size += sum(map(sys.getsizeof, sample)) * len(members) // len(sample)
        else:
            pending.extend(members)
        if size < SMALLEST_PART:
            small += size
        else:
            parts.add((id(item), size))
    return parts | {(id(value), small)}


def _members(item: Any) -> Any:
    if isinstance(item, np.ndarray):
        # An array's own size includes its data, unless it is a view of another object's.
        if item.base is not None:
            return [item.base]
        return item.ravel() if item.dtype == object else []
    if isinstance(item, FunctionType):
        return item.__closure__ or []
    return item if isinstance(item, list | tuple) else gc.get_referents(item)


def _is_long_and_plain(members: Any) -> bool:
    """Such as a million labels, whose size is estimated from a sample."""
    return len(members) > SAMPLE and all(
        isinstance(member, str | bytes | int | float | None)
        for member in members[:: len(members) // SAMPLE]
    )
