"""Keeps freed memory from piling up under each thread."""

import ctypes
import platform

M_ARENA_MAX = -8  # From glibc's malloc.h.


def share_one_heap() -> None:
    """Otherwise glibc has many heaps, and each keeps what its last large job freed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
