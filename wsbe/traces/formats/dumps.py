"""Reads the dumps of `xxd`, `hexdump`, `od` and PowerShell's `Format-Hex`.

A row is an offset and some bytes. A `*` stands for repeats of the row before it, and only the next
offset tells how many.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, pairwise, takewhile
from typing import NamedTuple

from wsbe.traces.formats import likeness
from wsbe.traces.formats.chunk import Entry
from wsbe.traces.formats.source import BLOCK, Line, Source

LONGEST_FOLD = 4 << 20
"""The most bytes that one `*` may stand for."""
ROWS_TO_GUESS_FROM = 64
SAMPLE_BYTES = 1024

_ROW = re.compile(
    r"(?P<offset>[0-9a-f]{6,16})"
    r"(?:: {1,7}(?P<xxd>(?:[0-9a-f]{2,8}+(?: {3,7}(?=(?:[0-9a-f]{2}){1,3}  )| ?))++)"
    r"|(?:(?<=[0-9a-f]{16}) |(?<=[0-9a-f]{8})   )(?P<powershell>(?:[0-9a-f]{2} ){1,16})"
    r"|(?P<words>(?:\s++[0-9a-f]{1,8}+\b)*+)\s*(?:[|>]|$))"
    r"|\*\s*$",
    re.IGNORECASE,
)


class DumpRow(NamedTuple):
    line: int
    offset: str
    """The offset stays text, since its radix is not yet known. A `*` has none."""
    data: bytes
    word: int = 1
    """The number of bytes in each printed number. The row's last number may be padded."""


def looks_like_row(text: str) -> bool:
    return _ROW.match(text) is not None


def is_dump(lines: list[Line]) -> bool:
    """Say whether these lines are rows whose offsets count their bytes."""
    rows = list(_rows(lines[:ROWS_TO_GUESS_FROM]))
    if not any(row.data for row in rows):
        return False
    return len(rows[0].data) >= 16 or bool(_radixes(rows))


def read(source: Source, lines: Iterator[Line]) -> Iterator[Entry]:
    rows = _rows(lines)
    first = list(islice(rows, 2 if source.live else ROWS_TO_GUESS_FROM))
    if _is_swapped(first):
        source.conventions.append(
            "the bytes of each word are swapped, as only then are they packets"
        )
        first, rows = list(map(_swapped, first)), map(_swapped, rows)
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
            if folded:
                block = held.data * (BLOCK // width + 1)
                for done in range(0, length, len(block)):
                    yield Entry(held.line, block[: length - done])
            else:
                yield Entry(held.line, held.data[:length])
        held, start, folded = row, offset, False
    if held:
        yield Entry(held.line, held.data)


def _rows(lines: Iterable[Line]) -> Iterator[DumpRow]:
    for number, text in lines:
        if match := _ROW.match(text):
            offset, xxd, powershell, words = match.groups()
            numbers = (xxd or powershell or words or "").split()
            digits = "".join(numbers)
            width = len(numbers[0]) if numbers else 2
            if not words or (width == 2 and len(digits) == 2 * len(numbers)):
                data = bytes.fromhex(digits[: len(digits) & ~1])
            else:
                data = b"".join(map(_word, numbers))
            word_size = max(1, width // (3 if width in (3, 6) else 2))
            yield DumpRow(number, offset or "", data, word_size)


def _is_swapped(rows: list[DumpRow]) -> bool:
    """`xxd -e` and `od --endian=big` print words the other way round, and nothing says so."""
    start = list(takewhile(lambda row: row.offset, rows))
    usual, swapped = (
        b"".join(row.data for row in each)[:SAMPLE_BYTES] for each in (start, map(_swapped, start))
    )

    def atypical(data: bytes) -> float:
        cut = ([data[at : at + size] for at in range(0, len(data), size)] for size in (3, 4))
        as_packets = min(likeness.of_packets(rows).atypical for rows in cut)
        return min(likeness.of_stream(data).atypical, as_packets)

    return usual != swapped and atypical(swapped) < atypical(usual) / 2 - 0.02


def _swapped(row: DumpRow) -> DumpRow:
    words = (row.data[at : at + row.word] for at in range(0, len(row.data), row.word))
    return row._replace(data=b"".join(word[::-1] for word in words))


@lru_cache(4096)
def _word(digits: str) -> bytes:
    """`od` and `hexdump` print little-endian words: in octal, 3 digits a byte, or in hex."""
    if len(digits) in (3, 6) and set(digits) <= set("01234567"):
        size = len(digits) // 3
        return (int(digits, 8) % (1 << 8 * size)).to_bytes(size, "little")
    return b"" if len(digits) % 2 else bytes.fromhex(digits)[::-1]


def _offset(row: DumpRow, radix: int) -> int:
    try:
        return int(row.offset, radix)
    except ValueError:
        return -1


def _radixes(rows: list[DumpRow]) -> list[int]:
    """Return the radixes in which the offsets agree with the bytes between them."""

    def follows(row: DumpRow, later: DumpRow, folded: bool, radix: int) -> bool:
        length, width = _offset(later, radix) - _offset(row, radix), len(row.data)
        if folded:
            return length > width > 0 and length % width == 0
        return length == width or (not later.data and width - row.word < length < width)

    placed = [(at, row) for at, row in enumerate(rows) if row.offset]
    steps = [(row, later, then - at > 1) for (at, row), (then, later) in pairwise(placed)]
    radixes = [radix for radix in (16, 8, 10) if all(follows(*step, radix) for step in steps)]
    # Only od writes anything but hex, and it pads its offsets to 7 digits.
    return radixes if placed and len(placed[0][1].offset) == 7 else radixes[:1]
