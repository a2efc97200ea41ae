"""How often one network address may do something. Counted in each worker's memory, never stored."""

import threading
from dataclasses import dataclass

import flask
from cachetools import TTLCache

from components.classroom.refusals import TooMany

MAX_ADDRESSES = 10_000

_lock = threading.Lock()


@dataclass(frozen=True)
class Throttle:
    limit: int
    seconds: int
    message: str

    def check(self) -> None:
        with _lock:
            if self._tallies().get(flask.request.remote_addr, [0])[0] >= self.limit:
                raise TooMany(self.message)

    def count(self) -> None:
        with _lock:
            # Changed in place: assigning again would restart the address's time window.
            self._tallies().setdefault(flask.request.remote_addr, [0])[0] += 1

    def _tallies(self) -> TTLCache[str | None, list[int]]:
        throttles = flask.current_app.extensions.setdefault("throttles", {})
        return throttles.setdefault(self, TTLCache(MAX_ADDRESSES, self.seconds))
