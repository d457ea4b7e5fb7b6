"""The failures that a person can act on. Each message is a sentence to show as it is."""


class BranchwiseError(Exception):
    pass


class InputError(BranchwiseError, ValueError):
    """Something typed, loaded or asked for cannot be used; the message names the cause."""
