"""`--all-modes`: one trace in every pixel format, held against the plainest."""

import os
from array import array
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.video import Mode
from wsbe.guest.build import Program
from wsbe.guest.failure import GuestFailed
from wsbe.guest.process import RunSettings
from wsbe.guest.system import Guest
from wsbe.play.player import Moment, Player
from wsbe.traces.formats.chunk import Chunk, Header

PADDING = 64
FIVE_BITS = 0xF8


@dataclass
class Outcome:
    """How the guest did in one mode."""

    mode: Mode
    picture: NDArray[np.uint8] | None = None
    """The last frame; or, if that one is right, the first that is not."""
    differs_at: int | None = None
    """The first packet whose frame differs; 0 for the frame before any."""
    failure: GuestFailed | None = None

    @property
    def passed(self) -> bool:
        return self.differs_at is None and not self.failure

    @property
    def name(self) -> str:
        mode = self.mode
        rows = "tight" if mode.pitch == mode.width * mode.bytes_per_pixel else "padded"
        return f"{mode} {mode.order} pitch {mode.pitch} ({rows})"

    @property
    def verdict(self) -> str:
        if self.failure:
            where = "".join(f", in {file}:{line}" for file, line, _ in self.failure.stack[:1])
            return f"fails: {self.failure}{where}"
        if self.differs_at is None:
            return "same"
        return (
            f"differs from packet {self.differs_at}"
            if self.differs_at
            else "differs from the start"
        )

    def summary(self) -> dict[str, Any]:
        return {
            "mode": str(self.mode),
            "order": self.mode.order,
            "pitch": self.mode.pitch,
            "same": self.passed,
            "differs_at": self.differs_at,
            "failure": self.failure.summary() if self.failure else None,
        }


def every_mode(like: Mode) -> list[Mode]:
    """Sixteen modes of one size. The first has 32 bits, a tight pitch and the order of `like`."""
    modes = []
    for depth, order in product((32, 24, 16, 15), (like.order, like.order[::-1])):
        tight = Mode.parse(f"{like.width}x{like.height}x{depth}", None, order)
        # As on real cards, a padded row of 24-bit pixels need not hold a whole number of them.
        modes += [tight, replace(tight, pitch=tight.pitch + -tight.pitch % PADDING + PADDING)]
    return modes


def compare_modes(
    program: Program, header: Header, chunks: Sequence[Chunk], settings: RunSettings
) -> Iterator[Outcome]:
    """Hold every frame of each mode against that of the first mode."""
    modes, reference = every_mode(header.video()), array("I")

    def play(mode: Mode) -> Outcome:
        guest = Guest(lambda: program, mode, settings, header, kept_bits=FIVE_BITS)
        with Player(guest) as player:
            judge = _Judge(player, guest, reference, is_reference=mode is modes[0])
            player.on_frame.append(judge.look)
            with suppress(GuestFailed):
                for chunk in chunks:
                    player.play(chunk)
            return replace(judge.finish(), failure=guest.failure)

    yield play(modes[0])
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        yield from pool.map(play, modes[1:])
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _Judge:
    """Compares the hashes of frames at five bits a channel, which every mode has."""

    def __init__(
        self, player: Player, guest: Guest, reference: "array[int]", is_reference: bool
    ) -> None:
        self._player, self._guest = player, guest
        self._reference, self._is_reference = reference, is_reference
        self._outcome = Outcome(guest.screen().mode)
        self._frames = 0
        self.look()

    def look(self, _: Moment | None = None) -> None:
        crc, frame = self._guest.take_hash(), self._frames
        self._frames += 1
        if self._is_reference:
            self._reference.append(crc)
        # A reference that failed has no later frames.
        self._is_right = frame >= len(self._reference) or self._reference[frame] == crc
        if not self._is_right and self._outcome.differs_at is None:
            self._outcome.differs_at = self._player.packets
            self._outcome.picture = self._guest.screen().to_rgb()

    def finish(self) -> Outcome:
        self.look()
        if not self._is_right or self._outcome.picture is None:
            self._outcome.picture = self._guest.screen().to_rgb()
        return self._outcome
