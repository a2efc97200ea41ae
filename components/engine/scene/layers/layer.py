"""A part of the scene that the user can switch on and off."""

from collections.abc import Callable
from dataclasses import dataclass

from regplane.components.engine.analysis import Analysis
from regplane.components.engine.scene.scatter import Scatter
from regplane.components.engine.settings.kinds import Flag


@dataclass(frozen=True, eq=False)
class Layer:
    # Its key also names the CSS class of the swatch that makes the switch a legend.
    switch: Flag
    draw: Callable[[Scatter], None]
    applies: Callable[[Analysis], bool] = lambda analysis: True
    # For a layer that applies: why it cannot be drawn now, if it cannot.
    obstacle: Callable[[Analysis], str] = lambda analysis: ""


def is_solid(analysis: Analysis) -> bool:
    return len(analysis.arranged.axes) == 2
