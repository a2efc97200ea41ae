"""A frame is everything that the screen shows, as a pure function of a Link."""
