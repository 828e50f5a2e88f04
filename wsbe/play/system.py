"""The seam between what runs on the machine and what drives it, live or from a trace."""

from collections.abc import Callable
from typing import Any, Protocol

from fakeos.formats.chunk import Chunk
from fakeos.geometry import Rect
from fakeos.machine import Machine


class System(Protocol):
    """The Desktop's simulator, or a user's C program, booted and with its first frame drawn."""

    machine: Machine
    on_frame: Callable[[], None] | None
    """Called when the frame that follows a mouse packet is in the framebuffer."""

    @property
    def pointer(self) -> tuple[int, int]:
        """Where the packets so far have put the pointer."""

    @property
    def next_timer(self) -> int | None:
        """The time on the machine's clock at which the system wants to run without input."""

    def play(self, chunk: Chunk) -> None:
        """Move the clock to the chunk's time and take its bytes, with a frame after each packet."""

    def run_until(self, time: int) -> None:
        """Move the clock forward, do all that is waiting or due, and draw."""

    def take_damage(self) -> list[Rect]:
        """What may have changed on the screen since the last call; at the first, all of it."""

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
