"""The window manager's keyboard decoder, and the US layout as the tables that it reads."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from fakeos import keymap
from fakeos.scancodes import SCANCODES, SYSRQ
from wsbe.kernel.binding import keeping, lib, new, text_at

KEY_NAMES = {
    set1 & 0x7F | 0x80 if set1 > 0xFF else set1: name for name, (set1, _) in SCANCODES.items()
} | {SYSRQ[0]: "printscreen"}
"""Each key's name by the decoder's number: its scancode, plus 0x80 if 0xE0 comes before that."""
KEY_NUMBERS = {name: number for number, name in KEY_NAMES.items()}


class KeyRow(NamedTuple):
    """A `wk_key_symbols`."""

    number: int
    locks: list[str]
    """The C names of the ways in which the locks act on the key."""
    symbols: list[str]
    """What the key types: alone, with Shift, with AltGr and with both."""


class KeyDecoder:
    """Turns scancodes of set 1, which may be cut anywhere, into presses and releases."""

    def __init__(self) -> None:
        self._state = new("wk_keyboard *")

    def decode(self, scancodes: bytes) -> Iterator[tuple[str, bool, bool, int, str]]:
        """For each key: its name, whether it is down and repeats, the modifiers, and its text."""
        it = self._state
        for byte in scancodes:
            if lib.wk_keyboard_push(it, us_keymap(), byte):
                yield KEY_NAMES[it.key], it.down, it.repeat, it.modifiers, text_at(it.text)


def key_rows() -> list[KeyRow]:
    return [
        KeyRow(number, _locks(name), _typed(name)) for number, name in sorted(KEY_NAMES.items())
    ]


def symbols() -> list[str]:
    """All that one press can stand for: characters, and the accents of dead keys."""
    return sorted({symbol for name in SCANCODES for symbol in _typed(name) if symbol})


def accented() -> list[tuple[str, str, str]]:
    """Each accent and letter that make one character, with that character."""
    accents = list(filter(keymap.is_dead, symbols()))
    letters = [symbol for symbol in symbols() if symbol not in accents]
    typed = [(*pair, keymap.compose(*pair)) for pair in product(accents, letters)]
    return [
        (accent, letter, both)
        for accent, letter, both in typed
        if len(both) == 1 and both != letter
    ]


def _typed(name: str, *, caps_lock: bool = False, num_lock: bool = True) -> list[str]:
    return [
        keymap.symbol(name, shift=shift, altgr=altgr, caps_lock=caps_lock, num_lock=num_lock)
        for altgr, shift in product((False, True), repeat=2)
    ]


def _locks(name: str) -> list[str]:
    usual, in_capitals = _typed(name), _typed(name, caps_lock=True)
    acts = {
        "WK_CAPS_SHIFTS": in_capitals[0] != usual[0],
        "WK_CAPS_SHIFTS_ALTGR": in_capitals[2] != usual[2],
        "WK_NEEDS_NUM_LOCK": _typed(name, num_lock=False) != usual,
    }
    return [lock for lock, does in acts.items() if does]


@cache
def us_keymap() -> Any:
    rows = [
        (number, sum(getattr(lib, lock) for lock in locks), [ord(each or "\0") for each in typed])
        for number, locks, typed in key_rows()
    ]
    keys = new("wk_key_symbols[]", rows)
    pairs = new("wk_accented[]", [tuple(map(ord, row)) for row in accented()])
    return keeping(new("wk_keymap *", (keys, pairs, len(keys), len(pairs))), keys, pairs)
