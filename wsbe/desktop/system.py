"""The Desktop as a system that the player can play on."""

from collections.abc import Callable
from typing import Any

from fakeos.clock import Clock
from fakeos.damage import Damage
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from fakeos.report import Report
from fakeos.video import Mode
from wsbe.desktop import leftovers
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.timers import NEVER
from wsbe.kernel.decoder import HOT_PLUG, Packet
from wsbe.ui.events import KeyboardDriver, KeyEvent

NO_INPUT = Packet(time=0, wire=b"", protocol=0)
BYTES_A_PIXEL = 6
"""A colour and an index, on the screen and in a window."""


class DesktopSystem:
    """A `System`. `start` makes a desktop, with all that is on it, on a framebuffer and a clock."""

    settle = 0
    _started = False
    _damage: Damage | None

    def __init__(self, mode: Mode, start: Callable[[Framebuffer, Clock], Desktop]) -> None:
        self._mode, self._start = mode, start
        self.failure = None
        self.restart()

    @property
    def pointer(self) -> tuple[int, int]:
        return self.desktop.input.pointer

    @property
    def next_wake(self) -> int | None:
        return None if self._timers.due == NEVER else self._timers.due

    def take_mouse(self, packet: Packet) -> None:
        """Apply a packet, if it says anything, and compose a frame."""
        desktop, report = self.desktop, packet.report
        self._lock.acquire()  # A `with` would add a tenth to the cost of a cursor move.
        try:
            if report is not None:
                desktop.input.handle_report(report)
            elif packet.flags & HOT_PLUG:
                desktop.input.handle_report(Report(), by_hand=False)
            desktop.settle()
            if self._damage is not None:
                self._damage.add(desktop.screen.list_damage())
            self.pixels_written += self._compose()
        finally:
            self._lock.release()

    def place_pointer(self, x: int, y: int) -> None:
        """Put the pointer somewhere without a move event. The hover follows at the next frame."""
        stack = self.desktop.stack
        stack.dispatcher.x, stack.dispatcher.y = self._mode.bounds.nearest(x, y)
        stack.changed = True

    def take_key(self, scancodes: bytes) -> None:
        self._keyboard_driver.receive(scancodes)

    def run_until(self, time: int) -> None:
        while self._timers.due <= time:
            self._fire_timer()
        if time > self._clock.now:
            self._clock.now = time

    def screen(self) -> Framebuffer:
        self.take_mouse(NO_INPUT)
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
        """If the new desktop cannot be made, the old one stays."""
        framebuffer, clock = Framebuffer(self._mode), Clock()
        self.desktop = self._start(framebuffer, clock)
        self.framebuffer, self._clock, self._timers = framebuffer, clock, self.desktop.timers
        self._lock, self._compose = self.desktop.lock, self.desktop.screen.compose
        self._keyboard_driver = KeyboardDriver(self._handle_key)
        self._damage = None
        self.pixels_written = 0
        self.screen()
        self.pixels_written = 0  # The first full paint does not count.
        if self._started:
            self.close()  # This counts the old desktop's memory, which is about as much.
        self._started = True

    def close(self) -> None:
        backings = [window.layer.backing for window in self.desktop.stack.windows]
        pixels = self._mode.width * self._mode.height
        pixels += sum(backing.picture.array.size for backing in backings if backing)
        leftovers.note(BYTES_A_PIXEL * pixels)

    def _fire_timer(self) -> None:
        """The hover follows each timer, but painting waits until someone looks at the screen."""
        desktop = self.desktop
        with self._lock:
            if action := self._timers.take_next():
                desktop.guard.call(action)
                if desktop.stack.changed:
                    desktop.follow_changes(paint=False)
                desktop.guard.report()

    def _handle_key(self, event: KeyEvent) -> None:
        with self._lock:
            self.desktop.input.handle_key(event)
            self.screen()
