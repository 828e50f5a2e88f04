"""Why and where a guest died, in words."""

import signal
from dataclasses import dataclass
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

from fakeos.video import Mode
from wsbe.base.symbols import Call, calls_at
from wsbe.base.terminal import warn
from wsbe.guest.build import Program
from wsbe.guest.messages import PACKET, USES_POINTER, Status
from wsbe.guest.toolchain import USE_BOOT
from wsbe.kernel.binding import lib
from wsbe.play.system import SystemFailure

CALLS_SHOWN = 8


@dataclass
class GuestFailed(SystemFailure):
    """A guest crashed, hung, strayed from the framebuffer or ended with a status other than 0."""

    cause: str
    packet: int
    """From 1; 0 before the first."""
    pointer: tuple[int, int]
    on_packet: bool
    """False if the guest was busy with what came after it: a key, a hot plug or a sleep's end."""
    pixel: tuple[int, int] | None
    stack: list[Call]
    advice: str | None = None

    def __str__(self) -> str:
        if not self.packet:
            return f"{self.cause}, before the first packet, pointer at {self.pointer}"
        when = "at" if self.on_packet else "after"
        return f"{self.cause}, {when} packet {self.packet}, pointer at {self.pointer}"

    def report(self) -> None:
        warn(f"the guest {self}")
        for file, line, function in self.stack:
            warn(f"  {file}:{line}: in {function}")
        if self.advice:
            warn(self.advice)

    def summary(self) -> dict[str, Any]:
        stack = [call._asdict() for call in self.stack]
        return {"cause": self.cause, "packet": self.packet, "pixel": self.pixel, "stack": stack}


def explain(
    program: Program, mode: Mode, status: Status, exit_code: int, hung_for: float | None
) -> GuestFailed:
    """Read what a dead guest left in its status page."""
    pixel = advice = None
    if hung_for is not None:
        cause = f"hung: it ran for {hung_for:g} s (--timeout) without waiting for input"
        if status.mouse_use == USES_POINTER and not status.turns:
            cause += " (a callback runs once main returns, sleeps or halts)"
    elif status.fault in (lib.STRAY_WRITE, lib.STRAY_READ, lib.DEAD_CANARY):
        y, byte = divmod(status.detail, mode.pitch)
        pixel = byte // mode.bytes_per_pixel, y
        verb = "read" if status.fault == lib.STRAY_READ else "wrote"
        side = "before" if y < 0 else "past"
        cause = f"{verb} pixel {pixel}{_or_sideways(pixel, mode)}, {side} the framebuffer"
    elif status.fault == lib.PORT_IO:
        cause, advice = "used an I/O port (in or out), and a guest has none", USE_BOOT
    elif status.fault == lib.PRIVILEGED:
        cause, advice = "ran an instruction that only a kernel may, such as cli", USE_BOOT
    elif status.fault == lib.MAIN_RETURNED:
        cause = f"returned {status.detail} from main"
    elif exit_code > 0:
        cause = f"exited with status {exit_code}"
    else:
        cause = _crash(-exit_code, status)
    stack = _stack(program, list(takewhile(bool, status.frames)))
    event = status.latest
    pointer, on_packet = (event.x, event.y), event.kind == PACKET
    return GuestFailed(cause, event.packet, pointer, on_packet, pixel, stack, advice)


def _or_sideways(pixel: tuple[int, int], mode: Mode) -> str:
    """The same byte is also off the side of the first or last row."""
    x, y = pixel
    row, rest = divmod(mode.pitch, mode.bytes_per_pixel)
    if not rest and y == -1 and x >= row // 2:
        return f", which is also ({x - row}, 0)"
    if not rest and y == mode.height and x < row // 2:
        return f", which is also ({x + row}, {y - 1})"
    return ""


def _crash(number: int, status: Status) -> str:
    name = signal.Signals(number).name if number < signal.SIGRTMIN - 2 else f"signal {number}"
    if status.fault == lib.CRASH and number in (signal.SIGSEGV, signal.SIGBUS):
        name += f", address {status.detail % 2**64:#x}"
    return f"crashed ({(signal.strsignal(number) or 'signal').lower()}: {name})"


def _stack(program: Program, addresses: list[int]) -> list[Call]:
    """The calls that have a source line, innermost first, with a recursion told once."""
    calls = [call for call, _ in groupby(calls_at(program.path, addresses)) if call.line]
    return [call._replace(file=_shortened(Path(call.file))) for call in calls[:CALLS_SHOWN]]


def _shortened(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
