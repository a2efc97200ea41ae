"""The fit that a link asks for, and how its predictors are arranged in the scene."""

from regplane.components.engine.analysis.analysis import Analysis

__all__ = ["Analysis"]
