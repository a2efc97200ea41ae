"""The one error that is meant for users' eyes."""


class InputError(ValueError):
    """Input that cannot be used. The message names the value and the reason, in plain words."""
