"""The Desktop as a system that the player can play on."""

import math
from collections.abc import Callable
from typing import Any

from fakeos.clock import Clock
from fakeos.damage import Damage
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from fakeos.report import Report
from fakeos.video import Mode
from wsbe.desktop.desktop import Desktop
from wsbe.input.key_events import KeyEvent
from wsbe.input.keyboard_driver import KeyboardDriver
from wsbe.kernel.decoder import HOT_PLUG, Packet


class DesktopSystem:
    """A `System`. `start` makes a desktop, with all that is on it, on a framebuffer and a clock."""

    settle = 0
    failure = None
    _damage: Damage | None

    def __init__(self, mode: Mode, start: Callable[[Framebuffer, Clock], Desktop]) -> None:
        self._mode, self._start = mode, start
        self.restart()

    @property
    def pointer(self) -> tuple[int, int]:
        return self.desktop.input.pointer

    @property
    def next_wake(self) -> int | None:
        return None if self._timers.due == math.inf else int(self._timers.due)

    def take_mouse(self, packet: Packet) -> None:
        if report := packet.report:
            self.desktop.input.handle_report(report)
        elif packet.flags & HOT_PLUG:
            self.desktop.input.handle_report(Report(), by_hand=False)
        self.screen()

    def place_pointer(self, x: int, y: int) -> None:
        """Put the pointer somewhere without a move event. The hover follows at the next frame."""
        stack = self.desktop.stack
        stack.dispatcher.x, stack.dispatcher.y = self._mode.bounds.nearest(x, y)
        stack.changed = True

    def take_key(self, scancodes: bytes) -> None:
        self._keyboard_driver.receive(scancodes)

    def run_until(self, time: int) -> None:
        while self._timers.due <= time:
            if action := self._timers.take_next():
                self.desktop.guard.call(action)
                self.desktop.settle()
        if time > self._clock.now:
            self._clock.now = time

    def screen(self) -> Framebuffer:
        desktop = self.desktop
        desktop.settle()
        if self._damage:
            self._damage.add(desktop.screen.list_damage())
        self.pixels_written += desktop.screen.compose()
        return self.framebuffer

    def take_damage(self) -> list[Rect]:
        # Listing the damage doubles the cost of a cursor move, so it starts once someone asks.
        self._damage = self._damage or Damage()
        return self._damage.take(self._mode.bounds)

    def summary(self) -> dict[str, Any]:
        self.screen()
        fields = ("title", "x", "y", "width", "height")
        windows = [{f: getattr(window, f) for f in fields} for window in self.desktop.windows]
        return {"pixels_written": self.pixels_written, "windows": windows}

    def restart(self) -> None:
        framebuffer, clock = Framebuffer(self._mode), Clock()
        self.desktop = self._start(framebuffer, clock)
        self.framebuffer, self._clock, self._timers = framebuffer, clock, self.desktop.timers
        self._keyboard_driver = KeyboardDriver(self._handle_key)
        self._damage = None
        self.pixels_written = 0
        self.screen()
        self.pixels_written = 0  # The first full paint does not count.

    def close(self) -> None:
        pass

    def _handle_key(self, event: KeyEvent) -> None:
        self.desktop.input.handle_key(event)
        self.screen()
