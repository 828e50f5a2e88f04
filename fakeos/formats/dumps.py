"""The dumps of `xxd`, `hexdump`, `od` and PowerShell's `Format-Hex`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from fakeos.formats.chunk import Entry
from fakeos.formats.source import BLOCK, Line, Source

LONGEST_FOLD = 4 << 20
"""The most bytes that one `*` may stand for."""
ROWS_TO_GUESS_FROM = 64

_ROW = re.compile(
    r"(?P<offset>[0-9a-f]{6,16})"
    r"(?:: (?P<xxd>(?:[0-9a-f]{2,8}+ ?)++)"
    r"|(?:(?<=[0-9a-f]{16}) |(?<=[0-9a-f]{8})   )(?P<powershell>(?:[0-9a-f]{2} ){1,16})"
    r"|(?P<words>(?:\s++[0-9a-f]{1,8}+\b)*+)\s*(?:[|>]|$))"
    r"|\*\s*$",
    re.IGNORECASE,
)
_FOUR_WORDS = re.compile(r"\w+: ((?:[0-9a-f]{8} ){4}) +(\S.{15})$", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    offset: str
    """As written, since the radix is not yet known. Empty for a `*`."""
    data: bytes
    word: int = 1
    """Bytes to a printed number. The last may be padded."""


def looks_like_row(text: str) -> bool:
    return _ROW.match(text) is not None


def is_dump(lines: list[Line]) -> bool:
    """Whether most of these lines are rows, whose offsets count their bytes."""
    rows = list(_rows(lines[:ROWS_TO_GUESS_FROM]))
    if not any(row.data for row in rows) or 2 * len(rows) < len(lines[:ROWS_TO_GUESS_FROM]):
        return False
    return len(rows[0].data) >= 16 or bool(_radixes(rows))


def read(source: Source, lines: Iterator[Line]) -> Iterator[Entry]:
    rows = _rows(_refusing_swapped_words(source, lines))
    first = list(islice(rows, 2 if source.live else ROWS_TO_GUESS_FROM))
    radix, *others = _radixes(first) or [16]
    if others and (fold := next((row for row in first if not row.offset), None)):
        cause = "the offsets may be octal or hex, so the length of '*' is unknown: dump with -v"
        raise source.error(fold.line, cause)
    # A row is held until the next offset tells how much of it is padding, or how often it repeats.
    held, start, folded = None, 0, False
    for row in chain(first, rows):
        if not row.offset:
            folded = True
            continue
        offset = _offset(row, radix)
        if held and held.data:
            length, width = offset - start, len(held.data)
            padded = not row.data and 0 < length < width
            if not (length == width or padded or (folded and width < length <= LONGEST_FOLD)):
                cause = f"offset {row.offset} does not follow from line {held.line}"
                raise source.error(row.line, f"{cause}: rows are missing, damaged or not in hex")
            block = held.data * (BLOCK // width + 1 if folded else 1)
            for done in range(0, length, len(block)):
                yield Entry(held.line, block[: length - done])
        held, start, folded = row, offset, False
    if held:
        yield Entry(held.line, held.data)


def _rows(lines: Iterable[Line]) -> Iterator[Row]:
    for number, text in lines:
        if match := _ROW.match(text):
            words = [_word(digits) for digits in (match["words"] or "").split()]
            if words:
                data = b"".join(words)
            else:
                digits = "".join((match["xxd"] or match["powershell"] or "").split())
                data = bytes.fromhex(digits[: len(digits) & ~1])
            yield Row(number, match["offset"] or "", data, len(words[0]) if words else 1)


def _refusing_swapped_words(source: Source, lines: Iterator[Line]) -> Iterator[Line]:
    """`xxd -e` looks like `xxd -g4`, but for the characters on the right."""
    for number, text in lines:
        if match := _FOUR_WORDS.match(text):
            shown = re.sub(rb"[^ -~]", b".", bytes.fromhex(match[1])).decode()
            if match[2].lower() != shown.lower():
                raise source.error(number, "the bytes of each word are swapped: dump without -e")
        yield number, text


def _word(digits: str) -> bytes:
    """`od` and `hexdump` print little-endian words: in octal, 3 digits a byte, or in hex."""
    if len(digits) in (3, 6) and set(digits) <= set("01234567"):
        size = len(digits) // 3
        return (int(digits, 8) % (1 << 8 * size)).to_bytes(size, "little")
    return b"" if len(digits) % 2 else bytes.fromhex(digits)[::-1]


def _offset(row: Row, radix: int) -> int:
    try:
        return int(row.offset, radix)
    except ValueError:
        return -1


def _radixes(rows: list[Row]) -> list[int]:
    """Those in which the offsets agree with the bytes between them."""

    def follows(row: Row, later: Row, folded: bool, radix: int) -> bool:
        length, width = _offset(later, radix) - _offset(row, radix), len(row.data)
        if folded:
            return length > width > 0 and length % width == 0
        return length == width or (not later.data and width - row.word < length < width)

    placed = [(at, row) for at, row in enumerate(rows) if row.offset]
    steps = [(row, later, then - at > 1) for (at, row), (then, later) in pairwise(placed)]
    radixes = [radix for radix in (16, 8, 10) if all(follows(*step, radix) for step in steps)]
    # Only od writes anything but hex, and it pads its offsets to 7 digits.
    return radixes if placed and len(placed[0][1].offset) == 7 else radixes[:1]
