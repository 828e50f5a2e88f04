"""What a window can be for."""

from enum import StrEnum

from fakeos.errors import InputError


class Role(StrEnum):
    """What a window is for, from the lowest on the screen to the highest."""

    DESKTOP = "desktop"
    """Lies on the background, under all other windows."""
    NORMAL = "normal"
    PANEL = "panel"
    """Takes the edge of the screen that it lies at out of the work area."""
    MODAL = "modal"
    """While it is on the screen, only it and its popups get input."""
    POPUP = "popup"
    """Closes on a press elsewhere, and when a window that is no popup gets the keys."""

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"role {value!r}: must be one of {', '.join(cls)}")


# Every press tests roles, and a plain name is several times quicker to look up than `Role.PANEL`.
NORMAL, PANEL, MODAL, POPUP = Role.NORMAL, Role.PANEL, Role.MODAL, Role.POPUP
