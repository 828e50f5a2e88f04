"""Gets past a boot loader's menu, and tells a loader that waits for a key from a slow OS.

A loader polls the BIOS while it waits, which QEMU emulates so slowly that even a countdown of five
seconds would take minutes.
"""

import re

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot.delivery import deliver
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.trial import trial
from wsbe.traces.formats.chunk import Chunk, Device

ADVICE = "probably waits at a boot menu or a login; give the keys that get past it with --before"
ENTER = b"\x1c\x9c"
MENU_KEYS = (b"\x1c", b"\xe0\x48", b"\xe0\x50")
"""Enter, Up and Down. A user's keys that start with one of these are meant for the menu."""

BIOS_KEY_QUEUE, QUEUE_WITH_ENTER = 0x41A, bytes.fromhex("1e00 2000 0d1c")
"""Where the queue starts and ends, and the character and scancode of its one key."""

TEXT_MEMORY, ROW_BYTES, ROWS = 0xB8000, 160, 25
"""In VGA's text mode, each of a row's 80 characters is followed by a byte for its colours."""
GRUBS_TITLE, TITLE_ROWS = b"GNU GRUB", 3
FIRMWARES_FIRST_IRQS = ("00", "08", "68")
"""The first PIC's first vector at power-on, under a BIOS and under UEFI."""

KEYBOARD_VECTOR = 4 * 0x16
"""Where the address of the BIOS's keyboard service is kept."""
TRAP_ADDRESS, TRAP = 0x4F0, b"\xfa\xf4"
"""`cli; hlt`, in bytes that the BIOS leaves to programs."""
LONGEST_POLL_GAP = 60 * MILLISECOND
"""A loader that halts between two polls is woken by the BIOS's timer every 55 ms."""
PROMPT_TIMEOUT = SECOND + 100 * MILLISECOND
"""A countdown changes the screen sooner."""


def shows_grubs_menu(machine: Machine) -> bool:
    """An ISO that is made from the usual `grub.cfg` waits there for ever."""
    return GRUBS_TITLE in machine.qemu.read_memory(TEXT_MEMORY, TITLE_ROWS * ROW_BYTES)[::2]


def text_on_screen(machine: Machine) -> list[str]:
    """The lines that are not empty, if the card is in text mode."""
    if not machine.display.shows_text():
        return []
    cells = machine.qemu.read_memory(TEXT_MEMORY, ROWS * ROW_BYTES)
    rows = (cells[at : at + ROW_BYTES : 2] for at in range(0, len(cells), ROW_BYTES))
    return [line for row in rows if (line := row.decode("cp437").strip("\0 "))]


def has_taken_the_interrupts(machine: Machine) -> bool:
    """An OS soon moves the PIC's vectors, which a loader leaves where the firmware has them."""
    first_irq = re.search(r"pic0: .*? irq_base=(\w+)", machine.qemu.monitor("info pic"))
    return bool(first_irq and first_irq[1] not in FIRMWARES_FIRST_IRQS)


def press_enter(machine: Machine) -> None:
    """Choose a menu's default entry."""
    if machine.controller.state.is_present:
        deliver(machine, Device.KEYBOARD, ENTER)
    elif not machine.description.is_uefi:
        # Such a PC has a USB keyboard, whose keys the BIOS puts into the same queue.
        machine.qemu.write_memory(BIOS_KEY_QUEUE, QUEUE_WITH_ENTER)


def asks_for_a_key(machine: Machine) -> bool:
    """Whether the BIOS's keyboard service is about to be called. A trial makes it a trap."""

    def set_trap(machine: Machine) -> None:
        machine.qemu.write_memory(TRAP_ADDRESS, TRAP)
        machine.qemu.write_memory(KEYBOARD_VECTOR, TRAP_ADDRESS.to_bytes(4, "little"))

    start, wait = machine.save(), [Chunk(Device.MOUSE, b"", LONGEST_POLL_GAP)]
    with machine.aside(start):
        failure = trial(machine, start, wait, prepare=set_trap, waits_for_driver=False).failure
    return bool(failure and failure.address == TRAP_ADDRESS + len(TRAP) - 1)


class KeyPrompt:
    """Watches a boot for a loader that does nothing but poll the keyboard."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.reset()

    @property
    def is_shown(self) -> bool:
        """One call proves nothing, as a loader may only be throwing old keys away."""
        return self._calls_in_a_row >= 2

    def reset(self) -> None:
        """The machine has just done something other than poll."""
        self._still_since = self._machine.now
        self._next_trial = self._still_since + PROMPT_TIMEOUT
        self._calls_in_a_row = 0

    def look(self) -> None:
        """The machine is still busy, with nothing to show for it."""
        now = self._machine.now
        if now < self._next_trial or self.is_shown:
            return
        if asks_for_a_key(self._machine):
            self._calls_in_a_row += 1
        else:
            self._calls_in_a_row = 0
            # Ever fewer trials keep their cost to a slow OS small.
            self._next_trial = now + (now - self._still_since)
