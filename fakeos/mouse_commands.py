"""What a host can say to a PS/2 mouse, the settings that it changes, and the replies."""

from dataclasses import dataclass, replace
from enum import IntEnum


class Command(IntEnum):
    SET_SCALING_1_1 = 0xE6
    SET_SCALING_2_1 = 0xE7
    SET_RESOLUTION = 0xE8
    GET_STATUS = 0xE9
    SET_STREAM_MODE = 0xEA
    READ_DATA = 0xEB
    RESET_WRAP_MODE = 0xEC
    SET_WRAP_MODE = 0xEE
    SET_REMOTE_MODE = 0xF0
    GET_ID = 0xF2
    SET_SAMPLE_RATE = 0xF3
    ENABLE_REPORTING = 0xF4
    DISABLE_REPORTING = 0xF5
    SET_DEFAULTS = 0xF6
    RESEND = 0xFE
    RESET = 0xFF


ACK = 0xFA
NAK = 0xFE
"""The reply to a byte that makes no sense."""
ERROR = 0xFC
"""The reply to a second such byte in a row."""
SELF_TEST_PASSED = 0xAA
RECONNECTED = bytes((SELF_TEST_PASSED, 0))
"""What a mouse sends, unasked, when it is plugged in."""

ARGUMENTS = {
    Command.SET_RESOLUTION: (0, 1, 2, 3),
    Command.SET_SAMPLE_RATE: (10, 20, 40, 60, 80, 100, 200),
}
"""The commands that a second byte follows, with its valid values."""

KNOCKS = {3: (200, 100, 80), 4: (200, 200, 80)}
"""The sample rates that turn on each device ID."""


@dataclass(frozen=True, slots=True)
class MouseSettings:
    """The settings of a mouse. The emulated mouse and the readers of logs both keep these."""

    sample_rate: int = 100
    resolution: int | None = None
    """The resolution is None until the host sets one."""
    scaled: bool = False
    reporting: bool = False
    remote: bool = False

    def after(self, command: int, argument: int | None = None) -> "MouseSettings":
        """Return the settings after a command. One that lacks its argument changes nothing."""
        match command:
            case Command.RESET | Command.SET_DEFAULTS:
                return MouseSettings()
            case Command.SET_SCALING_1_1 | Command.SET_SCALING_2_1:
                return replace(self, scaled=command == Command.SET_SCALING_2_1)
            case Command.SET_STREAM_MODE | Command.SET_REMOTE_MODE:
                return replace(self, remote=command == Command.SET_REMOTE_MODE)
            case Command.ENABLE_REPORTING | Command.DISABLE_REPORTING:
                return replace(self, reporting=command == Command.ENABLE_REPORTING)
            case Command.SET_RESOLUTION if argument in ARGUMENTS[Command.SET_RESOLUTION]:
                return replace(self, resolution=argument)
            case Command.SET_SAMPLE_RATE if argument is not None:
                return replace(self, sample_rate=argument)
        return self
