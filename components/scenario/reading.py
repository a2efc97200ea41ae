"""The settings that say how a file is read."""

from collections.abc import Hashable

from components.scenario.kinds import Choice, Names, Text
from components.scenario.scenario import Scenario
from components.scenario.settings import OF_MODEL, OF_TABLE
from regression.reading import READINGS

SHEET = Text("sheet", "Sheet", "", clears=OF_TABLE)
TYPE = Choice("type.", "Type", "", options={"": "As read", **READINGS}, clears=(*OF_MODEL, "at."))
KEEP_CODES = Names("keep", "Restore missing-value codes", (), clears=OF_MODEL)
READING = (SHEET, TYPE, KEEP_CODES)


def reading_choices(scenario: Scenario) -> Hashable:
    """Equal for two scenarios only if they read a file in the same way."""
    return scenario[SHEET], tuple(scenario.family(TYPE).items()), scenario[KEEP_CODES]
