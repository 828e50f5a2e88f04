"""What a trace adds up to."""

from dataclasses import dataclass, field

from fakeos.mouse import Button
from fakeos.report import Report
from wsbe.kernel.decoder import Packet


@dataclass(slots=True)
class Totals:
    packets: int = 0
    bytes_skipped: int = 0
    dx: int = 0
    dy: int = 0
    wheel: int = 0
    hwheel: int = 0
    presses: dict[Button, int] = field(default_factory=lambda: dict.fromkeys(Button, 0))
    buttons: int = 0
    """Those held after the last packet."""

    def add(self, packet: Packet) -> None:
        self.bytes_skipped += len(packet.skipped)
        if not packet.data:
            return
        self.packets += packet.report is not None
        dx, dy, buttons, wheel, hwheel = packet.report or Report()
        self.dx += dx
        self.dy += dy
        self.wheel += wheel
        self.hwheel += hwheel
        if buttons != self.buttons:
            for button in Button(buttons & ~self.buttons):
                self.presses[button] += 1
            self.buttons = buttons
