"""The one error that means "the input is wrong", as opposed to "the program is"."""


class InputError(ValueError):
    """A bad mode, file, scene or argument. The message is one line: the place, then the cause."""
