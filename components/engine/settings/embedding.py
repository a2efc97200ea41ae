"""The settings of a figure in someone else's page. Only the page acts on them."""

from regplane.components.engine.settings.kinds import Flag, Names, Thing

EMBED = Flag("embed", "Show only the figure", False, about=Thing.NOTHING)
CONTROLS = Names("controls", "Controls of the figure", (), about=Thing.NOTHING)
