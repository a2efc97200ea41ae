"""The engine that turns a link into a frame, the hosts that show it, and the class room."""
