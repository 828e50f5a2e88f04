"""The keyboard driver: scancodes in, key events out."""

from collections.abc import Callable

from fakeos import keymap
from fakeos.mouse_commands import ACK
from fakeos.scancodes import EXTENDED, PAUSE_PREFIX, SCANCODES, SET1_RELEASE, SYSRQ
from wsbe.ui.key_events import KeyDown, KeyEvent, KeyUp, Modifier

MODIFIERS = {
    "shift": Modifier.SHIFT,
    "rshift": Modifier.SHIFT,
    "ctrl": Modifier.CTRL,
    "rctrl": Modifier.CTRL,
    "alt": Modifier.ALT,
    "meta": Modifier.META,
    "rmeta": Modifier.META,
}
LOCKS = ("capslock", "numlock", "scrolllock")
KEYS = {set1: key for key, (set1, _) in SCANCODES.items()} | {SYSRQ[0]: "printscreen"}


class KeyboardDriver:
    """Calls `on_key` for each press and release. Num Lock starts on."""

    def __init__(self, on_key: Callable[[KeyEvent], None]) -> None:
        self.held: set[str] = set()
        """The names of the keys that are down."""
        self.modifiers = Modifier.NONE
        self._locks = {"numlock"}
        self._on_key = on_key
        self._prefix = b""
        self._accent = ""
        self._texts: dict[str, str] = {}

    def receive(self, data: bytes) -> None:
        """Take scancodes of set 1, which may be cut anywhere. Those of no known key do nothing."""
        for byte in data:
            if byte == ACK:
                continue
            prefix, self._prefix = self._prefix, b""
            if byte in (EXTENDED, PAUSE_PREFIX):
                self._prefix = bytes((byte,))
            elif prefix == bytes((PAUSE_PREFIX,)):
                self._prefix = prefix + bytes((byte,))  # Pause has two codes; the second tells.
            else:
                code = (EXTENDED << 8 if prefix else 0) | byte & ~SET1_RELEASE
                if key := "pause" if len(prefix) == 2 else KEYS.get(code):
                    (self._release if byte & SET1_RELEASE else self._press)(key)

    def _press(self, key: str) -> None:
        repeat = key in self.held
        self.held.add(key)
        self._update_modifiers()
        if key in LOCKS and not repeat:
            self._locks ^= {key}
        text = self._texts[key] = self._type(key)
        self._on_key(KeyDown(key, text, self.modifiers, repeat))

    def _release(self, key: str) -> None:
        if key in self.held:
            self.held.remove(key)
            self._update_modifiers()
            self._on_key(KeyUp(key, self._texts.pop(key), self.modifiers))

    def _update_modifiers(self) -> None:
        self.modifiers = Modifier.NONE
        for key in self.held & MODIFIERS.keys():
            self.modifiers |= MODIFIERS[key]

    def _type(self, key: str) -> str:
        """The text of a press, which also starts or ends an accent."""
        if key in MODIFIERS or key in LOCKS or key == keymap.ALTGR:
            return ""
        accent, self._accent = self._accent, ""
        if self.modifiers & ~Modifier.SHIFT:
            return ""
        symbol = keymap.symbol(
            key,
            shift=Modifier.SHIFT in self.modifiers,
            altgr=keymap.ALTGR in self.held,
            caps_lock="capslock" in self._locks,
            num_lock="numlock" in self._locks,
        )
        if accent and symbol:
            return keymap.compose(accent, symbol)
        if keymap.is_dead(symbol):
            self._accent = symbol
            return ""
        return symbol
