"""A PS/2 mouse that speaks bytes."""

from enum import IntFlag

from fakeos.mouse_commands import (
    ACK,
    ARGUMENTS,
    ERROR,
    KNOCKS,
    NAK,
    SELF_TEST_PASSED,
    Command,
    MouseSettings,
)
from fakeos.mouse_encoder import REACH, encode, pack
from fakeos.port import Port

DEFAULT_RESOLUTION = 2
"""4 counts a millimetre. Each step up or down doubles or halves that."""
SCALED_2_1 = (0, 1, 1, 3, 6, 9)
COMMANDS = frozenset(Command)


class Button(IntFlag):
    """A mouse button, or several."""

    NONE = 0
    LEFT = 1
    RIGHT = 2
    MIDDLE = 4
    BACK = 8
    FORWARD = 16


class Mouse:
    """A five-button wheel mouse. It starts as a plain one, ID 0, and silent until enabled."""

    def __init__(self, counted_at: int | None = None, is_scaled: bool = False) -> None:
        """Reports that come from a recording may have a resolution or 2:1 scaling in them already.

        If the host asks for that same setting, it is not applied a second time.
        """
        self._counted_at, self._is_scaled = counted_at, is_scaled
        self.port = Port()
        self._held = 0
        self._unread = (0, 0, 0)
        """Motion and wheel that no packet has carried, for `READ_DATA`."""
        self._power_on()

    @property
    def buttons(self) -> Button:
        """The buttons that are down."""
        return Button(self._held)

    def report(
        self, dx: int = 0, dy: int = 0, buttons: int | None = None, wheel: int = 0, hwheel: int = 0
    ) -> None:
        """Move, scroll, then hold `buttons` (None: the same as before).

        Motion is in counts at the default resolution. `dy` counts down the screen, `wheel` toward
        the user and `hwheel` to the right.
        """
        settings, held = self._settings, self._held
        buttons = held if buttons is None else int(buttons)
        if settings.resolution is not None and settings.resolution != self._counted_at:
            dx, dy = self._count(dx, dy, settings.resolution)
        if settings.remote or self._wrapping or not settings.reporting:
            x, y, turns = self._unread
            self._unread, self._held = (x + dx, y + dy, turns + wheel), buttons
            return
        if settings.scaled and not self._is_scaled:
            dx, dy = _scale(dx), _scale(dy)
        packets = encode(dx, dy, buttons, wheel, hwheel, self.id, held)
        self._held = buttons
        for packet in packets:
            self._last_sent = packet
            self.port.send(packet)

    def write(self, byte: int) -> None:
        """Take a command, or a command's argument, from the host. The reply goes to the port."""
        self.port.send(self._answer(byte))

    def _power_on(self) -> None:
        self.id = 0
        self._settings = MouseSettings()
        self._wrapping = self._refused = False
        self._awaiting: Command | None = None
        self._knock: tuple[int, ...] = ()
        self._unread = (0, 0, 0)
        self._remainder = (0, 0)
        self._last_sent = bytes((SELF_TEST_PASSED, self.id))

    def _answer(self, byte: int) -> bytes:
        if byte == Command.RESET:
            self.port.clear()
            self._power_on()
            return bytes((ACK,)) + self._last_sent
        if self._wrapping and byte != Command.RESET_WRAP_MODE:
            return bytes((byte,))
        if byte == Command.RESEND:
            return self._last_sent
        if byte not in (ARGUMENTS[self._awaiting] if self._awaiting else COMMANDS):
            if self._refused:
                self._refused, self._awaiting = False, None
                return bytes((ERROR,))
            self._refused = True
            return bytes((NAK,))
        self._refused = False
        awaiting = self._awaiting
        data = self._take_argument(awaiting, byte) if awaiting else self._obey(Command(byte))
        self._last_sent = data or bytes((ACK,))
        return bytes((ACK,)) + data

    def _obey(self, command: Command) -> bytes:
        """Carry out a command, and return what follows its acknowledgement."""
        if command not in (Command.READ_DATA, Command.SET_SCALING_1_1, Command.SET_SCALING_2_1):
            self._unread = (0, 0, 0)
        self._settings = self._settings.after(command)
        self._awaiting = command if command in ARGUMENTS else None
        self._wrapping = command is Command.SET_WRAP_MODE
        match command:
            case Command.GET_ID:
                return bytes((self.id,))
            case Command.GET_STATUS:
                return self._status()
            case Command.READ_DATA:
                return self._read_data()
        return b""

    def _take_argument(self, command: Command, value: int) -> bytes:
        self._settings, self._awaiting = self._settings.after(command, value), None
        if command is Command.SET_SAMPLE_RATE:
            self._hear_knock(value)
        return b""

    def _hear_knock(self, rate: int) -> None:
        heard = (*self._knock, rate)
        if heard == KNOCKS[3]:
            self.id = 3
        elif heard == KNOCKS[4]:
            self.id = 4
        unfinished = any(heard in (knock[:1], knock[:2]) for knock in KNOCKS.values())
        self._knock = heard if unfinished else ()

    def _status(self) -> bytes:
        settings = self._settings
        flags = settings.remote << 6 | settings.reporting << 5 | settings.scaled << 4
        # The status byte orders the buttons differently from a packet.
        for bit, button in enumerate((Button.RIGHT, Button.MIDDLE, Button.LEFT)):
            flags |= (button in self.buttons) << bit
        resolution = DEFAULT_RESOLUTION if settings.resolution is None else settings.resolution
        return bytes((flags, resolution, settings.sample_rate))

    def _read_data(self) -> bytes:
        """One packet of the motion since the last; what does not fit waits for the next."""
        x, y, turns = self._unread
        dx, dy = min(max(x, -REACH), REACH), min(max(y, -REACH), REACH)
        wheel = min(max(turns, -8), 7)
        self._unread = (x - dx, y - dy, turns - wheel)
        return pack(dx, dy, self._held, wheel, self.id)

    def _count(self, dx: int, dy: int, resolution: int) -> tuple[int, int]:
        """Motion at the resolution set, keeping fractions of a count for later."""
        counts_per_mm = 1 << resolution
        dx, rest_x = divmod(dx * counts_per_mm + self._remainder[0], 1 << DEFAULT_RESOLUTION)
        dy, rest_y = divmod(dy * counts_per_mm + self._remainder[1], 1 << DEFAULT_RESOLUTION)
        self._remainder = (rest_x, rest_y)
        return dx, dy


def _scale(counts: int) -> int:
    size = abs(counts)
    scaled = SCALED_2_1[size] if size < len(SCALED_2_1) else 2 * size
    return scaled if counts >= 0 else -scaled
