"""The fit that a link asks for, and how its predictors are arranged in the scene."""
