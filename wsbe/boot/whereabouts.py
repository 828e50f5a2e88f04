"""Tells what an OS that still runs is busy with, from many looks at its processor."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from wsbe.boot.failure import place_in_words
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import OSStopped
from wsbe.play.waiting import run_until

WATCHED, GAP = 420, 7
"""For how many microseconds the processor is looked at, and how often."""
SMALL_LOOP_PLACES = 16
LOCAL_BYTES = 64
"""Unoptimised code keeps a loop's counter on the stack, within so many bytes of its top."""
READ_PORT, READ_PORT_DX = 0xE4, 0xEC
"""The first bytes of the instructions `in al, PORT` and `in al, dx`."""


class Whereabouts(NamedTuple):
    words: str
    """They go on from "the OS", as in "is halted at 0x100240 in idle"."""
    stuck_at: int | None
    """The address that those words name, if the OS does nothing but go round a small loop there."""
    polled_port: int | None
    addresses: frozenset[int]
    """All the places at which it was met."""
    is_counting: bool
    """Whether it was met at one place with other values, as in a wait with a limit."""

    def __str__(self) -> str:
        return self.words


def whereabouts(machine: Machine) -> Whereabouts:
    """The machine is left as it is."""
    halts, works = Counter[int](), Counter[int]()
    reads: dict[int, int] = {}
    states: set[tuple[str, bytes]] = set()

    def look() -> None:
        processor = machine.processor()
        if processor.halted:
            halts[processor.address - 1] += 1
            return
        works[processor.address] += 1
        stack = machine.qemu.read_virtual(processor.register("SP"), LOCAL_BYTES)
        states.add((processor.registers, stack))
        instruction, operand = machine.qemu.read_virtual(processor.address, 2).ljust(2)
        if instruction in (READ_PORT, READ_PORT_DX):
            port = operand if instruction == READ_PORT else processor.register("DX") & 0xFFFF
            reads[processor.address] = port

    present, port = machine.save(), None
    with machine.aside(present):
        with suppress(OSStopped):
            run_until(machine, look, WATCHED, lambda _: GAP)
        machine.restore(present)
    if halts.total() > works.total():
        doing, address = "is halted", halts.most_common()[0][0]
    elif reads:
        read = max(reads, key=works.__getitem__)
        port = reads[read]
        # The read may be a function of its own, which says little, so its caller is named.
        often = [address for address, count in works.items() if count > 1] or [read]
        doing, address = f"polls port {port:#x}", max(often, key=lambda at: abs(at - read))
    else:
        doing, address = "is running", works.most_common()[0][0]
    words = f"{doing} {place_in_words(machine, address)}"
    stuck_at = address if not halts and len(works) <= SMALL_LOOP_PLACES else None
    return Whereabouts(words, stuck_at, port, frozenset(works), len(states) > len(works) + 2)
