"""What a trace adds up to."""

from dataclasses import dataclass, field

from fakeos.mouse import Button
from wsbe.kernel.decoder import RECONNECT
from wsbe.traces.cutting import Packet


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
        _, _, _, skipped, data, dx, dy, wheel, hwheel, buttons, flags, _ = packet
        self.bytes_skipped += len(skipped)
        if not data:
            return
        self.packets += not flags & RECONNECT
        self.dx += dx
        self.dy += dy
        self.wheel += wheel
        self.hwheel += hwheel
        if buttons != self.buttons:
            for button in Button(buttons & ~self.buttons):
                self.presses[button] += 1
            self.buttons = buttons
