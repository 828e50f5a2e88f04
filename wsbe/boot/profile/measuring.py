"""Cuts a replay into periods, and keeps what the plug-in has counted in each.

An *event* is a packet or a key. Its period lasts until the OS rests again.
The player and the system are those of `wsbe boot`, with the measuring between the two.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot import health
from wsbe.boot.profile.plugin import MOST_SITES, Counts, Measure, Plugin
from wsbe.boot.profile.waiting import WaitingLoops
from wsbe.boot.screen.picture import Mask
from wsbe.boot.system import BootedSystem
from wsbe.boot.waiting import run_until
from wsbe.kernel.decoder import Packet
from wsbe.play.monitor import Picture

REST_TIME = SECOND
REST_INSTRUCTIONS = 16_000_000
"""An OS that is busy at rest is slow to emulate, so it is watched for no more than this."""
HALTING_STEP, POLLING_STEP = 49_999, 1_511
"""The microseconds between two looks at it. Neither is a multiple of a common timer's period."""
CALM = 8
"""An OS that works for fewer instructions than this in a microsecond, of its 125, is at rest."""
LONGEST_EVENT = 2 * SECOND
KEY_PREFIXES = b"\xe0\xe1"
MAPPED = Measure.BYTES_WRITTEN, Measure.BYTES_READ, Measure.PIXELS_FLICKERED


class Kind(StrEnum):
    """What a period is of."""

    REST = "rest"
    PAUSE = "pause"
    """From the end of one event to the start of the next."""
    MOVE = "move"
    DRAG = "drag"
    KEY = "key"
    WHEEL = "wheel"
    PRESS = "press"
    RELEASE = "release"


EVENTS: list[Kind] = [kind for kind in Kind if kind not in (Kind.REST, Kind.PAUSE)]
"""The most frequent come first."""


@dataclass(frozen=True)
class Period:
    kind: Kind
    number: int
    """How many events there have been, with this one."""
    microseconds: int
    instructions: int
    bytes_written: int
    bytes_read: int
    pixels_changed: int
    pixels_flickered: int | None
    """None in a video mode whose pixels the plug-in cannot follow."""

    def count(self, measure: Measure) -> int:
        return getattr(self, measure.key) or 0


class PixelMap(NamedTuple):
    """Where on the screen a period wrote, read or flickered."""

    period: Period
    amounts: NDArray[np.float32]
    changed: Mask
    screen: Picture


def _no_counts() -> Counts:
    return np.zeros((MOST_SITES, len(Measure)), np.int64)  # Untouched, it takes no memory.


@dataclass
class Profile:
    plugin: Plugin
    """It knows what each site stands for."""
    screen: Picture
    """As it was at the start."""
    pixel_size: int = 1
    periods: list[Period] = field(default_factory=list)
    counts: dict[Kind, Counts] = field(default_factory=lambda: defaultdict(_no_counts))
    """The sum for each kind of period."""
    maps: dict[tuple[Kind, Measure], PixelMap] = field(default_factory=dict)
    """Each is of the period with the highest count."""
    waiting: Counts | None = None
    """What an OS that never halts has run at rest in its loop. No other count includes that."""
    flips_pages: bool = False

    @property
    def events(self) -> list[Period]:
        return [period for period in self.periods if period.kind in EVENTS]

    @property
    def rest(self) -> Period:
        return self.periods[0]

    @property
    def is_calm(self) -> bool:
        """Whether the OS does little when it has no input."""
        return self.rest.instructions < CALM * self.rest.microseconds

    def of_kind(self, kind: Kind) -> list[Period]:
        return [period for period in self.periods if period.kind is kind]

    def summed(self, *kinds: Kind) -> Counts:
        size = len(self.plugin.sites)
        return sum((self.counts[kind][:size] for kind in kinds), _no_counts()[:size])


class MeasuredSystem:
    """A booted system for the player, which measures each event that it is given."""

    def __init__(self, system: BootedSystem, plugin: Plugin, keeps_maps: bool) -> None:
        self._system, self._machine, self._plugin = system, system.machine, plugin
        self._keeps_maps = keeps_maps
        self._loops = None if system.halts else WaitingLoops(plugin)
        self._time = self._buttons = self._events = 0
        self.profile = Profile(plugin, self._machine.display.capture().to_rgb())
        plugin.attach(self._machine.qemu)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._system, name)

    def measure_rest(self) -> None:
        """Watch the OS with no input, and go back. This must come before any event."""
        machine, system, loops = self._machine, self._system, self._loops
        with system.watching(), machine.aside(system.start):
            machine.restore(system.start)
            self._begin_afresh()
            enough = machine.qemu.instructions() + REST_INSTRUCTIONS

            def has_seen_enough() -> bool:
                self.profile.flips_pages |= machine.display.card_mode() != self._page
                if loops:
                    loops.look()
                has_drawn_a_frame = machine.now - self._start >= system.settle
                return has_drawn_a_frame and machine.qemu.instructions() >= enough

            step = POLLING_STEP if loops else HALTING_STEP
            run_until(machine, has_seen_enough, REST_TIME, lambda _: step)
            health.refuse_halted(machine)
            self._end_period(Kind.REST)
        self._begin_afresh()

    def run_until(self, time: int) -> None:
        self._time = time
        self._system.run_until(time)

    def take_mouse(self, packet: Packet) -> None:
        with self._measuring(self._kind_of(packet)):
            self._system.take_mouse(packet)

    def take_key(self, scancodes: bytes) -> None:
        with self._measuring(None if scancodes[-1] in KEY_PREFIXES else Kind.KEY):
            self._system.take_key(scancodes)

    def end_pause(self) -> None:
        """Account for the time since the last event."""
        self._system.catch_up()
        if self._machine.now > self._start and not self._system.failure:
            self._end_period(Kind.PAUSE)

    def _kind_of(self, packet: Packet) -> Kind | None:
        if not (report := packet.report):
            return None
        before, self._buttons = self._buttons, report.buttons
        if report.buttons != before:
            return Kind.PRESS if report.buttons & ~before else Kind.RELEASE
        return Kind.WHEEL if report.wheel else Kind.DRAG if before else Kind.MOVE

    @contextmanager
    def _measuring(self, kind: Kind | None) -> Iterator[None]:
        """The block delivers an event, or else bytes that make none."""
        if kind:
            self.end_pause()
        yield
        if kind and not self._system.failure:
            self._let_it_rest()
        if kind and not self._system.failure:
            self._events += 1
            self._end_period(kind)

    def _let_it_rest(self) -> None:
        """Run for as long as `wsbe boot` would, and longer if the counts show that work goes on."""
        system, machine = self._system, self._machine
        span, work = max(system.settle // 2, MILLISECOND), 0

        def has_rested() -> bool:
            nonlocal work
            earlier, work = work, int(self._counts()[:, Measure.INSTRUCTIONS].sum())
            is_quiet = bool(self._loops and self._loops.look())
            return is_quiet or work - earlier < CALM * span

        if self._loops:
            with system.watching():
                machine.run_toward(machine.now + system.settle - span)
            has_rested()
        system.run_until(self._time + system.settle)
        if self.profile.is_calm and not system.failure:
            with system.watching():
                run_until(
                    machine,
                    lambda: machine.processor().halted or has_rested(),
                    LONGEST_EVENT,
                    lambda _: span,
                )

    def _counts(self) -> Counts:
        counts = self._plugin.counts()
        if self._loops:
            counts[self._loops.sites, Measure.INSTRUCTIONS] = 0
        return counts

    def _begin_afresh(self) -> None:
        """The machine has gone back to its start."""
        self._page, self._start = self._machine.display.card_mode(), self._machine.now
        self._picture: Picture | None = self.profile.screen
        """The screen at the period's start, unless the plug-in has it."""
        self._plugin.note_restore()
        self._plugin.show_page(self._page)
        self._plugin.begin_period()

    def _end_period(self, kind: Kind) -> None:
        """Keep the counts so far as a period of this kind, and begin the next."""
        profile, plugin, page = self.profile, self._plugin, self._machine.display.card_mode()
        if self._loops:
            self._loops.end_period()
            if kind is Kind.REST:
                profile.waiting = plugin.counts() * self._loops.sites[:, None]
        counts, is_same_page = self._counts(), page == self._page
        profile.flips_pages |= not is_same_page
        profile.pixel_size = page.mode.bytes_per_pixel if page else 1
        # The plug-in does not see a flip, so it may have taken a hidden page for the screen.
        if not is_same_page or (profile.flips_pages and plugin.wrote_hidden_page):
            counts[:, Measure.PIXELS_FLICKERED] = 0
        instructions, written, read, flickered = counts.sum(axis=0).tolist()

        if is_same_page and plugin.follows_pixels:
            picture, changed = None, plugin.pixels_changed
        else:
            picture = self._machine.display.capture().to_rgb()
            changed = int(np.count_nonzero(self._changes(picture)))
        known_flicker = flickered if plugin.follows_pixels else None
        time = self._machine.now - self._start
        period = Period(
            kind, self._events, time, instructions, written, read, changed, known_flicker
        )
        profile.periods.append(period)
        profile.counts[kind][: len(counts)] += counts
        if self._keeps_maps or kind is Kind.REST:
            self._keep_maps(period)

        if not is_same_page:
            plugin.show_page(page)
        self._page, self._start, self._picture = page, self._machine.now, picture
        plugin.begin_period()

    def _changes(self, picture: Picture) -> Mask:
        """The pixels that differ from the period's start: all of them in a mode of another size."""
        before = self._picture
        if before is None:
            assert self._page
            before = self._plugin.first_picture(self._page.mode)
        if before.shape != picture.shape:
            return np.ones(picture.shape[:2], bool)
        differs: Mask = before != picture
        return differs[..., 0] | differs[..., 1] | differs[..., 2]

    def _keep_maps(self, period: Period) -> None:
        if not (self._page and self._plugin.follows_pixels):
            return
        maps = self.profile.maps
        for measure in MAPPED:
            kept = maps.get((period.kind, measure))
            if period.count(measure) > (kept.period.count(measure) if kept else 0):
                amounts = self._plugin.pixel_map(measure, self._page.mode)
                picture = self._machine.display.capture().to_rgb()
                if amounts.shape == picture.shape[:2]:
                    changed = self._changes(picture)
                    maps[period.kind, measure] = PixelMap(period, amounts, changed, picture)
