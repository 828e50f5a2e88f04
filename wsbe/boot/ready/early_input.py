"""A hand that will not wait: keys and moves all through a boot, for the oddity `early-input`.

Nothing is sent while a byte lies unread, so the OS never meets more than one key or one packet.
"""

from fakeos.clock import MILLISECOND
from fakeos.mouse_encoder import pack
from wsbe.boot.delivery import deliver
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.ready.loaders import has_taken_the_interrupts
from wsbe.traces.formats.chunk import Device

GAP = 5 * MILLISECOND
"""A kernel may take only a few of these from its loader's last call to its drivers' set-up."""
AFTER_THE_MOUSE_IS_ON = 200 * MILLISECOND
ENTER_RELEASED = b"\x9c"
"""It follows each choice at a boot menu, and no loader or shell does anything with it."""
PRESS, RELEASE = b"\x0d", b"\x8d"
MOST_PRESSES = 8


class EarlyInput:
    def __init__(self, machine: Machine, may_type: bool) -> None:
        """Without `may_type` no key is pressed, as that would spoil the line of --before."""
        self._machine = machine
        self._presses_left = MOST_PRESSES if may_type else 0
        self._is_pressed = False
        self._turn = self._packets = 0
        self._end: int | None = None
        self.due: int | None = machine.now
        """When `send_if_due` should next be called, or None once all has been sent."""

    def send_if_due(self) -> None:
        machine = self._machine
        if self.due is None or machine.now < self.due:
            return
        self.due = machine.now + GAP
        if self._end and machine.now > self._end:
            self.due = None
        elif not machine.controller.unread():
            self._send()

    def _send(self) -> None:
        machine, state = self._machine, self._machine.controller.state
        self._turn += 1
        if state.reporting and not self._end:
            self._end = machine.now + AFTER_THE_MOUSE_IS_ON
        if self._turn % 2 and not state.obstacle(Device.MOUSE):
            self._packets += 1
            way = 2 if self._packets % 2 else -2
            deliver(machine, Device.MOUSE, pack(way, way, 0, 0, state.mouse_id))
        elif not state.obstacle(Device.KEYBOARD):
            deliver(machine, Device.KEYBOARD, self._next_key())

    def _next_key(self) -> bytes:
        if self._is_pressed:
            self._is_pressed = False
            return RELEASE
        # A press would stop a loader's countdown, so those wait until the OS has the interrupts.
        if self._presses_left and has_taken_the_interrupts(self._machine):
            self._presses_left, self._is_pressed = self._presses_left - 1, True
            return PRESS
        return ENTER_RELEASED
