"""A system in a window on the host, in real time. Nothing else reads the wall clock."""

import time
from collections.abc import Sequence
from typing import Protocol

from fakeos.clock import SECOND
from fakeos.host.events import Closed, FocusLost, HostEvent, KeyPressed, KeyReleased
from fakeos.host.sdl_display import SdlDisplay
from wsbe.play.monitor import Monitor, Viewer

FADE_INTERVAL = SECOND // 30
MODIFIERS = ("ctrl", "alt", "shift", "meta")


class InputSource(Protocol):
    """Where a window's input comes from: the person at it, or a trace."""

    def next_turn(self) -> int | None:
        """When, on the input's clock, it wants a turn even if the person does nothing."""

    def take_turn(self, events: list[HostEvent]) -> None:
        """Give the player what is due by the window's `now`."""


class LiveWindow:
    """A monitor's picture on a display, and real time as the input's clock."""

    def __init__(self, monitor: Monitor, display: SdlDisplay, title: str) -> None:
        self.display, self.player = display, monitor.player
        self.closed = False
        self._viewer, self._overlay = Viewer(monitor), monitor.overlay
        self._title, self._status = title, ""
        self._held: set[str] = set()
        self._overlay_keys: set[str] = set()
        self.now = self.player.now

    @property
    def now(self) -> int:
        """What the input's clock would say, had it kept real time since this was last set."""
        return time.monotonic_ns() // 1000 - self._epoch

    @now.setter
    def now(self, now: int) -> None:
        self._epoch = time.monotonic_ns() // 1000 - now

    def run(self, source: InputSource, watch: Sequence[int] = ()) -> None:
        """The one paced loop. It also wakes when a file descriptor in `watch` is readable."""
        while not self.closed:
            self.display.show(*self._viewer.look())
            source.take_turn(self._wait(source.next_turn(), watch))

    def set_status(self, status: str) -> None:
        """Say something in the title bar."""
        if status != self._status:
            self._status = status
            self.display.set_title(f"{self._title}: {status}" if status else self._title)

    def _wait(self, until: int | None, watch: Sequence[int]) -> list[HostEvent]:
        now = self.now
        if self._overlay and self._overlay.fading:
            until = now + FADE_INTERVAL if until is None else min(until, now + FADE_INTERVAL)
        events = self.display.wait(None if until is None else (until - now) / SECOND, watch)
        self.closed |= Closed() in events
        return [event for event in events if not self._overlay_takes(event)]

    def _overlay_takes(self, event: HostEvent) -> bool:
        if isinstance(event, FocusLost):
            self._held.clear()
        elif isinstance(event, KeyReleased):
            self._held.discard(event.key)
        if self._overlay is None or not isinstance(event, KeyPressed):
            return False
        if not event.repeat:  # A held key would otherwise switch the overlay on and off.
            modifiers = [key for key in MODIFIERS if self._held & {key, f"r{key}"}]
            self._held.add(event.key)
            self._overlay_keys.discard(event.key)
            if self._overlay.handle_key("+".join([*modifiers, event.key])):
                self._overlay_keys.add(event.key)
        return event.key in self._overlay_keys
