"""The settings that make up a link, each declared once, and the problems that they can have."""
