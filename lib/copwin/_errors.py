"""The one error that copwin raises for bad input."""


class InputError(ValueError):
    """Input that copwin refuses. The message names the cause and how to mend it."""
