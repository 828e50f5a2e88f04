"""The kernel's PS/2 mouse decoder."""

from collections.abc import Callable, Sequence
from types import MethodType
from typing import Protocol

from fakeos.errors import InputError
from wsbe.kernel.binding import lib, new

OVERFLOW: int = lib.WK_PS2_OVERFLOW
RECONNECT: int = lib.WK_PS2_RECONNECT
PROTOCOLS = (0, 3, 4)
TIME_MASK = 0xFFFFFFFF
SILENCE_MS: int = lib.WK_PS2_SILENCE_MS


def packet_size(protocol: int) -> int:
    return 4 if protocol else 3


class DecoderState(Protocol):
    """The latest packet, as `wk_ps2` holds it."""

    dx: int
    dy: int
    wheel: int
    hwheel: int
    buttons: int
    flags: int
    bytes: Sequence[int]
    id: int
    skipped: int
    have: int
    """Bytes of the next packet so far."""


class Decoder:
    """Finds packets in a stream of bytes, which may be cut anywhere.

    `scan(data, start, len(data), milliseconds & TIME_MASK)` returns the offset after the next
    packet, which is then in `state`, or 0 once the bytes have run out. It is the bare C call, as it
    runs for every packet, so `end` must not lie past the data.
    """

    def __init__(self, protocol: int = 0) -> None:
        if protocol not in PROTOCOLS:
            raise InputError(f"protocol {protocol!r}: a PS/2 mouse has ID 0, 3 or 4")
        self.protocol = protocol
        self.state: DecoderState = new("wk_ps2 *")
        self.scan: Callable[[bytes, int, int, int], int] = MethodType(lib.wk_ps2_scan, self.state)
        lib.wk_ps2_init(self.state, protocol)
