"""What the screen shows, as one value, and the settings that it is made of."""
