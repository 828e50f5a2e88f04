"""The last packets, and what they cost."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import Rect
from wsbe.input.mouse_events import BUTTON_SETS
from wsbe.inspector.card import draw_card
from wsbe.kernel.decoder import OVERFLOW, RECONNECT, DecoderState, packet_size
from wsbe.simulator import Simulator

SHOWN = 8
COLUMNS = (56, 92, 40, 40, 48, 104)
HEADINGS = ("packet", "bytes", "dx", "dy", "wheel", "buttons")


class PacketView:
    """It listens from the start, so that there is a history to see when it is switched on."""

    def __init__(self, sim: Simulator) -> None:
        self._sim = sim
        self._rows: deque[tuple[str, ...]] = deque(maxlen=SHOWN)
        self._seen = sim.pixels_written
        self._last_frame = 0
        sim.on_packet = self._note

    def draw(self, picture: NDArray[np.uint8], damage: list[Rect]) -> None:
        sim = self._sim
        written, screen = sim.pixels_written, sim.desktop.width * sim.desktop.height
        if damage:
            self._last_frame = written - self._seen
        self._seen = written
        full = max(1, sim.frames) * screen
        costs = [
            [f"last frame: {self._last_frame:,} of {screen:,} pixels"],
            [f"in all: {written:,}, {written / full:.2%} of full repaints"],
        ]
        blanks = [()] * (SHOWN - len(self._rows))
        draw_card(picture, 8, 8, [HEADINGS, *self._rows, *blanks, *costs], COLUMNS)

    def _note(self, packet: DecoderState) -> None:
        if packet.flags & RECONNECT:
            self._rows.append(("", "AA 00", "hot plug"))
            return
        raw = bytes(packet.bytes)[: packet_size(packet.id)].hex(" ").upper()
        notes = [str(button.name).lower() for button in BUTTON_SETS[packet.buttons]]
        notes += ["overflow"] * bool(packet.flags & OVERFLOW)
        numbers = map(str, (packet.dx, packet.dy, packet.wheel))
        self._rows.append((str(self._sim.packets), raw, *numbers, " ".join(notes)))
