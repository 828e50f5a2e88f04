"""Breaks a trace as real hardware and drivers do, the same way for the same seed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from random import Random

from fakeos.errors import InputError
from fakeos.mouse_commands import ACK, RECONNECTED
from wsbe.traces.formats.chunk import Chunk, Device

MOST_LISTED = 8


class InjectedFault(Enum):
    LOST = "lost"
    DOUBLED = "doubled"
    STRAY = "stray"
    HOT_PLUG = "hotplug"


@dataclass(frozen=True)
class FaultPlan:
    """A plan to put one fault, of one of these kinds, somewhere in every so many packets."""

    seed: int
    kinds: tuple[InjectedFault, ...] = tuple(InjectedFault)
    every: int = 20

    @classmethod
    def parse(cls, text: str) -> "FaultPlan":
        """Read `7`, or `7,lost,stray,every=50`."""
        seed, every, kinds = 0, cls.every, []
        for word in text.lower().replace(" ", "").split(","):
            try:
                if word.startswith("every="):
                    every = int(word.removeprefix("every="))
                elif word.removeprefix("seed=").isdigit():
                    seed = int(word.removeprefix("seed="))
                else:
                    kinds.append(InjectedFault(word))
            except ValueError:
                every = 0
            if every < 1:
                names = ", ".join(fault.value for fault in InjectedFault)
                raise InputError(f"faults: {word!r} is not a seed, every=N or one of {names}")
        return cls(seed, tuple(kinds or InjectedFault), every)


def inject(packets: Iterable[Chunk], plan: FaultPlan, notes: list[str]) -> Iterator[Chunk]:
    """Add faults to chunks of one packet each, and in the end a note that lists the first few."""
    random = Random(plan.seed)
    number = victim = count = 0
    unplugged = False
    listed: list[str] = []
    for chunk in packets:
        if chunk.device is Device.MOUSE and unplugged:
            # No driver is here to knock again, so the mouse stays a plain one.
            has_wheel = chunk.protocol and len(chunk.data) >= 4
            chunk = chunk._replace(data=chunk.data[:-1] if has_wheel else chunk.data, protocol=0)
        if chunk.device is Device.MOUSE and chunk.data:
            if number % plan.every == 0:
                victim = number + 1 + random.randrange(plan.every)
            number += 1
            if number == victim:
                fault = random.choice(plan.kinds)
                count += 1
                if count <= MOST_LISTED:
                    listed.append(f"{fault.value} at packet {number}")
                if fault is InjectedFault.HOT_PLUG:
                    unplugged = True
                    chunk = chunk._replace(data=chunk.data + RECONNECTED)
                else:
                    chunk = chunk._replace(data=_damaged(chunk.data, fault, random))
        yield chunk
    more = f", and {count - len(listed):,} more" if count > len(listed) else ""
    notes.append(f"faults: {', '.join(listed)}{more}" if count else "too short to get a fault")


def _damaged(packet: bytes, fault: InjectedFault, random: Random) -> bytes:
    at = random.randrange(len(packet))
    if fault is InjectedFault.LOST:
        return packet[:at] + packet[at + 1 :]
    # A stray byte is an acknowledgement that nobody read, or a scancode from the shared port.
    is_doubled = fault is InjectedFault.DOUBLED
    extra = packet[at] if is_doubled else random.choice((ACK, random.randrange(256)))
    return packet[:at] + bytes((extra,)) + packet[at:]
