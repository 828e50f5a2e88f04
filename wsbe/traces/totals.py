"""What a trace adds up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from fakeos.mouse import Button
from fakeos.mouse_encoder import MAIN_BUTTONS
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

    def add(self, packets: Iterable[Packet]) -> None:
        reports, held = [], self.buttons
        for _, _, _, skipped, data, report, _ in packets:
            if skipped:
                self.bytes_skipped += len(skipped)
            if report:
                reports.append(report)
                if report.buttons != held:
                    for button in self.presses:
                        self.presses[button] += bool(report.buttons & ~held & button)
                    held = report.buttons
            elif data:  # A hot plug releases the buttons.
                held = 0
        self.buttons, self.packets = held, self.packets + len(reports)
        if reports:
            dx, dy, _, wheel, hwheel = map(sum, zip(*reports, strict=True))
            self.dx, self.dy = self.dx + dx, self.dy + dy
            self.wheel, self.hwheel = self.wheel + wheel, self.hwheel + hwheel

    def include(self, later: "Totals") -> None:
        """Add the totals of what came next."""
        for name in _COUNTS:
            setattr(self, name, getattr(self, name) + getattr(later, name))
        self.presses = {button: n + later.presses[button] for button, n in self.presses.items()}
        self.buttons = later.buttons

    def as_json(self) -> dict[str, Any]:
        presses = {str(b.name).lower(): self.presses[b] for b in Button(MAIN_BUTTONS)}
        return {name: getattr(self, name) for name in _COUNTS} | {"presses": presses}
