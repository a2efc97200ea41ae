"""R's default random stream: Mersenne Twister, with normals by inversion."""

import threading
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from scipy.special import ndtri

from regression.table import Floats

MAX_SEED = 2**31 - 1

# set.seed steps s ← 69069·s + 1. After k steps that is 69069ᵏ·s + (69069ᵏ⁻¹ + … + 1), and R keeps
# steps 52 to 675. Unsigned arithmetic wraps at 2³², as the recurrence does.
_POWERS = np.cumprod(np.array([1] + [69069] * 675, dtype=np.uint32), dtype=np.uint32)
_MULTIPLIERS = _POWERS[52:]
_OFFSETS = np.cumsum(_POWERS, dtype=np.uint32)[51:-1]


class _PerThread(threading.local):
    """Making a generator costs more than a small sample does, so each thread reseeds its own."""

    def __init__(self) -> None:
        self.twister = np.random.MT19937(0)


_own = _PerThread()


def uniforms(seed: int, count: int) -> Floats:
    """`set.seed(seed); runif(count)`"""
    # The generator reads a list faster than an array.
    key: Any = (_MULTIPLIERS * np.uint32(seed) + _OFFSETS).tolist()
    _own.twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}
    draws = _own.twister.random_raw(count)
    # R replaces an exact zero by half a step.
    return np.maximum(draws * 2.0**-32, 0.5 / (2**32 - 1))


@cached(LRUCache(48 << 20, getsizeof=lambda draws: draws.nbytes + 400), lock=threading.Lock())
def normals(seed: int, count: int) -> Floats:
    """`set.seed(seed); rnorm(count)`. The array is shared, so it is read-only."""
    pairs = uniforms(seed, 2 * count)
    draws = ndtri((np.floor(2.0**27 * pairs[::2]) + pairs[1::2]) * 2.0**-27)
    draws.flags.writeable = False
    return draws
