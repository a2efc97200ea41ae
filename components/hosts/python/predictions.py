"""What `Result.predict` returns: one prediction in words, or a table of them."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from regplane.components.engine.display.inference import event_of, level_of
from regplane.components.engine.display.numbers import interval, number
from regplane.regression.errors import InputError
from regplane.regression.model import Prediction, Regression

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (".fitted", "conf.low", "conf.high", "pred.low", "pred.high")


@dataclass(frozen=True, repr=False)
class Worded(Prediction):
    words: str

    def __repr__(self) -> str:
        return self.words


def predictions(regression: Regression, values: Any) -> "Prediction | pd.DataFrame":
    if not (hasattr(values, "columns") or hasattr(values, "keys")):
        raise InputError("Give the predictors’ values as a dict, or as a data frame.")
    labels = getattr(values, "columns", None)
    given = {str(name): values[name] for name in (values.keys() if labels is None else labels)}
    needed = {name: given[name] for name in regression.design.predictors if name in given}
    lengths = {len(value) for value in needed.values() if np.ndim(value)}
    if not lengths:
        return _worded(regression, regression.predict(needed))
    if len(lengths) > 1:
        raise InputError("The predictors’ values differ in length.")
    return _table(regression, needed, lengths.pop(), getattr(values, "index", None))


def _worded(regression: Regression, found: Prediction) -> Worded:
    is_linked, level = regression.design.linked, level_of(regression.fit)
    name = f"P({event_of(regression)})" if is_linked else regression.response.label
    lines = [
        f"Predicted {name}: {number(found.mean, found.confidence[1] - found.mean)}",
        f"{level} confidence interval: {interval(*found.confidence)}",
    ]
    if not is_linked:
        lines.append(f"{level} prediction interval, for one new row: {interval(*found.interval)}")
    if found.outside:
        lines.append("These values are outside the data.")
    return Worded(**asdict(found), words="\n".join(lines))


def _table(regression: Regression, values: dict[str, Any], rows: int, index: Any) -> "pd.DataFrame":
    """A row with a missing value, or where a term is undefined, has no prediction."""
    import pandas as pd

    codes = {
        name: np.broadcast_to(_codes(regression, name, values.get(name)), rows)
        for name in regression.design.predictors
    }
    known = ~np.isnan([*codes.values()]).any(axis=0)
    known &= np.isfinite(regression.design.matrix(codes)).all(axis=1)
    figures, outside = np.full((len(COLUMNS), rows), np.nan), np.zeros(rows, dtype=bool)
    usable = {name: each[known] for name, each in codes.items()}
    figures[:, known], outside[known] = regression.predict_rows(usable)
    names = COLUMNS[:3] if regression.design.linked else COLUMNS
    return pd.DataFrame({**dict(zip(names, figures, strict=False)), "outside": outside}, index)


def _codes(regression: Regression, name: str, cells: Any) -> Any:
    import pandas as pd

    if not np.ndim(cells):
        return regression.code_of(name, cells)
    series = pd.Series(cells if hasattr(cells, "iloc") else np.asarray(cells, dtype=object))
    if series.dtype.kind in "biuf" and not regression.design.predictors[name].categorical:
        return series.to_numpy(dtype=float, na_value=np.nan)
    places, distinct = series.factorize()
    # A missing value has the place −1.
    return np.array([*(regression.code_of(name, each) for each in distinct), np.nan])[places]
