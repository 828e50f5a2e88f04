"""What a trace adds up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from fakeos.mouse import Button
from fakeos.mouse_encoder import MAIN_BUTTONS
from fakeos.report import Report
from wsbe.kernel.decoder import Packet

_COUNTS = ("packets", "bytes_skipped", "dx", "dy", "wheel", "hwheel")


@dataclass(slots=True)
class Totals:
    packets: int = 0
    bytes_skipped: int = 0
    dx: int = 0
    dy: int = 0
    wheel: int = 0
    hwheel: int = 0
    presses: dict[int, int] = field(default_factory=lambda: dict.fromkeys((1, 2, 4), 0))
    buttons: int = 0
    """Those held after the last packet."""

    def add(self, packets: Sequence[Packet]) -> None:
        self.bytes_skipped += sum([len(packet.skipped) for packet in packets if packet.skipped])
        reports = [packet.report for packet in packets if packet.report]
        self.packets += len(reports)
        if len(reports) < len(packets):  # A hot plug has no report, and releases the buttons.
            reports = [packet.report or Report() for packet in packets if packet.data]
        if not reports:
            return
        dx, dy, buttons, wheel, hwheel = zip(*reports, strict=True)
        self.dx, self.dy = self.dx + sum(dx), self.dy + sum(dy)
        self.wheel, self.hwheel = self.wheel + sum(wheel), self.hwheel + sum(hwheel)
        for held, _ in groupby(buttons):
            for button in self.presses:
                self.presses[button] += bool(held & ~self.buttons & button)
            self.buttons = held

    def include(self, later: "Totals") -> None:
        """Add the totals of what came next."""
        for name in _COUNTS:
            setattr(self, name, getattr(self, name) + getattr(later, name))
        self.presses = {button: n + later.presses[button] for button, n in self.presses.items()}
        self.buttons = later.buttons

    def as_json(self) -> dict[str, Any]:
        presses = {str(b.name).lower(): self.presses[b] for b in Button(MAIN_BUTTONS)}
        return {name: getattr(self, name) for name in _COUNTS} | {"presses": presses}
