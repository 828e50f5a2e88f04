"""Tells what an OS that still runs is busy with, from many looks at its processor."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from wsbe.boot.failure import place_in_words
from wsbe.boot.qemu.controller import STATUS
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.waiting import run_until

WATCHED, GAP = 700, 7
"""For how many microseconds the processor is looked at, and how often."""
READ_PORT, READ_PORT_DX = b"\xe4", b"\xec"
"""The instructions `in al, PORT` and `in al, dx`."""


class Whereabouts(NamedTuple):
    words: str
    """They go on from "the OS", as in "is halted at 0x100240 in idle"."""
    polls_the_controller: bool

    def __str__(self) -> str:
        return self.words


def whereabouts(machine: Machine) -> Whereabouts:
    """The machine is left as it is."""
    halts, works, polls = Counter[int](), Counter[int](), Counter[int]()

    def look() -> None:
        processor = machine.processor()
        code = machine.qemu.read_virtual(processor.address, 2)
        reads_dx = code[:1] == READ_PORT_DX and processor.register("DX") & 0xFFFF == STATUS
        if processor.halted:
            halts[processor.address - 1] += 1
        else:
            is_polling = reads_dx or code == READ_PORT + bytes([STATUS])
            (polls if is_polling else works)[processor.address] += 1

    present = machine.save()
    with machine.aside(present):
        with suppress(OSStopped):
            run_until(machine, look, WATCHED, lambda _: GAP)
        machine.restore(present)
    if halts.total() > works.total() + polls.total():
        doing, address = "is halted", halts.most_common()[0][0]
    elif polls:
        # The read may be a function of its own, which says little, so its caller is named.
        read = polls.most_common()[0][0]
        doing, address = "polls port 0x64", max(works or polls, key=lambda at: abs(at - read))
    else:
        doing, address = "is running", works.most_common()[0][0]
    return Whereabouts(f"{doing} {place_in_words(machine, address)}", doing.startswith("polls"))
