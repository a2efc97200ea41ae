"""The built-in data sets, in the order of the menu."""

from regplane.components.engine.sources import real, simulated
from regplane.components.engine.sources.source import Source

BUILT_IN: dict[str, Source] = {
    source.key: source for source in (*simulated.SOURCES, *real.SOURCES, *simulated.CLASSES)
}
