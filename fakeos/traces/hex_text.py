"""Bytes in hex as kernels print them, among other log lines.

Boot messages look like hex too. So lines are grouped by their label, the words before the bytes,
and the mouse's label is the one whose bytes most look like packets.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from fakeos.traces.chunk import Entry, could_start_packet
from fakeos.traces.source import Line, Source
from fakeos.traces.times import split_log_time

_PADDING = r"(?:0x0{2,14}(?=[0-9a-f]{2}\b)|(?:0x)?f{6}|0x|\\x)"
"""A byte may be printed as a wider number, and a signed char comes out as ffffffe8."""
_BYTE = rf"(?:{_PADDING}?[0-9a-f]{{1,2}}h?)"
_START, _END = r"(?<![\w.#/+-])", r"(?![\w=/%+-]|[.:]\w|\]?:|\] ?=)"
_RUN = re.compile(rf"{_START}{_BYTE}{_END}(?:(?:[ \t,;|]+|\] ?\[|(?=\\x)){_BYTE}{_END})*+")
_JOINED = re.compile(
    r"^(?:[0-9a-f]{2})++\s*$"  # xxd -p
    rf"|{_START}(?:[0-9a-f]{{2}}){{3,4}}\s*$"
    rf"|{_START}[0-9a-f]{{2}}(?:[:-][0-9a-f]{{2}}){{2,3}}\s*$"
)
_NAMED = re.compile(r"(?:\b[\w\[\]]{1,12} ?[=:] ?(?:0x[0-9a-f]{1,2}|[0-9a-f]{2})\b[ ,]*){3,4}$")
_DIGITS = re.compile(rf"{_PADDING}?([0-9a-f]{{1,2}})")
_PLAIN = re.compile(r"([a-z_ ]*[:>] |)((?:[0-9a-f]{2} )*[0-9a-f]{2})\n")
_MOUSE = re.compile(r"mouse|mice|aux|irq ?12|packet|pkt")
_KEYBOARD = re.compile(r"kbd|key|scan|irq ?1\b")


class Printed(NamedTuple):
    """The bytes on a line."""

    label: str
    data: bytes
    time: int | None
    unpadded: int = 0
    """How many of the bytes have only one digit."""


def parse(text: str) -> Printed | None:
    time, text = split_log_time(text.lower())
    text = text.lstrip()
    if plain := _PLAIN.fullmatch(text):  # The usual line, at a fifth of the cost.
        return Printed(_label(plain[1]), bytes.fromhex(plain[2]), time)
    run = max(reversed(list(_RUN.finditer(text))), key=_weight, default=None)
    digits = _DIGITS.findall(run[0]) if run else []
    if len(digits) < 3:
        if joined := _JOINED.search(text):
            run, digits = joined, re.findall("[0-9a-f]{2}", joined[0])
        elif named := _NAMED.search(text[-100:].rstrip()):
            values = re.findall(r"[=:] ?(?:0x)?([0-9a-f]{1,2})\b", named[0])
            label = text.rstrip().removesuffix(named[0]) + "="
            return Printed(_label(label), bytes(int(value, 16) for value in values), time)
    if not run:
        return None
    data, unpadded = bytes(int(pair, 16) for pair in digits), list(map(len, digits)).count(1)
    return Printed(_label(text[: run.start()]), data, time, unpadded)


def _weight(run: re.Match[str]) -> tuple[int, int]:
    count = len(_DIGITS.findall(run[0]))
    return count, len(run[0]) // count


@lru_cache(maxsize=256)
def _label(text: str) -> str:
    """Without its numbers, which count or time the lines, but for that of an IRQ."""
    words = re.sub(r"(irq) ?(\d+)|0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f]{6,}|\d+", r"\1\2", text[-80:])
    return " ".join(re.findall(r"\w+", words))


class Census:
    """Counts the bytes under each label, to find the mouse's."""

    def __init__(self) -> None:
        self._bytes: defaultdict[str, bytearray] = defaultdict(bytearray)
        self._first_line: dict[str, int] = {}
        self._starts: defaultdict[str, int] = defaultdict(int)
        self._last = (0, "")
        self._lines = 0
        self.most_packets = 0

    def add(self, number: int, text: str) -> bool:
        """Count a line, and return whether it had any bytes."""
        self._lines += bool(text.strip())
        printed = parse(text)
        if not printed:
            return False
        label = self._last[1] if number == self._last[0] else printed.label
        self._last = number, label
        if _MOUSE.search(label) or not _KEYBOARD.search(label):
            self._bytes[label] += printed.data
            self._first_line.setdefault(label, number)
            self._starts[label] += sum(map(could_start_packet, printed.data))
            self.most_packets = max(self.most_packets, self._packets(label))
        return True

    def label(self, source: Source) -> str | None:
        """The mouse's label, if any."""
        ranked = sorted(self._bytes, key=self._rank, reverse=True)
        if not ranked or len(self._bytes[ranked[0]]) < 2:
            return None
        best = ranked[0]
        if best and len(self._bytes[best]) < min(9, self._lines) and not _MOUSE.search(best):
            return None  # So few bytes among so many lines are chance.
        for rival in ranked[1:]:
            data = self._bytes[rival]
            if self._packets(rival) < 3 or 2 * self._rank(rival)[0] <= self._rank(best)[0]:
                break
            if not _related(best, rival) or data == self._bytes[best]:
                cause = f"{best!r} here and {rival!r} on line {self._first_line[rival]}"
                advice = "both print what may be mouse packets; keep one with grep"
                raise source.error(self._first_line[best], f"{cause} {advice}")
        return best

    def _packets(self, label: str) -> int:
        """About how many, or 0 if too few of the bytes could start one."""
        size, starts = len(self._bytes[label]), self._starts[label]
        return min(starts, size // 3) if 6 * starts >= size else 0

    def _rank(self, label: str) -> tuple[int, int]:
        return self._packets(label) * (10 if _MOUSE.search(label) else 1), len(self._bytes[label])


def read(source: Source, lines: Iterable[Line], label: str) -> Iterator[Entry]:
    taken, is_padded = 0, True
    for number, text in lines:
        printed = parse(text)
        if not printed:
            if not label and taken == number - 1 > 0 and text.strip() == "*":
                raise source.error(number, "without offsets '*' has no length: dump with -v")
            continue
        found, data, time, unpadded = printed
        if found == label or number == taken or (_is_packet(data) and _related(label, found)):
            if is_padded and unpadded == 1 and not text.endswith("\n") and taken:
                data = data[:-1]  # The log was cut between the digits of a byte.
            taken, is_padded = number, is_padded and not unpadded
            yield Entry(number, data, time)


def _is_packet(data: bytes) -> bool:
    return len(data) in (3, 4) and could_start_packet(data[0])


def _related(label: str, other: str) -> bool:
    """As "mouse move" is to "mouse click", or a label to itself cut short or run into a message."""
    if not label or _KEYBOARD.search(other):
        return False
    return other.endswith(label) or label.endswith(other) or other.startswith(label.split()[0])
