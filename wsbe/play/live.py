"""Running a system in a window on the host. Nothing else reads the wall clock."""

import time
from collections.abc import Callable, Sequence
from typing import Self

from fakeos.clock import SECOND
from fakeos.host.events import Closed, Hands, HostEvent, KeyPressed
from fakeos.host.sdl_display import SdlDisplay
from wsbe.play.monitor import Monitor

FADE_INTERVAL = SECOND // 30
MAX_LAG = SECOND // 20
"""How late timers are still made up for. Ones slower than their period would pile up for ever."""


class LiveWindow:
    """A monitor's picture in a host window, and real time as the machine's. Use it in a `with`."""

    def __init__(self, monitor: Monitor, title: str = "wsbe", scale: float = 1.0) -> None:
        mode = monitor.system.machine.mode
        self.display = SdlDisplay(mode.width, mode.height, title, scale)
        self.closed = False
        """Whether the user has asked to stop."""
        self._monitor = monitor
        self._overlay_keys: set[str] = set()
        self._power_on = _wall_time() - monitor.system.machine.clock.now
        self.show()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.display.__exit__()

    @property
    def now(self) -> int:
        """What the machine's clock would say, had it kept real time since the window opened."""
        return _wall_time() - self._power_on

    def wait(self, until: int | None, watch: Sequence[int] = ()) -> list[HostEvent]:
        """Sleep until `now` is `until` at the latest, and return the input meant for the machine.

        Input, a readable `watch` file descriptor or an overlay that fades ends the sleep early.
        """
        overlay, now = self._monitor.overlay, self.now
        if overlay is not None and overlay.fading:
            until = now + FADE_INTERVAL if until is None else min(until, now + FADE_INTERVAL)
        events = self.display.wait(None if until is None else (until - now) / SECOND, watch)
        self.closed |= Closed() in events
        return [event for event in events if not self._overlay_takes(event)]

    def hold_back(self, latest: int) -> None:
        """Drop any time by which `now` is past `latest`."""
        self._power_on += max(0, self.now - latest)

    def show(self) -> None:
        """Bring the window up to date with the system."""
        areas = self._monitor.refresh()
        self.display.show(self._monitor.picture, areas)

    def _overlay_takes(self, event: HostEvent) -> bool:
        overlay = self._monitor.overlay
        if overlay is None or not isinstance(event, KeyPressed):
            return False
        if not event.repeat:  # or a held key would switch the overlay on and off
            self._overlay_keys.discard(event.key)
            if overlay.handle_key(event.key):
                self._overlay_keys.add(event.key)
        return event.key in self._overlay_keys


def run_live(
    monitor: Monitor,
    *,
    title: str = "wsbe",
    scale: float = 1.0,
    watch: Sequence[int] = (),
    on_wake: Callable[[], bool] | None = None,
) -> None:
    """Show a system and give it the host's mouse and keyboard, until the window is closed.

    The loop also wakes when a file descriptor in `watch`, which may change as it runs, is
    readable. It calls `on_wake` each turn before it draws, and ends if that returns False.
    Raises `NoDisplay` where no window can be shown.
    """
    system = monitor.system
    clock = system.machine.clock
    hands = Hands(system.machine, lambda: system.pointer)
    with LiveWindow(monitor, title, scale) as window:
        while not window.closed:
            events = window.wait(system.next_timer, watch)
            if (due := system.next_timer) is not None:
                window.hold_back(max(due, clock.now) + MAX_LAG)
            if (now := window.now) > clock.now:
                system.run_until(now)
            for event in events:
                hands.perform(event)
            if on_wake is not None and not on_wake():
                break
            system.run_until(clock.now)
            window.show()


def _wall_time() -> int:
    return time.monotonic_ns() // 1000
