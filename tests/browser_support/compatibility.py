"""What MDN's data say of the oldest browsers that regplane supports."""

from collections import defaultdict

OLDEST = {
    "chrome": (115,),
    "chrome_android": (115,),
    "firefox": (115,),
    "safari": (16, 4),
    "safari_ios": (16, 4),
}


class Features:
    """Each feature by its dotted path, such as css.selectors.has."""

    def __init__(self, data):
        self._support, self._by_name = {}, defaultdict(list)
        self._collect(data, ())

    def __contains__(self, path):
        return path in self._support

    def named(self, name, *prefixes):
        return [path for path in self._by_name[name] if path.startswith(prefixes)]

    def lacking(self, path, prefixed=False):
        """The browsers without it. `prefixed` says that its -webkit- form is given too."""
        return [
            browser
            for browser, oldest in OLDEST.items()
            if not any(_has(s, oldest, prefixed) for s in _listed(self._support[path][browser]))
        ]

    def _collect(self, node, path):
        for name, child in node.items():
            if name == "__compat":
                self._support[".".join(path)] = child["support"]
                self._by_name[path[-1]].append(".".join(path))
            else:
                self._collect(child, (*path, name))


def _listed(statements):
    return statements if isinstance(statements, list) else [statements]


def _has(statement, oldest, prefixed):
    if {"flags", "alternative_name"} & set(statement) or ("prefix" in statement and not prefixed):
        return False
    added, removed = (_version(statement.get(f"version_{k}")) for k in ("added", "removed"))
    return added <= oldest < removed


def _version(text):
    if not text or text == "preview":
        return (float("inf"),)
    return tuple(map(int, text.lstrip("≤").split(".")))
