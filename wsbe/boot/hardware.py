"""The ways in which a real PC differs from QEMU's, by the names that `--hardware` takes."""

from collections.abc import Iterable
from enum import StrEnum

from fakeos.errors import InputError


class Oddity(StrEnum):
    PITCH = "pitch"
    """Each row of the framebuffer is followed by pixels that are not shown."""
    DEPTH_24 = "24-bit"
    """Each mode of 32 bits a pixel has 24 instead."""
    SWAPPED_COLORS = "swapped-colors"
    """Red is in a pixel's lowest bits, where QEMU has blue."""
    ADDRESS = "address"
    """The framebuffer lies somewhere else."""
    DIRTY_RAM = "dirty-ram"
    """The RAM does not start as zeros."""
    NO_CONTROLLER = "no-controller"
    """There is no PS/2 controller, so its ports read as FF."""
    EARLY_INPUT = "early-input"
    """Keys and moves come all through the boot."""


OF_THE_MODE = frozenset({Oddity.PITCH, Oddity.DEPTH_24, Oddity.SWAPPED_COLORS})
"""These reach only an OS that asks the firmware or a loader for its video mode."""
OF_THE_VIDEO = OF_THE_MODE | {Oddity.ADDRESS}


def names_in(texts: Iterable[str]) -> list[str]:
    """The names in an option that may be given several times, each time as a list with commas."""
    return [name for text in texts for name in text.lower().replace(",", " ").split()]


def oddities_named(texts: Iterable[str]) -> frozenset[Oddity]:
    names = names_in(texts)
    if unknown := [name for name in names if name not in list(Oddity)]:
        raise InputError(f"--hardware {unknown[0]!r}: must be one of {', '.join(Oddity)}")
    return frozenset(map(Oddity, names))
