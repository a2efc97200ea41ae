"""The explorer in a notebook's cell. The page reaches the engine by a widget's messages."""
