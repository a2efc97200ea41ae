"""The engine for a Python program: `regplane.fit`, and the keywords that other hosts share."""
