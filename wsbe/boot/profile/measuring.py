"""Stands between the player and the system of `wsbe boot`, and cuts their replay into periods."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot import health
from wsbe.boot.profile.idle_loops import WaitingLoops
from wsbe.boot.profile.periods import CALM, Kind, Period, PixelMap, Profile
from wsbe.boot.profile.plugin import Counts, Measure, Plugin
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.screen.picture import Mask, Picture, differences, take_picture
from wsbe.boot.system import BootedSystem
from wsbe.kernel.decoder import Packet
from wsbe.play.waiting import run_until

REST_TIME = SECOND
REST_INSTRUCTIONS = 16_000_000
"""An OS that is busy at rest is slow to emulate, so it is watched for no more than this."""
HALTING_STEP, POLLING_STEP = 49_999, 1_511
"""The microseconds between two looks at it. Neither is a multiple of a common timer's period."""
LONGEST_EVENT = 2 * SECOND
KEY_PREFIXES = b"\xe0\xe1"
MAPPED = Measure.BYTES_WRITTEN, Measure.BYTES_READ, Measure.PIXELS_FLICKERED


class MeasuredSystem:
    """A booted system for the player, which measures each event that it is given."""

    def __init__(self, system: BootedSystem, plugin: Plugin, keeps_maps: bool) -> None:
        self._system, self._machine, self._plugin = system, system.machine, plugin
        self._keeps_maps = keeps_maps
        self._loops = None if system.halts else WaitingLoops(plugin)
        self._time = self._buttons = self._events = 0
        self.profile = Profile(plugin, take_picture(self._machine))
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
        if kind:
            self._system.unless_failed(self._let_it_rest)
            if not self._system.failure:
                self._events += 1
                self._end_period(kind)

    def _let_it_rest(self, machine: Machine) -> None:
        """Run for as long as `wsbe boot` would, and longer if the counts show that work goes on."""
        system = self._system
        span, work = max(system.settle // 2, MILLISECOND), 0

        def has_rested() -> bool:
            """Whether it has halted, or has done little since the last call."""
            nonlocal work
            if machine.processor().halted:
                return True
            earlier, work = work, int(self._counts()[:, Measure.INSTRUCTIONS].sum())
            is_quiet = bool(self._loops and self._loops.look())
            return is_quiet or work - earlier < CALM * span

        if self._loops:  # So that the end of the settle time can be judged by itself.
            machine.run_toward(machine.now + system.settle - span)
            has_rested()
        system.run_until(self._time + system.settle)
        if self.profile.is_calm and not system.failure:
            run_until(machine, has_rested, LONGEST_EVENT, lambda _: span)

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
            picture = take_picture(self._machine)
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
        return differences(picture, before)

    def _keep_maps(self, period: Period) -> None:
        if not (self._page and self._plugin.follows_pixels):
            return
        maps = self.profile.maps
        for measure in MAPPED:
            kept = maps.get((period.kind, measure))
            if period.count(measure) > (kept.period.count(measure) if kept else 0):
                amounts = self._plugin.pixel_map(measure, self._page.mode)
                picture = take_picture(self._machine)
                if amounts.shape == picture.shape:
                    changed = self._changes(picture)
                    maps[period.kind, measure] = PixelMap(period, amounts, changed, picture)
