"""Bytes in, a typed table out.

file → grid of text → body (header found, notes cut away) → columns of numbers, dates or labels
"""

from regression.reading.columns import READINGS
from regression.reading.formats import read_file, read_sheet, read_table
from regression.reading.sheet import Sheet
from regression.reading.suggest import suggest_model

__all__ = ["READINGS", "Sheet", "read_file", "read_sheet", "read_table", "suggest_model"]
