"""Writes the desktop's US layout as a `wk_keymap`."""

from fakeos import keymap
from wsbe.kernel.keyboard import KEY_NAMES, KeyRow, accented, key_rows, symbols
from wsbe.port.c_source import comment

HEADING = comment(
    "The US keyboard, with accents on AltGr, as in the Python desktop. For another layout, change "
    "the symbols. A row is a key, the locks that act on it, and what it types: alone, with Shift, "
    "with AltGr and with both."
)


def key_table() -> str:
    """The source of wm_keymap.c."""
    return "\n".join(
        [
            f'{HEADING}#include "wm.h"\n',
            "static const wk_key_symbols keys[] = {",
            *map(_row, key_rows()),
            "};\n",
            "/* An accent, a letter, and the two together. A space gives the accent alone. */",
            "static const wk_accented accented[] = {",
            *(f"    {{{', '.join(map(_literal, row))}}}," for row in accented()),
            "};\n",
            "const wk_keymap wk_us_keymap = {keys, accented, sizeof keys / sizeof *keys,",
            "                                sizeof accented / sizeof *accented};\n",
        ]
    )


def typeable() -> str:
    """Every character that the keys can type."""
    alone = [symbol for symbol in symbols() if not keymap.is_dead(symbol)]
    return "".join([*alone, *(both for _, _, both in accented())])


def _row(key: KeyRow) -> str:
    name, locks = KEY_NAMES[key.number], " | ".join(key.locks) or "0"
    row = f"    {{0x{key.number:02X}, {locks}, {{{', '.join(map(_literal, key.symbols))}}}}},"
    return row if len(name) == 1 else f"{row} /* {name} */"


def _literal(symbol: str) -> str:
    if not symbol:
        return "0"
    if not symbol.isascii():
        return f"0x{ord(symbol):04X}"
    return f"'\\{symbol}'" if symbol in "'\\" else f"'{symbol}'"
