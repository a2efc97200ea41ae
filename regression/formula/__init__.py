"""R's formulas and conditions. Text is parsed into a tree, and is never run."""
