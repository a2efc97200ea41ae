"""`regplane.fit`"""

from collections.abc import Iterable
from typing import Any

from regplane.components.engine.caching.cache import Caches
from regplane.components.engine.strict import strict_analysis, strict_link
from regplane.components.hosts.python.keywords import link_values, naming_keywords, source_of
from regplane.components.hosts.python.result import Result


def fit(
    data: Any, model: Any = None, /, x: Iterable[Any] | str | None = None, **keys: Any
) -> Result:
    """Fit a regression, as the explorer does.

    `data` is a pandas or polars DataFrame, a dict of sequences, a file's path, or the name of a
    built-in data set. `model` names the response, and `x` the predictors. `keys` are the link keys
    that change a fit, such as `square="x1"`, `as_={"y": "log"}` or `intercept=False`.

    Raises `regplane.InputError`, which names the cause, if the model cannot be fitted.
    """
    given = link_values(model, {"x": x, **keys})
    # Converting a wide table's other columns could take longer than the fit.
    wanted = [*given["y"], *given["x"]] if given.keys() >= {"y", "x"} else None
    source = source_of(data, wanted)
    with naming_keywords():
        analysis = strict_analysis(strict_link(given, source), source, Caches())
    return Result(analysis, data)
