"""The ways of choosing coefficients. Each gives a Surface."""
