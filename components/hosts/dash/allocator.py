"""Keeps freed memory from piling up in the server. It acts only under glibc."""

import ctypes
import gc
import platform
import time

import flask

M_ARENA_MAX = -8  # From glibc's malloc.h.
# A request that computes for longer than this may have freed large arrays.
LONG_SECONDS = 0.25


def keep_memory_small(server: flask.Flask) -> None:
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    # Otherwise there are many heaps, and each keeps what its last large job freed.
    libc.mallopt(M_ARENA_MAX, 1)

    @server.before_request
    def note_the_time() -> None:
        flask.g.started = time.thread_time()

    @server.teardown_request
    def give_memory_back(_: BaseException | None) -> None:
        if time.thread_time() - flask.g.get("started", time.thread_time()) > LONG_SECONDS:
            gc.collect()  # A fit that has left the cache can still be part of a cycle.
            libc.malloc_trim(0)
