"""A PS/2 keyboard that speaks bytes."""

from fakeos.errors import InputError
from fakeos.port import Port
from fakeos.scancodes import PAUSE_SEQUENCE, SCANCODES, SYSRQ, sequence, translate

EXTENDED_SHIFT = 0xE012
"""No key: the Shift that Print Screen pretends to hold, as it had to on the first PC."""


class Keyboard:
    """Speaks scancode set 2. If `translated`, a PC's controller turns that into set 1."""

    def __init__(self, translated: bool = True) -> None:
        self.translated = translated
        self.port = Port()
        self._releases: dict[str, bytes] = {}
        """The keys that are down, in order, with what each will send when it comes up."""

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
        if set2:
            self.port.send(translate(set2) if self.translated else set2)


def _code(key: str) -> int:
    if key not in SCANCODES:
        raise InputError(f"key {key!r}: no such key; names are like 'a', 'enter', 'shift' and 'f1'")
    return SCANCODES[key][1]
