"""The Dash host: the served app, and the explorer as a component of any Dash app."""
