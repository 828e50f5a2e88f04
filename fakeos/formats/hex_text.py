"""Bytes in hex as kernels print them, after a label such as `mouse:`, among other log lines."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from fakeos.formats.chunk import Entry, could_start_packet
from fakeos.formats.source import Line, Source
from fakeos.formats.times import split_log_time

_PADDING = r"(?:0x0{2,14}(?=[0-9a-f]{2}\b)|(?:0x)?f{6}|0x|\\x|\$)"
"""A byte may be printed as a wider number, and a signed char comes out as ffffffe8."""
_BYTE = rf"(?:{_PADDING}?[0-9a-f]{{1,2}}h?)"
_START, _END = r"(?<![\w.#/+-])(?!(?<=irq )12\b)", r"(?![\w=/%+-]|[.:]\w|\]?:|\] ?=)"
_RUN = re.compile(rf"{_START}{_BYTE}{_END}(?:(?:[ \t,|]+|\] ?\[|(?=\\x)){_BYTE}{_END})*+")
_JOINED = re.compile(
    r"^(?:[0-9a-f]{2})++\s*$"  # xxd -p
    rf"|{_START}(?:[0-9a-f]{{2}}){{3,4}}\s*$"
    rf"|{_START}[0-9a-f]{{2}}(?:[:-][0-9a-f]{{2}}){{2,3}}\s*$"
)
_NAMED = re.compile(r"(?:\b[\w\[\]]{1,12} ?[=:] ?(?:0x[0-9a-f]{1,2}|[0-9a-f]{2})\b[ ,]*){3,4}$")
_DIGITS = re.compile(rf"{_PADDING}?([0-9a-f]{{1,2}})")
_PLAIN = re.compile(
    r"(?:([a-z_ ]*+)(?:(?<!irq)(?<!irq )#?\d+)?[:>] )?((?:[0-9a-f]{2} )*[0-9a-f]{2})\n"
)
_WORD = re.compile(r"\W*+[a-z]++(?!=)")
_UNIT = re.compile(r" ?(?:byte|packet|button|event|error|irq|interrupt|sample|hz|ms\b)")
_SURELY_HEX = re.compile(r"[a-fxh$]|(?<![\w:-])0\d(?![:-])")
"""A time of day or a date has leading zeros too."""
MOUSE = re.compile(r"mouse|mice|aux|irq ?12|packet|pkt")
KEYBOARD = re.compile(r"kbd|key|scan|irq ?1\b")


class Printed(NamedTuple):
    """The bytes on a line."""

    label: str
    data: bytes
    unpadded: int = 0
    """How many of the bytes have only one digit."""
    may_be_decimal: bool = False


def parse(text: str) -> tuple[int | None, Printed | None]:
    """A line's time and its bytes."""
    time, text = split_log_time(text)
    return time, _parse(text) if len(text) < 100 else _parse.__wrapped__(text)


@lru_cache(maxsize=4096)  # A hand repeats itself, so most lines have come before.
def _parse(text: str) -> Printed | None:
    text = text.lower().lstrip()
    if plain := _PLAIN.fullmatch(text):  # The usual line, at a fifth of the cost.
        return Printed(
            _label(plain[1] or ""), bytes.fromhex(plain[2]), 0, not _SURELY_HEX.search(plain[2])
        )
    run = max(reversed(list(_RUN.finditer(text))), key=_weight, default=None)
    digits = _DIGITS.findall(run[0]) if run else []
    if len(digits) < 3:
        if joined := _JOINED.search(text):
            run, digits = joined, re.findall("[0-9a-f]{2}", joined[0])
        elif named := _NAMED.search(text[-100:].rstrip()):
            values = re.findall(r"[=:] ?(?:0x)?([0-9a-f]{1,2})\b", named[0])
            label = text.rstrip().removesuffix(named[0]) + "="
            return Printed(_label(label), bytes(int(value, 16) for value in values))
    if not run or (len(digits) < 3 and _is_prose(text, run)):
        return None
    data, unpadded = bytes(int(pair, 16) for pair in digits), list(map(len, digits)).count(1)
    return Printed(_label(text[: run.start()]), data, unpadded, not _SURELY_HEX.search(run[0]))


def _is_prose(text: str, run: re.Match[str]) -> bool:
    """Whether a byte or two are only "a" or "be", or a number in a sentence."""
    if MOUSE.search(text):
        return not _SURELY_HEX.search(run[0]) and _UNIT.match(text, run.end()) is not None
    return "x" not in run[0] and _WORD.match(text, run.end()) is not None


def _weight(run: re.Match[str]) -> tuple[int, bool, int]:
    count = len(_DIGITS.findall(run[0]))
    is_status = run.string.endswith(("status=", "status: ", "status "), 0, run.start())
    return count, not is_status, len(run[0]) // count


@lru_cache(maxsize=256)
def _label(text: str) -> str:
    """Without its numbers, which count or time the lines, but for that of an IRQ."""
    words = re.sub(r"(irq) ?(\d+)|0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f]{6,}|\d+", r"\1\2", text[-80:])
    return " ".join(re.findall(r"\w+", words))


def read(source: Source, lines: Iterable[Line], labels: Collection[str]) -> Iterator[Entry]:
    entries = _labelled(source, lines, labels)
    first = list(islice(entries, 4 if source.live else 8))
    entries = chain(first, entries)
    if not _are_numbered([entry.data for entry in first]):
        return entries
    # From 100 on, a line's number no longer passes for a byte.
    size = len(first[0].data) - 1
    return (entry._replace(data=entry.data[-size:]) for entry in entries)


def _are_numbered(rows: list[bytes]) -> bool:
    """Whether each starts with a count of the lines, not with a byte."""
    if len(rows) < 4 or {len(row) for row in rows} not in ({2}, {4}, {5}):
        return False
    counts = [f"{row[0]:x}" for row in rows]
    first = int(counts[0]) if counts[0].isdigit() else 0
    return counts == [str(first + at) for at in range(len(rows))]


def _labelled(source: Source, lines: Iterable[Line], labels: Collection[str]) -> Iterator[Entry]:
    taken, is_padded = 0, True
    for number, text in lines:
        time, printed = parse(text)
        if not printed:
            if "" in labels and taken == number - 1 > 0 and text.strip() == "*":
                raise source.error(number, "without offsets '*' has no length: dump with -v")
            continue
        found, data, unpadded, _ = printed
        if (
            found in labels
            or number == taken
            or (is_packet(data) and any(related(label, found) for label in labels))
        ):
            if is_padded and unpadded == 1 and not text.endswith("\n") and taken:
                data = data[:-1]  # The log was cut between the digits of a byte.
            taken, is_padded = number, is_padded and not unpadded
            yield Entry(number, data, time)


def is_packet(data: bytes) -> bool:
    return len(data) in (3, 4) and could_start_packet(data[0])


def related(label: str, other: str) -> bool:
    """As "mouse move" is to "mouse click", or a label to itself cut short or run into a message."""
    if not label or KEYBOARD.search(other):
        return False
    words = label.split()
    end = words[-1] if "mouse" in words[-1] else label  # A task's name may come before it.
    return other.endswith(end) or label.endswith(other) or other.startswith(words[0])
