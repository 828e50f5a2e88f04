"""A machine with the Desktop running on it."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from fakeos.clock import PACKET_INTERVAL
from fakeos.errors import InputError
from fakeos.formats.chunk import Chunk, Device
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from fakeos.machine import Machine
from fakeos.video import DEFAULT_MODE, Mode
from wsbe import scenes
from wsbe.base.arguments import microseconds, whole
from wsbe.desktop.desktop import Desktop
from wsbe.input.key_events import KeyEvent
from wsbe.input.keyboard_driver import KeyboardDriver
from wsbe.input.mouse_driver import MouseDriver
from wsbe.kernel.decoder import RECONNECT, DecoderState
from wsbe.play.script import ScriptedKeyboard, ScriptedMouse

if TYPE_CHECKING:
    from wsbe.server import Server

MAX_DAMAGE_KEPT = 256


class Simulator:
    """A headless machine and its Desktop, for scripts, tests, replays and the live window.

    `mode` is "WIDTHxHEIGHTxDEPTH" or a VBE number, `pitch` is in bytes, and `order` is that of a
    pixel's bytes in memory. `scene` is a built-in name, a Python file with `build(desktop)`, or
    such a function. The pointer starts in the middle of the screen unless it is given.
    """

    def __init__(
        self,
        mode: str | int = DEFAULT_MODE,
        scene: scenes.Scene | None = None,
        pitch: int | None = None,
        order: str = "bgr",
        pointer: tuple[int, int] | None = None,
    ) -> None:
        self.machine = machine = Machine(Framebuffer(Mode.parse(mode, pitch, order)))
        bounds = machine.mode.bounds
        x, y = bounds.center if pointer is None else map(whole, pointer)
        if not (0 <= x < bounds.width and 0 <= y < bounds.height):
            raise InputError(f"pointer ({x}, {y}): not on a screen of {machine.mode}")
        self.desktop = Desktop(machine, (x, y))
        self.mouse = ScriptedMouse(machine.mouse, self._act, lambda: self.pointer, bounds)
        self.keyboard = ScriptedKeyboard(machine.keyboard, self._act)
        self.packets = 0
        """Mouse packets so far."""
        self.frames = 0
        """Frames so far that followed input: one for each mouse packet and key."""
        self.on_frame: Callable[[], None] | None = None
        """Called when the frame that follows a packet of a trace, or of `feed`, is drawn."""
        self.on_packet: Callable[[DecoderState], None] | None = None
        """Called with every packet before the Desktop gets it."""
        self._clock, self._timers = machine.clock, self.desktop.timers
        self._mouse_driver = MouseDriver(machine.mouse, machine.clock, self._take_packet)
        self._keyboard_driver = KeyboardDriver(machine.keyboard, self._take_key)
        self._server: Server | None = None
        self._damage: list[Rect] | None = None
        self._pixels_written = 0
        if scene is not None:
            scenes.build(scene, self.desktop)
        self._catch_up()
        self._pixels_written = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pointer(self) -> tuple[int, int]:
        """Where the pointer is."""
        return self.desktop.input.pointer

    @property
    def pixels_written(self) -> int:
        """Pixels written to the framebuffer since the first full paint."""
        self._catch_up()
        return self._pixels_written

    @property
    def bytes_skipped(self) -> int:
        """Mouse bytes that were part of no packet."""
        return self._mouse_driver.bytes_skipped

    @property
    def framebuffer(self) -> Framebuffer:
        """Video memory, up to date: `memory` is the raw bytes, and `mode` describes them."""
        self._catch_up()
        return self.machine.framebuffer

    def screenshot(self) -> NDArray[np.uint8]:
        """The screen as a new (height, width, 3) RGB array."""
        return self.framebuffer.to_rgb()

    def feed(self, data: bytes, protocol: int = 0) -> None:
        """Take raw mouse bytes, cut anywhere, and compose a frame after each packet.

        `protocol` is the ID of the mouse that sent them: 0 for 3-byte packets, 3 or 4 for 4-byte.
        """
        if type(data) is not bytes:
            data = bytes(iter(data))
        self._mouse_driver.inject(data, protocol, self._play_untimed_packet)

    def replay(self, path: str | os.PathLike[str], protocol: int | None = None) -> None:
        """Play a trace in any format from now on, in this simulator's own mode and scene."""
        from wsbe.traces import open_trace

        start = self._clock.now
        with open_trace(Path(path), protocol=protocol) as trace:
            for chunk in trace:
                self.play(chunk if chunk.time is None else chunk._replace(time=start + chunk.time))

    def wait(self, seconds: float) -> None:
        """Let time pass on the input's clock, at once. Timers that come due fire."""
        self.run_until(self._clock.now + microseconds(seconds))

    def serve(self, path: str | os.PathLike[str]) -> Server:
        """Listen for clients on a Unix socket, until `close`. `pump` does their work."""
        from wsbe.server import Server

        if self._server:
            raise InputError(f"{path}: this simulator is serving already")
        self._server = Server(self.desktop, path)
        return self._server

    def pump(self) -> None:
        """Handle what clients have sent, then compose."""
        self.run_until(self._clock.now)

    def close(self) -> None:
        """Stop serving, and remove the socket."""
        if self._server:
            self._server.close()
            self._server = None

    # The rest of the `System` protocol, by which replays and the live window drive it.

    @property
    def next_timer(self) -> int | None:
        """When, on the machine's clock, the next timer is due."""
        return None if self._timers.due == math.inf else int(self._timers.due)

    def play(self, chunk: Chunk) -> None:
        """Take the next bytes of a trace."""
        if chunk.time is not None:
            self._advance_to(chunk.time)
        if chunk.device is Device.MOUSE:
            play = self._play_untimed_packet if chunk.time is None else self._play_packet
            self._mouse_driver.inject(chunk.data, chunk.protocol, play)
        else:
            self._keyboard_driver.receive(chunk.data)

    def run_until(self, time: int) -> None:
        """Move the clock forward, do all that is waiting or due, and compose."""
        self._advance_to(time)
        if self._server:
            self._server.pump()
        self._catch_up()

    def take_damage(self) -> list[Rect]:
        """What may have changed on the screen since the last call; at the first, all of it."""
        self._catch_up()
        damage, self._damage = self._damage, []
        return [self.desktop.bounds] if damage is None else damage

    def summary(self) -> dict[str, Any]:
        """The object that `wsbe replay --json` prints."""
        fields = ("title", "x", "y", "width", "height")
        return {
            "packets": self.packets,
            "frames": self.frames,
            "bytes_skipped": self.bytes_skipped,
            "pixels_written": self.pixels_written,
            "pointer": list(self.pointer),
            "windows": [{f: getattr(window, f) for f in fields} for window in self.desktop.windows],
        }

    def _take_packet(self, packet: DecoderState) -> bool:
        """Apply a packet, or a hot plug (False). Whoever drives the device composes the frame."""
        if is_packet := not packet.flags & RECONNECT:
            self.packets += 1
            self.frames += 1
        if self.on_packet:
            self.on_packet(packet)
        self.desktop.input.handle_packet(packet)
        self.desktop.settle()
        return is_packet

    def _take_key(self, event: KeyEvent) -> None:
        self.frames += 1
        self.desktop.input.handle_key(event)
        self.desktop.settle()

    def _play_packet(self, packet: DecoderState) -> None:
        is_packet = self._take_packet(packet)
        self._compose()
        if self.on_frame and is_packet:
            self.on_frame()

    def _play_untimed_packet(self, packet: DecoderState) -> None:
        time = self._clock.now + PACKET_INTERVAL
        if self._timers.due <= time:
            self._advance_to(time)
        else:  # The same, without a call that costs every packet 3%.
            self._clock.now = time
        self._play_packet(packet)

    def _act(self, action: Callable[[], None]) -> None:
        self._advance_to(self._clock.now + PACKET_INTERVAL)
        action()
        self._compose()

    def _advance_to(self, time: int) -> None:
        while self._timers.due <= time:
            if action := self._timers.take_next():
                self.desktop.guard.call(action)
                self.desktop.settle()
        if time > self._clock.now:
            self._clock.now = time

    def _catch_up(self) -> None:
        self.desktop.settle()
        self._compose()

    def _compose(self) -> None:
        screen = self.desktop.screen
        if self._damage is not None:
            self._damage += screen.list_damage()
            if len(self._damage) > MAX_DAMAGE_KEPT:
                self._damage = None
        self._pixels_written += screen.compose()
