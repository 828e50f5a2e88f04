"""A small system that changes its mode, takes time to draw, and keeps its pointer to itself.

Run as a program, it shows itself in a live window and records to the file that it is given.
"""

import sys
from pathlib import Path

import numpy as np

from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe.play.outputs import Outputs
from wsbe.play.player import Player
from wsbe.play.session import Session
from wsbe.play.system import SystemFailure

SMALL, LARGE = (40, 30), (96, 64)
DRAWING_TIME = 15_000
ENTER, ESCAPE = b"\x1c", b"\x01"


def picture(size, x):
    """Blue in the small mode and green in the large one, with a white column at x."""
    rgb = np.full((size[1], size[0], 3), (0, 0, 255) if size == SMALL else (0, 255, 0), np.uint8)
    rgb[:, x % size[0]] = 255
    return rgb


class MadeUp:
    """The mouse moves the column, twice as far. Enter changes the mode, and Escape crashes."""

    pointer = None
    settle = 20_000

    def __init__(self):
        self.restart()

    def restart(self):
        self.failure = self.next_wake = self._framebuffer = None
        self.heard = []
        self._now, self._size, self._x = 0, SMALL, 0
        self._draw()

    def take_mouse(self, packet):
        self._hear(packet.wire)
        self._x += 2 * packet.report.dx if packet.report else 0

    def take_key(self, scancodes):
        self._hear(scancodes)
        if scancodes == ENTER:
            self._size = LARGE if self._size == SMALL else SMALL
        if scancodes == ESCAPE:
            self.failure = SystemFailure("it fell over")

    def run_until(self, time):
        self._now = max(self._now, time)
        if self.next_wake is not None and self.next_wake <= time:
            self.next_wake = None
            self._draw()

    def screen(self):
        return self._framebuffer

    def take_damage(self):
        return [self._framebuffer.mode.bounds]

    def summary(self):
        return {"column": self._x}

    def close(self):
        pass

    def _hear(self, data):
        self.heard.append((self._now, data.hex(" ")))
        self.next_wake = self._now + DRAWING_TIME

    def _draw(self):
        mode = Mode.parse("{}x{}x24".format(*self._size), order="rgb")
        if not self._framebuffer or self._framebuffer.mode != mode:
            self._framebuffer = Framebuffer(mode)
        self._framebuffer.pixels[...] = picture(self._size, self._x)


if __name__ == "__main__":
    outputs = Outputs(record=Path(sys.argv[1]), frame_hashes=Path(sys.argv[2]))
    Session(Player(MadeUp()), outputs, live=True, captures="free" not in sys.argv).run()
