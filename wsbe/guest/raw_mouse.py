"""The mouse that a guest's own driver talks to."""

from functools import partial

from fakeos.mouse import Mouse
from fakeos.mouse_commands import Command
from fakeos.mouse_encoder import encode
from wsbe.kernel.decoder import Packet
from wsbe.play.resizing import resized
from wsbe.traces.formats.chunk import Header

MOST_NOISE = 4096
"""Bytes between two packets that are kept for the guest."""


class RawMouse:
    """Repeats what another mouse sent, in whatever way the guest has set this one up."""

    def __init__(self, header: Header) -> None:
        self.packets_lost = 0
        """Those that came while reporting was off."""
        self._new_mouse = partial(Mouse, header.resolution, is_scaled=header.scaling == 2)
        self._device = self._new_mouse()
        self._held = b""
        self._before_hot_plug: Mouse | None = None

    def command(self, byte: int) -> bytes:
        if byte == Command.READ_DATA:
            self.packets_lost = 0
        self._before_hot_plug = None
        self._device.write(byte)
        return self._device.port.read()

    def repeat(self, packet: Packet) -> bytes:
        """The trace's own bytes are kept wherever they can be, so its faults reach the guest."""
        if packet.protocol and self._before_hot_plug:  # It was only motion that looked like one.
            self._device, self._before_hot_plug = self._before_hot_plug, None
        device, wire = self._device, self._held + packet.wire
        self._held = b"" if packet.data else wire[-MOST_NOISE:]
        if not packet.data:
            return b""
        if not packet.report:
            self._before_hot_plug = self._before_hot_plug or device
            self._device = self._new_mouse()
            return wire
        buttons_before = device.buttons
        device.report(*packet.report)
        if not (sent := device.port.read()):
            self.packets_lost += 1
            return b""
        if sent != b"".join(encode(*packet.report, device.id, buttons_before)):
            return wire[: -len(packet.data)] + sent  # The guest has set a resolution or scaling.
        return resized(packet._replace(wire=wire), device.id)
