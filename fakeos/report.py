"""What a hand did to a mouse, whatever bytes tell of it."""

from typing import NamedTuple


class Report(NamedTuple):
    """Motion counts right and down the screen, and the wheels toward the user and to the right."""

    dx: int = 0
    dy: int = 0
    buttons: int = 0
    """Those held afterwards, as the bits of `fakeos.mouse.Button`."""
    wheel: int = 0
    hwheel: int = 0
