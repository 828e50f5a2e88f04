"""Writes the desktop's US layout as a `wk_keymap`."""

from itertools import product

from fakeos import keymap
from fakeos.scancodes import SCANCODES, SYSRQ
from wsbe.port.c_source import comment

HEADING = comment(
    "The US keyboard, with accents on AltGr, as in the Python desktop. For another layout, change "
    "the symbols. A row is a key, the locks that act on it, and what it types: alone, with Shift, "
    "with AltGr and with both."
)


def key_table() -> str:
    """The source of wm_keymap.c."""
    codes = {set1: key for key, (set1, _) in SCANCODES.items()} | {SYSRQ[0]: "sysrq"}
    keys = [_row(code, key) for code, key in sorted(codes.items())]
    accented = [
        f"    {{{_literal(accent)}, {_literal(letter)}, {_literal(both)}}},"
        for (accent, letter), both in _accented().items()
    ]
    return "\n".join(
        [
            f'{HEADING}#include "wm.h"\n',
            "static const wk_key_symbols keys[] = {",
            *keys,
            "};\n",
            "/* An accent, a letter, and the two together. A space gives the accent alone. */",
            "static const wk_accented accented[] = {",
            *accented,
            "};\n",
            "const wk_keymap wk_us_keymap = {keys, accented, sizeof keys / sizeof *keys,",
            "                                sizeof accented / sizeof *accented};\n",
        ]
    )


def typeable() -> str:
    """Every character that the keys can type."""
    return "".join([*(s for s in _symbols() if not keymap.is_dead(s)), *_accented().values()])


def _typed(key: str, *, caps_lock: bool = False, num_lock: bool = True) -> list[str]:
    return [
        keymap.symbol(key, shift=shift, altgr=altgr, caps_lock=caps_lock, num_lock=num_lock)
        for altgr, shift in product((False, True), repeat=2)
    ]


def _row(code: int, key: str) -> str:
    symbols, in_capitals = _typed(key), _typed(key, caps_lock=True)
    acts = {
        "WK_CAPS_SHIFTS": in_capitals[0] != symbols[0],
        "WK_CAPS_SHIFTS_ALTGR": in_capitals[2] != symbols[2],
        "WK_NEEDS_NUM_LOCK": _typed(key, num_lock=False) != symbols,
    }
    locks = " | ".join(name for name, does in acts.items() if does) or "0"
    number = code & 0x7F | 0x80 if code > 0xFF else code
    row = f"    {{0x{number:02X}, {locks}, {{{', '.join(map(_literal, symbols))}}}}},"
    return row if len(key) == 1 else f"{row} /* {key} */"


def _symbols() -> list[str]:
    return sorted({symbol for key in SCANCODES for symbol in _typed(key) if symbol})


def _accented() -> dict[tuple[str, str], str]:
    accents = [symbol for symbol in _symbols() if keymap.is_dead(symbol)]
    letters = [symbol for symbol in _symbols() if not keymap.is_dead(symbol)]
    typed = {pair: keymap.compose(*pair) for pair in product(accents, letters)}
    return {pair: both for pair, both in typed.items() if len(both) == 1 and both != pair[1]}


def _literal(symbol: str) -> str:
    if not symbol:
        return "0"
    if not symbol.isascii():
        return f"0x{ord(symbol):04X}"
    return f"'\\{symbol}'" if symbol in "'\\" else f"'{symbol}'"
