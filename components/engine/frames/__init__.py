"""A frame is everything that the screen shows for one link."""
