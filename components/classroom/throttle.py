"""How often one network may do something. Counted in each worker's memory, and never stored.

A whole class may share one address. So a network has a large allowance, which a class cannot spend
by accident, and earns it back slowly, which bounds what anyone can do in the long run.
"""

import threading
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network, ip_address
from time import monotonic

import flask
from cachetools import LRUCache

from regplane.components.classroom.refusals import TooMany

MAX_NETWORKS = 10_000

_lock = threading.Lock()


@dataclass(frozen=True)
class Throttle:
    allowance: int
    regained_per_hour: int
    message: str

    def check(self) -> None:
        with _lock:
            if self._spent() > self.allowance - 1:
                raise TooMany(self.message)

    def count(self) -> None:
        with _lock:
            self._accounts()[_network()] = self._spent() + 1, monotonic()

    def _spent(self) -> float:
        spent, when = self._accounts().get(_network(), (0.0, 0.0))
        return max(0, spent - (monotonic() - when) * self.regained_per_hour / 3600)

    def _accounts(self) -> LRUCache[str, tuple[float, float]]:
        """What each network had spent, and when."""
        throttles = flask.current_app.extensions.setdefault("throttles", {})
        return throttles.setdefault(self, LRUCache(MAX_NETWORKS))


def _network() -> str:
    """One IPv6 device can choose among all the addresses of its /64."""
    remote = flask.request.remote_addr or ""
    try:
        address = ip_address(remote)
    except ValueError:
        return remote
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return remote
