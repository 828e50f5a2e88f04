"""Keeps an exception in a user's handler from leaving the desktop half updated."""

import traceback
from collections.abc import Callable
from typing import Any

from wsbe.base.user_code import HANDLER_NOTE


class Guard:
    """Holds exceptions back until the packet, key or timer in hand is done with."""

    def __init__(self) -> None:
        self.errors: list[Exception] = []
        self._depth = 0
        self.keep_going = False
        """Print tracebacks and go on, as a live desktop does, in place of raising."""

    def call(self, handler: Callable[..., Any], *arguments: Any) -> Any:
        self._depth += 1
        try:
            return handler(*arguments)
        except Exception as error:
            self.hold(error)
            return None
        finally:
            self._depth -= 1

    def hold(self, error: Exception) -> None:
        """Keep an exception for `report`."""
        if HANDLER_NOTE not in getattr(error, "__notes__", ()):
            error.add_note(HANDLER_NOTE)
        self.errors.append(error)

    def report(self) -> None:
        """Raise the first exception held back, unless told to keep going, and print the others."""
        if self._depth:
            return  # Another handler is asking what is on the screen, and is not to blame.
        errors, self.errors[:] = self.errors[:], []
        # One faulty `paint` or `box` raises for every widget, but is worth printing only once.
        distinct = list({_identity(error): error for error in errors}.values())
        for error in distinct if self.keep_going else distinct[1:]:
            traceback.print_exception(error)
        if errors and not self.keep_going:
            raise errors[0]


def _identity(error: Exception) -> tuple[str, str, int | None]:
    """What an exception says, and the line that raised it."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return repr(error), place.filename, place.lineno
