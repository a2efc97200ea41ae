"""A part of the scene that the user can switch on and off."""

from collections.abc import Callable
from dataclasses import dataclass

from components.scenario.kinds import Flag
from components.scene.figure import Figure
from components.stage import Stage


@dataclass(frozen=True, eq=False)
class Layer:
    # Its key also names the CSS class of the swatch that makes the switch a legend.
    switch: Flag
    draw: Callable[[Figure], None]
    applies: Callable[[Stage], bool] = lambda stage: True
    # For a layer that applies: why it cannot be drawn now, if it cannot.
    obstacle: Callable[[Stage], str] = lambda stage: ""


def is_solid(stage: Stage) -> bool:
    return len(stage.axes) == 2
