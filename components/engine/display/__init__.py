"""Turning values into safe HTML: numbers, names, tables, charts and form controls."""
