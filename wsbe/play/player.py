"""The one player: it cuts, times and counts a system's input, and says when a frame is due."""

import os
import re
import warnings
from collections.abc import Callable, Iterable
from enum import Enum
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fakeos.clock import PACKET_INTERVAL
from fakeos.errors import InputError
from wsbe.base.arguments import microseconds
from wsbe.kernel.decoder import Decoder, Packet
from wsbe.play.script import Devices, ScriptedKeyboard, ScriptedMouse
from wsbe.play.system import System, SystemFailure
from wsbe.traces import Trace, open_trace
from wsbe.traces.formats.chunk import Chunk, Device
from wsbe.traces.preparing import prepared

_KEY = re.compile(rb"(\xe1..|[^\xe0\xe1])|.", re.DOTALL)
"""The end of a press or a release: a code, or Pause's prefix and two codes. Or else a prefix."""


class Moment(Enum):
    """Why a frame is due."""

    PACKET = "packet"
    KEY = "key"
    END = "end"
    """Time has passed since the last input, and no more will come."""
    PASSING = "passing"
    """Time is passing between two inputs, and an output has asked to see it."""


def _raise(failure: SystemFailure) -> None:
    raise failure


class Player:
    """All input reaches a system through here, from a trace, a script or the live window."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.on_input: list[Callable[[Chunk], None]] = []
        """Listeners that hear all input before the system gets it."""
        self.on_packet: list[Callable[[Packet], None]] = []
        self.on_frame: list[Callable[[Moment], object]] = []
        """Listeners that are called while the frame that is due is on the system's screen."""
        self.frame_interval = 0
        """If not 0, a screen that changes by itself also makes a frame due, at most this often."""
        self.on_failure: Callable[[SystemFailure], None] = _raise
        self._plug_in()
        self._rewind()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def frames(self) -> int:
        """Frames so far that followed input: one for each mouse packet and key."""
        return self.packets + self.keys

    @property
    def next_wake(self) -> int | None:
        """When, on the input's clock, the screen may next change without input."""
        wake = self.system.next_wake
        return None if wake is None else wake - self._stretch

    def feed(self, data: bytes, protocol: int = 0) -> None:
        """Take raw mouse bytes, cut anywhere, with a frame after each packet.

        `protocol` is the ID of the mouse that sent them: 0 for 3-byte packets, 3 or 4 for 4-byte.
        """
        if type(data) is not bytes:
            data = bytes(iter(data))
        for packet in self._trace_decoder.cut(data, protocol, self.now, PACKET_INTERVAL):
            self._give_mouse(packet)

    def play(self, chunk: Chunk) -> None:
        """Take the next bytes of a trace, at their time."""
        self._play(chunk, self._trace_decoder)

    def replay(
        self, path: str | os.PathLike[str], protocol: int | None = None, pattern: str | None = None
    ) -> None:
        """Play a trace in any format, with its times counted from now.

        What the command line would say about how it was read comes as Python's warnings.
        """
        start = self.now
        with open_trace(Path(path), protocol=protocol, pattern=pattern) as trace:
            if trace.header.pointer:
                self._place_pointer(*trace.header.pointer)
            for chunk in self.chunks_of(trace):
                self.play(chunk if chunk.time is None else chunk._replace(time=start + chunk.time))
        for note in trace.source.notes:
            warnings.warn(f"{trace.source.name}: {note}", stacklevel=2)

    def chunks_of(
        self, trace: Trace, faults: str | None = None, is_paced: bool = False
    ) -> Iterable[Chunk]:
        """A trace as this system should get it, with the faults that `--faults` asks for.

        `is_paced` says that a window will play it in real time.
        """
        # A log's lines are cut wherever its kernel printed, but a mouse sends whole packets.
        # Only a window, a real driver or a recorder can tell, so other replays are spared the work.
        must_cut = trace.format != "wsbe" and bool(is_paced or self.system.settle or self.on_input)
        # Asking for the screen makes a system draw, so only a trace of positions does.
        screen = self.system.screen().mode.bounds if trace.header.absolute else None
        return prepared(trace, faults, screen, must_cut)

    def wait(self, seconds: float) -> None:
        """Let time pass on the input's clock, as fast as the system can run."""
        self.run_until(self.now + microseconds(seconds))

    def run_until(self, time: int) -> None:
        """Move the input's clock forward, to so many microseconds from the start."""
        self._advance(time)
        self._heed_failure()

    def screenshot(self) -> NDArray[np.uint8]:
        """The screen as a new (height, width, 3) RGB array."""
        self._let_settle()
        return self.system.screen().to_rgb()

    def finish(self) -> None:
        """No more input will come, so the last frames are due."""
        self._close_frame()
        self.system.screen()
        self._heed_failure()
        if self.now > self._last_input or not self.frames:
            self._announce(Moment.END)

    def start_over(self, history: Iterable[Chunk] | None = None) -> None:
        """Restart the system. Given the input so far, bring it back to where it was, unobserved."""
        now, observers = self.now, (self.on_input, self.on_frame)
        self.system.restart()
        self._rewind()
        if history is None:
            self._plug_in()
            return
        self.on_input, self.on_frame = [], []
        try:
            for chunk in history:
                self.play(chunk)
            self.run_until(now)
        finally:
            self.on_input, self.on_frame = observers

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints. What the system cannot know is None."""
        pointer = self.system.pointer
        return {
            "packets": self.packets,
            "frames": self.frames,
            "bytes_skipped": self.bytes_skipped,
            "pixels_written": None,
            "pointer": list(pointer) if pointer else None,
            "windows": None,
        } | self.system.summary()

    def close(self) -> None:
        """Free all that the system holds."""
        self.system.close()

    def _place_pointer(self, x: int, y: int) -> None:
        """Put the pointer where a trace starts. Only some systems allow that."""

    def _locate(self, place: Any) -> tuple[int, int]:
        """A pixel that hits an element. Only some systems have those."""
        raise InputError(f"{place!r}: a place is x and y; name a button with button=")

    def _plug_in(self) -> None:
        decoder = Decoder()  # Half a packet in a trace must not put this mouse out of step.
        self.devices = devices = Devices(
            lambda data: self._play(Chunk(Device.MOUSE, data, self.now, devices.mouse.id), decoder),
            lambda data: self._play(Chunk(Device.KEYBOARD, data, self.now), decoder),
        )
        self.mouse = ScriptedMouse(devices.mouse, self._take_a_turn, self.system, self._locate)
        self.keyboard = ScriptedKeyboard(devices.keyboard, self._take_a_turn)

    def _rewind(self) -> None:
        self.now = 0
        """The input's clock, in microseconds."""
        self.packets = self.keys = self.bytes_skipped = 0
        self._trace_decoder = Decoder()
        self._settle = self.system.settle
        self._last_input = self._settled_at = 0
        self._stretch = 0
        """How far the system's clock is ahead of the input's, from the time it took to settle."""
        self._open_frame: Moment | None = None

    def _take_a_turn(self) -> None:
        self._advance(self.now + PACKET_INTERVAL)

    def _play(self, chunk: Chunk, decoder: Decoder) -> None:
        for hear in self.on_input:
            hear(chunk)
        device, data, time, protocol = chunk
        if time is not None:
            self._advance(time)
        if device is Device.KEYBOARD:
            self._give_keys(data)
        else:
            step = PACKET_INTERVAL if time is None else 0
            for packet in decoder.cut(data, protocol, self.now, step):
                self._give_mouse(packet)

    def _give_mouse(self, packet: Packet) -> None:
        system, time, report = self.system, packet.time, packet.report
        if self._open_frame or self.frame_interval or time < self.now:
            self._advance(time)
            self._close_frame()
        else:  # The same without two calls, which are a tenth of the cost of a cursor move.
            self.now = time
            system.run_until(time + self._stretch)
        self._last_input = self.now
        if packet.skipped:
            self.bytes_skipped += len(packet.skipped)
        if report is not None:
            self.packets += 1
        if self.on_packet:
            for hear in self.on_packet:
                hear(packet)
        system.take_mouse(packet)
        if (self.on_frame or self._settle) and report is not None:
            self._frame_follows(Moment.PACKET)
        elif system.failure:
            self._heed_failure()

    def _give_keys(self, scancodes: bytes) -> None:
        start = 0
        for match in _KEY.finditer(scancodes):
            if match[1] or match.end() == len(scancodes):
                self._close_frame()
                self._last_input = self.now
                self.system.take_key(scancodes[start : match.end()])
                start = match.end()
            if match[1]:
                self.keys += 1
                self._frame_follows(Moment.KEY)

    def _advance(self, time: int) -> None:
        while self.frame_interval and (wake := self.next_wake) is not None:
            step = max(wake, self.now + self.frame_interval)
            if step >= time:
                break
            self.now = step
            self.system.run_until(step + self._stretch)
            self._announce(Moment.PASSING)
        if time > self.now:
            self.now = time
            self.system.run_until(time + self._stretch)

    def _frame_follows(self, moment: Moment) -> None:
        """A system that takes time to draw has its frame taken just before the next input."""
        if self._settle:
            self._open_frame = moment
            self._settled_at = self.now + self._stretch + self._settle
            self._heed_failure()
        else:
            self._announce(moment)

    def _close_frame(self) -> None:
        if moment := self._open_frame:
            self._let_settle()
            self._open_frame = None
            self._announce(moment)

    def _let_settle(self) -> None:
        """Stretch a gap that is too short for the system to finish drawing."""
        if self._settled_at > self.now + self._stretch:
            self._stretch = self._settled_at - self.now
            self.system.run_until(self._settled_at)

    def _announce(self, moment: Moment) -> None:
        if self.on_frame:
            self.system.screen()  # If it fails while it draws the frame, there is none.
        self._heed_failure()
        for look in self.on_frame:
            look(moment)

    def _heed_failure(self) -> None:
        if failure := self.system.failure:
            self.on_failure(failure)
