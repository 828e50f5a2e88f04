"""The last packets, and what they cost."""

from collections import deque

from fakeos.geometry import Rect
from wsbe.desktop.inspector.card import draw_card
from wsbe.desktop.simulator import Simulator
from wsbe.kernel.decoder import OVERFLOW, Packet
from wsbe.play.monitor import Picture
from wsbe.play.player import Player
from wsbe.ui.mouse_events import BUTTON_SETS

SHOWN = 8
COLUMNS = (56, 92, 40, 40, 48, 104)
HEADINGS = ("packet", "bytes", "dx", "dy", "wheel", "buttons")


class PacketView:
    """It listens from the start, so that there is a history to see when it is switched on."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._packets: deque[tuple[int, Packet]] = deque(maxlen=SHOWN)
        self._last_frame = self._in_all = 0
        player.on_packet.append(self._hear)

    def note(self, damage: list[Rect]) -> None:
        """The Desktop counts the pixels that it writes. Of other systems, the damage must do."""
        before = self._in_all
        if isinstance(self._player, Simulator):
            self._in_all = self._player.system.pixels_written
        else:
            self._in_all += sum(area.width * area.height for area in damage)
        if self._in_all > before:
            self._last_frame = self._in_all - before

    def draw(self, picture: Picture) -> None:
        screen = picture.shape[0] * picture.shape[1]
        share = self._in_all / (max(1, self._player.frames) * screen)
        rows = [_row(number, packet) for number, packet in self._packets]
        rows += [()] * (SHOWN - len(rows))
        rows.append((f"last frame: {self._last_frame:,} of {screen:,} pixels",))
        rows.append((f"in all: {self._in_all:,}, {share:.2%} of full repaints",))
        draw_card(picture, 8, 8, [HEADINGS, *rows], COLUMNS)

    def _hear(self, packet: Packet) -> None:
        if packet.data:
            self._packets.append((self._player.packets, packet))


def _row(number: int, packet: Packet) -> tuple[str, ...]:
    data, report = packet.data.hex(" ").upper(), packet.report
    if not report:
        return "", data, "hot plug"
    notes = [str(button.name).lower() for button in BUTTON_SETS[report.buttons]]
    if packet.flags & OVERFLOW:
        notes.append("overflow")
    return str(number), data, str(report.dx), str(report.dy), str(report.wheel), " ".join(notes)
