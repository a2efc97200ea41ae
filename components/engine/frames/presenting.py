"""The settings that say how the page is laid out on a projector. They change no frame."""

from regplane.components.engine.settings.kinds import Flag, Thing

PRESENT = Flag("present", "Present", False, about=Thing.NOTHING)
NUMBERS = Flag("numbers", "Numbers", False, about=Thing.NOTHING)
