"""Gets past GRUB's menu, at which an ISO made from the usual `grub.cfg` waits for ever.

GRUB polls the BIOS while it waits, which QEMU emulates so slowly that even a countdown of five
seconds would take minutes.
"""

from wsbe.boot.machine import Machine
from wsbe.traces.formats.chunk import Device

TEXT_MEMORY, ROW_BYTES = 0xB8000, 160
"""In VGA's text mode, each of a row's 80 characters is followed by a byte for its colours."""
TITLE, TITLE_ROWS = b"GNU GRUB", 3
ENTER = b"\x1c\x9c"
MENU_KEYS = (b"\x1c", b"\xe0\x48", b"\xe0\x50")
"""Enter, Up and Down. A user's keys that start with one of these are meant for the menu."""


class GrubMenu:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._is_passed = False

    def pass_if_shown(self) -> bool:
        """Choose the default entry, as the countdown would. Returns whether it did so just now."""
        machine = self._machine
        if self._is_passed or machine.controller.setup.ever_enabled:
            return False
        if TITLE in machine.qemu.read_memory(TEXT_MEMORY, TITLE_ROWS * ROW_BYTES)[::2]:
            self._is_passed = True
            machine.controller.send(Device.KEYBOARD, machine.controller.setup.keys(ENTER))
        return self._is_passed
