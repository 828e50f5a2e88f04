"""The mouse that a guest's own driver talks to."""

from typing import NamedTuple

from fakeos.mouse import Mouse
from fakeos.mouse_commands import Command
from fakeos.mouse_encoder import encode
from wsbe.kernel.decoder import packet_size

ALL_QUEUED = 1 << 16
MOST_NOTCHES = 7
"""That fit in one packet of any size."""


class Report(NamedTuple):
    """What the hand did, as the kernel's decoder read it."""

    dx: int
    dy: int
    buttons: int
    wheel: int
    hwheel: int


class RawMouse:
    """Repeats what another mouse sent, in whatever way the guest has set this one up."""

    def __init__(self) -> None:
        self.packets_lost = 0
        """Because reporting was off."""
        self._device = Mouse()

    def command(self, byte: int) -> bytes:
        if byte == Command.READ_DATA:
            self.packets_lost = 0
        self._device.write(byte)
        return self._sent()

    def replug(self, wire: bytes) -> bytes:
        self._device.replug()
        return wire[:-2] + self._sent()

    def repeat(self, report: Report, wire: bytes, protocol: int) -> bytes:
        """The bytes for a report that a trace holds as `wire`: any noise, and then the packet.

        The trace's own bytes are kept wherever they can be, so that its faults reach the guest.
        """
        device, held = self._device, self._device.buttons
        device.report(*report)
        sent = self._sent()
        if not sent:
            self.packets_lost += 1
        if not sent or not wire:
            return sent
        size = packet_size(protocol)
        noise, packet = wire[:-size], wire[-size:]
        is_rescaled = sent != b"".join(encode(*report, device.id, held))
        if not is_rescaled and protocol == device.id:
            return wire
        if is_rescaled or abs(report.wheel) > MOST_NOTCHES:
            return noise + sent
        return noise + packet[:3] + (sent[-1:] if device.id else b"")

    def _sent(self) -> bytes:
        return self._device.port.read(ALL_QUEUED, timeout=0)
