"""A PS/2 keyboard that speaks bytes."""

from enum import IntEnum, IntFlag

from fakeos.errors import InputError
from fakeos.mouse_commands import ACK, NAK, SELF_TEST_PASSED
from fakeos.port import Port
from fakeos.scancodes import PAUSE_SEQUENCE, SCANCODES, SYSRQ, sequence, translate

KEYBOARD_ID = (0xAB, 0x83)
SCANCODE_SET = 2
EXTENDED_SHIFT = 0xE012
"""No key: the Shift that Print Screen pretends to hold, as it had to on the first PC."""


class KeyboardCommand(IntEnum):
    SET_LEDS = 0xED
    ECHO = 0xEE
    SELECT_SET = 0xF0
    GET_ID = 0xF2
    SET_REPEAT = 0xF3
    ENABLE = 0xF4
    DISABLE = 0xF5
    SET_DEFAULTS = 0xF6
    RESEND = 0xFE
    RESET = 0xFF


class Led(IntFlag):
    NONE = 0
    SCROLL_LOCK = 1
    NUM_LOCK = 2
    CAPS_LOCK = 4


class Keyboard:
    """Speaks scancode set 2. If `translated`, a PC's controller turns that into set 1."""

    def __init__(self, translated: bool = True) -> None:
        self.translated = translated
        self.port = Port()
        self.leds = Led.NONE
        self._releases: dict[str, bytes] = {}
        """The keys that are down, in order, with what each will send when it comes up."""
        self._scanning = True
        self._awaiting: int | None = None
        self._last_byte = bytes((SELF_TEST_PASSED,))

    @property
    def held(self) -> set[str]:
        """The keys that are down."""
        return set(self._releases)

    def press(self, key: str) -> None:
        """Push a key down. Pressing one that is down already is a repeat."""
        press, release = self._sequences(key)
        self._releases.setdefault(key, release)
        self._report(press)

    def release(self, key: str) -> None:
        """Let a key up, if it is down."""
        _code(key)
        self._report(self._releases.pop(key, b""))

    def release_all(self) -> None:
        """Let every key up, the latest first."""
        for key in reversed(list(self._releases)):
            self.release(key)

    def write(self, byte: int) -> None:
        """Take a command, or a command's argument, from the host. The reply goes to the port."""
        if byte == KeyboardCommand.RESEND:
            self.port.send(self._last_byte)
            return
        command, self._awaiting = self._awaiting, None
        # A command in place of an argument cancels the one that waited for it.
        is_argument = command is not None and byte < KeyboardCommand.SET_LEDS
        reply = self._take_argument(command, byte) if is_argument else self._obey(byte)
        data = self._on_the_wire(bytes(reply))
        if reply != [NAK]:
            self._last_byte = data[-1:]
        self.port.send(data)

    def _obey(self, command: int) -> list[int]:
        match command:
            case KeyboardCommand.ECHO:
                return [command]
            case KeyboardCommand.GET_ID:
                return [ACK, *KEYBOARD_ID]
            case KeyboardCommand.RESET:
                self.port.clear()
                self.leds, self._scanning = Led.NONE, True
                return [ACK, SELF_TEST_PASSED]
            case KeyboardCommand.SET_LEDS | KeyboardCommand.SELECT_SET | KeyboardCommand.SET_REPEAT:
                self._awaiting = command
            case KeyboardCommand.ENABLE | KeyboardCommand.SET_DEFAULTS | KeyboardCommand.DISABLE:
                self._scanning = command != KeyboardCommand.DISABLE
            case _:
                return [NAK]
        return [ACK]

    def _take_argument(self, command: int | None, value: int) -> list[int]:
        if command == KeyboardCommand.SELECT_SET and value != SCANCODE_SET:
            return [NAK] if value else [ACK, SCANCODE_SET]
        if command == KeyboardCommand.SET_LEDS:
            self.leds = Led(value & 7)
        return [ACK]

    def _sequences(self, key: str) -> tuple[bytes, bytes]:
        """What a key sends in set 2 when pressed now, and when released."""
        code, held = _code(key), self.held
        press, release = sequence(code, True), sequence(code, False)
        if key == "pause":
            return (press + release if held & {"ctrl", "rctrl"} else PAUSE_SEQUENCE), b""
        if key == "printscreen" and held & {"alt", "ralt"}:
            alt = _code("alt" if "alt" in held else "ralt")
            again = sequence(alt, False) + sequence(alt, True)
            return again + sequence(SYSRQ[1], True), sequence(SYSRQ[1], False) + again
        if key == "printscreen" and not held & {"shift", "rshift", "ctrl", "rctrl"}:
            return sequence(EXTENDED_SHIFT, True) + press, release + sequence(EXTENDED_SHIFT, False)
        return press, release

    def _report(self, set2: bytes) -> None:
        if set2 and self._scanning:
            data = self._on_the_wire(set2)
            self._last_byte = data[-1:]
            self.port.send(data)

    def _on_the_wire(self, set2: bytes) -> bytes:
        return translate(set2) if self.translated else set2


def _code(key: str) -> int:
    if key not in SCANCODES:
        raise InputError(f"key {key!r}: no such key; names are like 'a', 'enter', 'shift' and 'f1'")
    return SCANCODES[key][1]
