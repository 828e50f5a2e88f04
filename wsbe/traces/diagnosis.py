"""Finds what went wrong in a trace, where, and most likely why."""

from collections import deque
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from fakeos.clock import MILLISECOND
from fakeos.mouse_commands import ACK
from fakeos.mouse_encoder import X_SIGN, Y_SIGN
from wsbe.kernel.decoder import HOT_PLUG, OVERFLOW, SILENCE_MS
from wsbe.traces.cutting import Found

MOST_LISTED = 10_000
SETTLED = 3
"""After this many sound packets, a new symptom has a new cause."""
HISTORY = 64
JUMP = 127
CHRONIC = 8
"""Skipping before this many packets running is no accident."""


class Kind(Enum):
    LOST_STEP = "lost step"
    STRAY_ACK = "stray acknowledgement"
    HOT_PLUG = "hot plug"
    OVERFLOW = "overflow"
    WRONG_SIZE = "wrong packet size"


class Anomaly(NamedTuple):
    kind: Kind
    line: int
    offset: int
    cause: str


@dataclass
class _Episode:
    """Symptoms that lie close together."""

    start: Found
    overflows: list[Found]
    skips: int = 0
    skipped: int = 0
    only_acks: bool = True
    after_silence: bool = False
    size: int = 3
    calm: int = 0


class Diagnosis:
    """Give it every packet, then call `finish`. A `wrong_size` explains all skipped bytes."""

    def __init__(self, wrong_size: str | None = None) -> None:
        self.anomalies: list[Anomaly] = []
        """The first MOST_LISTED of them."""
        self.count = 0
        self._wrong_size = wrong_size
        self._recent: deque[Found] = deque(maxlen=HISTORY)
        self._episode: _Episode | None = None

    def add(self, found: Found) -> None:
        if self._wrong_size and not self._recent:
            self._report(Kind.WRONG_SIZE, found, self._wrong_size)
        self._recent.append(found)
        if found.packet.skipped or found.packet.flags == OVERFLOW:
            self._note(found)
        elif self._episode:
            self._episode.calm += 1
        if self._episode and (self._episode.calm >= SETTLED or found.packet.flags & HOT_PLUG):
            self.finish()
        if found.packet.flags & HOT_PLUG:
            cause = "aa 00: the mouse was plugged in or reset, so it needs setting up again"
            self._report(Kind.HOT_PLUG, found, cause, len(found.packet.skipped))

    def finish(self) -> None:
        episode, self._episode = self._episode, None
        if not episode or (self._wrong_size and "kernel" not in self._wrong_size):
            return
        if episode.skips:
            # A first try at getting back in step may have failed. That is not a second fault.
            while self._is_later_symptom(episode.start):
                self.anomalies.pop()
                self.count -= 1
            kind, cause = _explain(episode)
            self._report(kind, episode.start, cause)
            return
        for found in episode.overflows:
            cause = "the mouse moved too far for one packet, so the motion is dropped"
            self._report(Kind.OVERFLOW, found, f"{cause}; raise the sample rate")

    def _note(self, found: Found) -> None:
        episode = self._episode = self._episode or _Episode(found, [])
        episode.calm = 0
        if not found.packet.skipped:
            episode.overflows += [found] * (len(episode.overflows) < MOST_LISTED)
            return
        episode.skips += 1
        episode.skipped += len(found.packet.skipped)
        episode.only_acks &= set(found.packet.skipped) == {ACK}
        before = self._recent[-2] if len(self._recent) > 1 else found
        episode.size = max(3, len(found.packet.data or before.packet.data))
        if episode.skips == 1:
            episode.after_silence = (
                found.packet.time - before.packet.time > SILENCE_MS * MILLISECOND
            )
        if episode.skips <= CHRONIC and found.packet.data:
            episode.start = min(episode.start, self._origin(found), key=lambda p: p.offset)

    def _origin(self, found: Found) -> Found:
        """The decoder notices late. The fault lies as far back as its new step still holds."""
        stream = b"".join(p.packet.skipped + p.packet.data for p in self._recent)
        size, signs = len(found.packet.data), X_SIGN | Y_SIGN
        at = len(stream) - size
        while at >= size and stream[at - size] | signs == found.packet.data[0] | signs:
            at -= size
        offset = self._recent[0].offset + at
        earlier = [p for p in self._recent if p.offset < offset] or [self._recent[0]]
        report = earlier[-2].packet.report if len(earlier) > 1 else None
        jumped = report and max(abs(report.dx), abs(report.dy)) > JUMP
        return earlier[-2] if jumped else earlier[-1]

    def _is_later_symptom(self, origin: Found) -> bool:
        if not 0 < self.count <= MOST_LISTED:
            return False
        last = self.anomalies[-1]
        return last.kind in (Kind.LOST_STEP, Kind.OVERFLOW) and last.offset >= origin.offset

    def _report(self, kind: Kind, found: Found, cause: str, further: int = 0) -> None:
        self.count += 1
        if self.count <= MOST_LISTED:
            self.anomalies.append(Anomaly(kind, found.line, found.offset + further, cause))


def _explain(episode: _Episode) -> tuple[Kind, str]:
    skipped, start = episode.skipped, episode.start
    outcome = f"{skipped:,} byte{'s' * (skipped > 1)} skipped"
    if episode.only_acks or (
        skipped == 1 and ACK in start.packet.data[1:] and not start.packet.skipped
    ):
        return Kind.STRAY_ACK, "fa: the driver sent a command and did not read the reply"
    if episode.skips >= CHRONIC:
        cause = f"packets of {episode.size} bytes stop fitting; the mouse's ID may have changed"
        return Kind.WRONG_SIZE, f"{cause} ({outcome})"
    if start.offset == 0 and start.packet.skipped:
        cause = "the trace starts in mid-packet, or with noise"
    elif episode.after_silence and start.packet.skipped:
        cause = "half a packet, then silence"
    elif skipped % episode.size == episode.size - 1:
        cause = "a byte was lost, as when an interrupt is missed or the port is read twice"
    elif skipped % episode.size == 1:
        cause = "a byte too many, as when a key's byte is taken for the mouse's or one is repeated"
    else:
        cause = "several bytes were lost or added"
    return Kind.LOST_STEP, f"{cause} ({outcome})"
