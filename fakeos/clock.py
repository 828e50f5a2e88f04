"""The machine's time. It comes with the input, so a replay always sees the same."""

from dataclasses import dataclass

MILLISECOND = 1_000
SECOND = 1_000_000
PACKET_INTERVAL = 10 * MILLISECOND
"""How far apart packets are taken to be where the input has no times."""


@dataclass(slots=True)
class Clock:
    now: int = 0
    """Microseconds since power-on."""
