"""The keyboard driver: scancodes in, key events out."""

from collections.abc import Callable

from fakeos.keyboard import Keyboard, KeyboardCommand, Led
from fakeos.mouse_commands import ACK
from fakeos.scancodes import EXTENDED, PAUSE_PREFIX, SCANCODES, SET1_RELEASE, SET2_RELEASE, SYSRQ
from wsbe.input import keymap
from wsbe.input.key_events import KeyDown, KeyEvent, KeyUp, Modifier

MODIFIERS = {
    "shift": Modifier.SHIFT,
    "rshift": Modifier.SHIFT,
    "ctrl": Modifier.CTRL,
    "rctrl": Modifier.CTRL,
    "alt": Modifier.ALT,
    "meta": Modifier.META,
    "rmeta": Modifier.META,
}
LOCKS = {"capslock": Led.CAPS_LOCK, "numlock": Led.NUM_LOCK, "scrolllock": Led.SCROLL_LOCK}


class KeyboardDriver:
    """Sets a keyboard up, with Num Lock on, and calls `on_key` for each press and release."""

    def __init__(self, keyboard: Keyboard, on_key: Callable[[KeyEvent], None]) -> None:
        self.held: set[str] = set()
        """The names of the keys that are down."""
        self.modifiers = Modifier.NONE
        self.locks = Led.NUM_LOCK
        self._keyboard = keyboard
        self._on_key = on_key
        column = 0 if keyboard.translated else 1
        self._keys = {codes[column]: key for key, codes in SCANCODES.items()}
        self._keys[SYSRQ[column]] = "printscreen"
        self._prefix = bytearray()
        self._accent = ""
        self._texts: dict[str, str] = {}

        keyboard.port.listen(None)
        keyboard.write(KeyboardCommand.RESET)
        self._light_leds()
        keyboard.write(KeyboardCommand.ENABLE)
        keyboard.port.clear()
        keyboard.port.listen(self.receive)

    def receive(self, data: bytes) -> None:
        """Take scancodes, which may be cut anywhere. Those of no known key are dropped."""
        set1 = self._keyboard.translated
        for byte in data:
            prefix = self._prefix
            if byte == ACK:
                continue
            if byte in (EXTENDED, PAUSE_PREFIX):
                self._prefix = bytearray((byte,))
                continue
            # Pause is its prefix and two codes, of which the first means nothing.
            pausing = PAUSE_PREFIX in prefix
            if (byte == SET2_RELEASE and not set1) or (pausing and not prefix[1:].strip(b"\xf0")):
                prefix.append(byte)
                continue
            self._prefix = bytearray()
            released = byte & SET1_RELEASE if set1 else SET2_RELEASE in prefix
            code = byte & ~SET1_RELEASE if set1 else byte
            if EXTENDED in prefix:
                code |= EXTENDED << 8
            if key := "pause" if pausing else self._keys.get(code):
                (self._release if released else self._press)(key)

    def _press(self, key: str) -> None:
        repeat = key in self.held
        self.held.add(key)
        self._update_modifiers()
        if key in LOCKS and not repeat:
            self.locks ^= LOCKS[key]
            self._light_leds()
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
            caps_lock=Led.CAPS_LOCK in self.locks,
            num_lock=Led.NUM_LOCK in self.locks,
        )
        if accent and symbol:
            return keymap.compose(accent, symbol)
        if keymap.is_dead(symbol):
            self._accent = symbol
            return ""
        return symbol

    def _light_leds(self) -> None:
        self._keyboard.write(KeyboardCommand.SET_LEDS)
        self._keyboard.write(self.locks)
