"""The US layout, with accents on AltGr as in X11's "English (intl., with AltGr dead keys)"."""

import unicodedata
from functools import cache

from fakeos.errors import InputError

Chord = tuple[str, ...]
"""Keys to press in order, and to release in reverse."""

ALTGR = "ralt"

# A key's four levels: alone, with Shift, with AltGr, with both. A combining mark is a dead key.
# fmt: off
LEVELS = {levels[0]: levels for levels in (
    "`~\u0300\u0303", "1!¹¡", "2@²\u030b", "3#³\u0304", "4$¤£", "5%€\u0327", "6^\u0302¼",
    "7&\u031b½", "8*\u0328¾", "9(\u2018\u0306", "0)\u2019\u030a", "-_¥\u0323", "=+×÷",
    "qQäÄ", "wWåÅ", "eEéÉ", "rRëË", "tTþÞ", "yYüÜ", "uUúÚ", "iIíÍ", "oOóÓ", "pPöÖ", "[{«“", "]}»”",
    "aAáÁ", "sSß§", "dDðÐ", "fFfF", "gGgG", "hHhH", "jJïÏ", "kKœŒ", "lLøØ", ";:¶°",
    "'\"\u0301\u0308", "\\|¬¦",
    "zZæÆ", "xXœŒ", "cC©¢", "vV®®", "bBbB", "nNñÑ", "mMµµ", ",<çÇ", ".>\u0307\u030c", "/?¿\u0309",
)} | {
    "space": "    ", "iso": "\\|\\|",
    "kp_add": "++++", "kp_subtract": "----", "kp_multiply": "****", "kp_divide": "////",
}
# fmt: on
NUMBER_PAD = {f"kp_{digit}": digit for digit in "0123456789"} | {"kp_decimal": "."}
"""Keys that type only under Num Lock."""

LONE_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"'}
"""What the common dead keys type when they find no letter to sit on."""


def symbol(key: str, *, shift: bool, altgr: bool, caps_lock: bool, num_lock: bool) -> str:
    """The character or dead key that a key stands for, or "" if none."""
    if key not in LEVELS:
        return NUMBER_PAD.get(key, "") if num_lock else ""
    level = 2 if altgr else 0
    plain, shifted = LEVELS[key][level], LEVELS[key][level + 1]
    if caps_lock and plain.upper() == shifted:
        shift = not shift
    return shifted if shift else plain


def is_dead(text: str) -> bool:
    """Whether a symbol waits for the next letter."""
    return bool(text and unicodedata.combining(text))


def compose(accent: str, following: str) -> str:
    """What a dead key and the next symbol type together."""
    lone = LONE_ACCENTS.get(accent, "")
    if following == " " or is_dead(following):
        return lone
    letter = unicodedata.normalize("NFC", following + accent)
    return letter if len(letter) == 1 else lone + following


def keystrokes(character: str) -> list[Chord]:
    """The chords that type a character while Caps Lock is off, such as [("shift", "a")] for "A"."""
    chords = _chords()
    if character in chords and not is_dead(character):
        return [chords[character]]
    for accent in filter(is_dead, unicodedata.normalize("NFD", character)):
        rest = unicodedata.normalize("NFD", character).replace(accent, "")
        letter = unicodedata.normalize("NFC", rest)
        if accent in chords and letter in chords and compose(accent, letter) == character:
            return [chords[accent], chords[letter]]
    raise InputError(f"keyboard: no keys type {character!r} in the US International layout")


@cache
def _chords() -> dict[str, Chord]:
    """The simplest chord for each symbol."""
    chords: dict[str, Chord] = {"\n": ("enter",), "\t": ("tab",), "\b": ("backspace",)}
    for level, modifiers in enumerate(((), ("shift",), (ALTGR,), (ALTGR, "shift"))):
        for key, levels in LEVELS.items():
            if not key.startswith("kp_"):
                chords.setdefault(levels[level], (*modifiers, key))
    return chords
