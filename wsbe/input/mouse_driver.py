"""The mouse driver: sets the device up by its commands, and finds packets in bytes."""

from collections.abc import Callable

from fakeos.clock import MILLISECOND, Clock
from fakeos.mouse import Mouse
from fakeos.mouse_commands import ACK, KNOCKS, Command
from wsbe.kernel.decoder import RECONNECT, TIME_MASK, Decoder, DecoderState

SAMPLE_RATE = 200

PacketHandler = Callable[[DecoderState], object]


class MouseDriver:
    """Hands each packet from the device to `on_packet`."""

    def __init__(self, mouse: Mouse, clock: Clock, on_packet: PacketHandler) -> None:
        self._mouse = mouse
        self._clock = clock
        self._on_packet = on_packet
        self._skipped_before = 0
        self._from_device = self._set_up()
        self._from_trace = Decoder()

    @property
    def bytes_skipped(self) -> int:
        in_use = self._from_device.state.skipped + self._from_trace.state.skipped
        return self._skipped_before + in_use

    def inject(self, data: bytes, protocol: int, on_packet: PacketHandler) -> None:
        """Take bytes that another mouse once sent, whatever this one has negotiated."""
        if protocol != self._from_trace.protocol:
            replaced, self._from_trace = self._from_trace, Decoder(protocol)
            self._skipped_before += replaced.state.skipped
        self._decode(self._from_trace, data, on_packet)

    def _decode(self, decoder: Decoder, data: bytes, on_packet: PacketHandler) -> None:
        offset, end = 0, len(data)
        while offset < end:
            offset = decoder.scan(data, offset, end, self._clock.now // MILLISECOND & TIME_MASK)
            if not offset:
                return
            on_packet(decoder.state)

    def _receive(self, data: bytes) -> None:
        self._decode(self._from_device, data, self._on_device_packet)

    def _on_device_packet(self, packet: DecoderState) -> None:
        if packet.flags & RECONNECT:
            self._skipped_before += packet.skipped
            self._from_device = self._set_up()
        self._on_packet(packet)

    def _set_up(self) -> Decoder:
        """Knock for a wheel and then for five buttons, and decode whatever the mouse turns into."""
        self._mouse.port.listen(None)
        self._send(Command.RESET, reply=2)
        for rate in (*KNOCKS[3], *KNOCKS[4], SAMPLE_RATE):
            self._send(Command.SET_SAMPLE_RATE)
            self._send(rate)
        (mouse_id,) = self._send(Command.GET_ID, reply=1)
        self._send(Command.ENABLE_REPORTING)
        self._mouse.port.listen(self._receive)
        return Decoder(mouse_id)

    def _send(self, byte: int, reply: int = 0) -> bytes:
        self._mouse.write(byte)
        answer = self._mouse.port.read(1 + reply, timeout=0)
        if len(answer) != 1 + reply or answer[0] != ACK:
            raise OSError(f"the mouse answered {byte:02X} with {answer.hex(' ') or 'nothing'}")
        return answer[1:]
