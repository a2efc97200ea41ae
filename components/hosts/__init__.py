"""The places where the explorer runs. Each gives the engine its data and carries its frames."""
