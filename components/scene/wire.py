"""A canvas as JSON. Arrays go in a pool that the frames of one answer share."""

from base64 import b64encode
from typing import Any

import numpy as np

from components.scene.canvas import Axis, Canvas
from regression.table import Floats


class Pool:
    """Each distinct array once: shadows repeat the points, and frames repeat each other."""

    def __init__(self) -> None:
        self._index: dict[bytes, int] = {}

    @property
    def nbytes(self) -> int:
        return sum(map(len, self._index))

    def add(self, rows: Floats, dtype: str = "<f4") -> list[int]:
        raw, index = rows.astype(dtype).tobytes(), self._index
        size = len(raw) // len(rows)
        return [index.setdefault(raw[i : i + size], len(index)) for i in range(0, len(raw), size)]

    def encoded(self) -> list[str]:
        return [b64encode(raw).decode() for raw in self._index]


def encode(canvas: Canvas, pool: Pool) -> dict[str, Any]:
    return {
        "axes": [_axis(a, *ends) for a, ends in zip(canvas.axes, canvas.box.ranges, strict=True)],
        "flat": canvas.flat,
        "square": canvas.square,
        "normal": canvas.normal,
        "handle": canvas.handle,
        "marks": [_mark(mark, pool) for mark in canvas.marks],
        "labels": canvas.labels,
    }


def _axis(axis: Axis | None, low: float, high: float) -> dict[str, Any] | None:
    if axis is None:
        return None
    ticks = [[(2 * value - low - high) / (high - low), text] for value, text in axis.ticks]
    return {"title": axis.title, "ticks": ticks}


def _mark(mark: dict[str, Any], pool: Pool) -> dict[str, Any]:
    encoded = mark | {"at": pool.add(mark["at"])}
    if "ends" in mark:
        encoded["ends"] = pool.add(mark["ends"])
    if "rows" in mark:
        encoded["rows"] = pool.add(mark["rows"][None])[0]
    if "hover" in mark:
        values = np.array([values for _, values in mark["hover"]])
        # Hover prints four digits, so single precision serves while the values are in its range.
        largest = np.abs(values).max(axis=1)
        wide = bool(((largest > 1e30) | ((largest > 0) & (largest < 1e-25))).any())
        arrays = pool.add(values, "<f8" if wide else "<f4")
        encoded["hover"] = [[name, i] for (name, _), i in zip(mark["hover"], arrays, strict=True)]
        encoded["wide"] = wide
    return encoded
