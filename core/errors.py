"""The one error that users are meant to read."""


class InputError(ValueError):
    """Something a user gave us can't be used. The message is one line that names the cause."""
