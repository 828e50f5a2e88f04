"""What the player plays on: the Desktop, a user's C program, or a user's OS in QEMU."""

from typing import Any, Protocol, runtime_checkable

from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.base.terminal import warn
from wsbe.kernel.decoder import Packet


class SystemFailure(Exception):
    """The system crashed or hung. The fault is in the user's program, not in their input."""

    def report(self) -> None:
        """Tell the user why and where."""
        warn(str(self))


class System(Protocol):
    """Bytes go in and pixels come out. Times are microseconds since it was ready for input."""

    @property
    def settle(self) -> int:
        """How long it must run after an input to have drawn the result; 0 if it draws at once."""

    @property
    def pointer(self) -> tuple[int, int] | None:
        """Where its pointer is, if that is known."""

    @property
    def next_wake(self) -> int | None:
        """The earliest time at which its screen may change without input, if there is one."""

    @property
    def failure(self) -> SystemFailure | None:
        """Why it has stopped. It then ignores input and time, but its screen can still be seen."""

    def take_mouse(self, packet: Packet) -> None:
        """Take the bytes in `packet.wire`, which the kernel's decoder has read already."""

    def take_key(self, scancodes: bytes) -> None:
        """Take one press or release, in scancode set 1."""

    def run_until(self, time: int) -> None:
        """Let its clock run. It may put the work off until its screen is asked for."""

    def screen(self) -> Framebuffer:
        """Its screen, up to date. It is a new object whenever the video mode has changed."""

    def take_damage(self) -> list[Rect]:
        """What may have changed on that screen since the last call."""

    def summary(self) -> dict[str, Any]:
        """What it adds to, or knows better than, the player's counts in `--json`."""

    def restart(self) -> None:
        """Go back to time 0."""

    def close(self) -> None:
        """Free all that it holds."""


@runtime_checkable
class Hashing(Protocol):
    """A system that has to search its screen for changes anyway, and hashes it on the way."""

    def take_hash(self) -> int:
        """The CRC-32 of its screen as RGB."""
