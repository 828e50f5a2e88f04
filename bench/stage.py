"""A simulator's layers handed to a compositor in C, and scripts for it to play: see stage.c."""

import ctypes
import weakref
from collections.abc import Iterable
from enum import IntEnum
from itertools import accumulate
from unittest import mock

import numpy as np

import wsbe
from bench.harness import Timer, busy
from bench.native import CLook, CRect, describe, library
from bench.scenes import wander
from fakeos.framebuffer import Framebuffer
from wsbe import theme
from wsbe.desktop.window_layer import Level
from wsbe.kernel.screen import Look
from wsbe.kernel.surface import Surface
from wsbe.ui.color import premultiplied


class Do(IntEnum):
    MOVE = 0
    RAISE = 1
    COMPOSE = 2
    HIT = 3


Step = tuple[Do, int, int, int]
"""What to do, to which layer, and where."""
Script = list[list[Step]]
"""The steps for each packet."""

COMPOSE = (Do.COMPOSE, 0, 0, 0)


class Layers:
    """What a simulator shows, bottom to top. No window of it may have been raised yet."""

    def __init__(self, sim: wsbe.Simulator) -> None:
        self.mode = sim.framebuffer.mode
        looks = dict(sim.desktop.screen.looks)
        for number, look in looks.items():
            if window := sim.desktop.stack.by_layer.get(number):
                x, y = window.x - look.input.x, window.y - look.input.y
                looks[number] = look._replace(area=look.area._replace(x=x, y=y))
            elif look.level == Level.WALLPAPER and look.opaque.empty:  # A change keeps the level.
                looks[number] = look._replace(level=Level.CURSOR)
        self.numbers = sorted(looks, key=lambda number: (looks[number].level, number))
        self.looks = [looks[number] for number in self.numbers]
        self.windows = [at for at, look in enumerate(self.looks) if look.level == Level.NORMAL]
        self.cursor = len(self.looks) - 1
        self._sim = sim

    def cursor_moves(self) -> Script:
        """Around a corner of the top window, so that the cursor crosses what lies below too."""
        x, y, *_ = self.looks[self.windows[-1]].area
        return _wandering([(self.cursor, x, y + 40)], reach=40)

    def drag(self) -> Script:
        """The top window, with the cursor on it."""
        top = self.windows[-1]
        x, y, *_ = self.looks[top].area
        return _wandering([(top, x, y), (self.cursor, x + 100, y + 30)], reach=36)

    def raises(self) -> Script:
        """The bottom window comes to the top, until the order is as it was."""
        return [[(Do.RAISE, layer, 0, 0), COMPOSE] for layer in self.windows]

    def recorded(self, packets: Iterable[bytes]) -> Script:
        """What the simulator asks of its kernel for these packets."""
        script: Script = []
        screen, position = self._sim.desktop.screen, {n: at for at, n in enumerate(self.numbers)}
        with (
            mock.patch.object(screen, "move", wraps=screen.move) as move,
            mock.patch.object(screen, "raise_", wraps=screen.raise_) as raise_,
        ):
            for packet in packets:
                self._sim.feed(packet)
                steps = [(Do.RAISE, position[c.args[0]], 0, 0) for c in raise_.call_args_list]
                steps += [(Do.MOVE, position[c.args[0]], *c.args[1:]) for c in move.call_args_list]
                script.append([*steps, COMPOSE])
                move.reset_mock()
                raise_.reset_mock()
        return script


class Stage:
    """One compositor, by its name in C, with a framebuffer of its own."""

    def __init__(self, compositor: str, layers: Layers, simd: bool = True) -> None:
        self.framebuffer = Framebuffer(layers.mode)
        self._library = library(simd)
        self._in_use_by_c = layers, (CLook * len(layers.looks))(*map(_to_c, layers.looks))
        opened = self._library.stage_open(
            ctypes.byref(ctypes.c_char.in_dll(self._library, compositor)),
            ctypes.byref(describe(self.framebuffer)),
            ctypes.c_uint32(premultiplied(theme.DESKTOP)),
            self._in_use_by_c[1],
            len(layers.looks),
        )
        self._c = ctypes.c_void_p(opened)
        weakref.finalize(self, self._library.stage_close, self._c)

    def play(self, script: Script) -> int:
        """Returns the layer that the last hit test found, or -1."""
        return int(self._library.stage_play(self._c, *_flattened(script)))

    def timer(self, script: Script) -> Timer:
        """The time of one packet, with the caches warm."""
        steps = _flattened(script)
        once = busy(lambda: self._library.stage_play(self._c, *steps))
        times = max(1, round(0.001 / once()))
        steps = _flattened(script * times)
        return busy(lambda: self._library.stage_play(self._c, *steps), len(script) * times)


def check_same_frames(ours: Stage, theirs: Stage, script: Script, samples: int = 4) -> None:
    """Play a script on both, and compare frames at even intervals."""
    stride = -(-len(script) // samples)
    for start in range(0, len(script), stride):
        for stage in (ours, theirs):
            stage.play(script[start : start + stride])
        if not same_picture(ours.framebuffer, theirs.framebuffer):
            raise AssertionError(f"the frames differ within {start + stride} packets")


def same_picture(a: Framebuffer, b: Framebuffer) -> bool:
    if a.mode.depth == 32:  # The fourth byte is not shown.
        return not np.any((a.memory.view(np.uint32) ^ b.memory.view(np.uint32)) & 0xFFFFFF)
    return np.array_equal(a.memory, b.memory)


def _wandering(starts: list[tuple[int, int, int]], reach: int) -> Script:
    """Some layers move together, each from its own start."""
    across, down = (accumulate(axis) for axis in zip(*wander(reach), strict=True))
    return [
        [*((Do.MOVE, layer, x + dx, y + dy) for layer, x, y in starts), COMPOSE]
        for dx, dy in zip(across, down, strict=True)
    ]


def _flattened(script: Script) -> tuple[ctypes.c_void_p, int]:
    steps = np.array([step for packet in script for step in packet], np.int32)
    return steps.ctypes.data_as(ctypes.c_void_p), len(steps)


def _to_c(look: Look) -> CLook:
    def field(value: object) -> object:
        if isinstance(value, Surface):
            return ctypes.pointer(describe(value))
        return CRect(*value) if isinstance(value, tuple) else value

    return CLook(*map(field, look))
