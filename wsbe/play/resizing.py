"""Fits a trace's packets to the size that a user's own driver has set its mouse up for."""

from fakeos.mouse_encoder import encode
from wsbe.kernel.decoder import Packet


def resized(packet: Packet, protocol: int) -> bytes:
    """`packet.wire` as a mouse of this ID would have sent it.

    Only the fourth byte is ever added, dropped or changed, so a trace's faults reach the driver.
    """
    report = packet.report
    if not report or protocol == packet.protocol:
        return packet.wire
    without_fourth = packet.wire[:-1] if packet.protocol else packet.wire
    if not protocol:
        return without_fourth
    # A wheel that is too fast for this ID's fourth byte goes on in packets that do not move.
    wheels = encode(0, 0, report.buttons, report.wheel, report.hwheel, protocol, report.buttons)
    return without_fourth + b"".join(wheels)[3:]
