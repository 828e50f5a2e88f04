"""Reads a log by the user's `--pattern`, such as `mouse: {b0:x} {b1:x} {b2:x}`.

The pattern becomes a regular expression for each line that a packet takes.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from fakeos.clock import MILLISECOND, SECOND
from fakeos.errors import InputError
from wsbe.traces.formats import conversation
from wsbe.traces.formats.chunk import Entry, Header
from wsbe.traces.formats.reports import encoded, from_positions
from wsbe.traces.formats.source import Line, Source
from wsbe.traces.formats.times import split_log_time
from wsbe.traces.logs.fields import (
    BUTTON_BITS,
    NAMES,
    PACKET,
    RADIXES,
    STREAM,
    Field,
    bytes_reader,
    report_reader,
)
from wsbe.traces.logs.suggestion import option
from wsbe.traces.logs.tables import unquoted

MOST_LINES = 8
MOST_SKIPS = 4
"""Each `{}` multiplies the ways in which a line that does not match must be tried."""

_TOKEN = re.compile(r"\{\{|\}\}|\{(\w*)(?::#?0?(\d?)([^{}]*))?\}|(?!^\^|\$$).")
"""A doubled brace, a field, or any character but a leading ^ and a trailing $, which stay."""
_START = r" ?(?:(?<![0-9.])|(?=[-+\\]))"
_DIGITS = {
    "x": _START + r"[-+]?(?:0x|\\x|\$)?[0-9a-f]++h?",
    "d": _START + r"(?:[-+]?\d++(?!\.\d)|true|false|[l-][rm-][rm-])",
    "u": _START + r"\d++(?!\.\d)",
    "o": _START + r"[-+]?[0-7]++(?!\d)",
    "b": _START + r"[-+]?(?:0b)?[01]++(?!\d)",
    "f": _START + r"[-+]?\d++(?:\.\d++)?",
    "w": ".*?",
    "pair": r" ?(?:0x)?[0-9a-f]{2}",
    "flag": r" ?(?:[01]|true|false)",
    "pairs": r" ?(?:0x)?(?:[0-9a-f]{2})++(?: (?:[0-9a-f]{2})++\b)*+",
}
"""What each format matches. None of them matches only a part of a number."""

Matched = tuple[int, int | None, dict[str, str]]
"""A line's number, the time that it starts with, and the text of each field by its group."""


def read(source: Source, lines: Iterator[Line], pattern: str) -> tuple[Header, Iterator[Entry]]:
    fields: dict[str, Field] = {}
    parts = [part for part in re.split(r"\\n|\n", pattern) if part.strip()]
    if len(parts) > MOST_LINES:
        raise _error(pattern, f"it may describe at most {MOST_LINES} lines")
    expressions = [_expression(pattern, part, fields) for part in parts]
    time = fields.pop("time", None)
    names = [field.name for field in fields.values()]
    source.conventions.append(f"by {option(pattern)}")
    are_bytes = _are_bytes(pattern, names)
    if are_bytes and names[0] not in STREAM:  # Sorted by name, they are in the wire's order.
        fields = dict(sorted(fields.items(), key=lambda item: item[1].name))
    parse_row = (bytes_reader if are_bytes else report_reader)([*fields.values()])

    def parsed() -> Iterator[tuple[int, int | None, Any]]:
        for line, stamp, cells in _matches(source, lines, expressions, has_time=time is not None):
            try:
                at = _time(cells["time"], time.radix) if time else stamp
                row = parse_row([cells[group] for group in fields])
            except (ValueError, OverflowError) as error:
                raise source.error(line, f"it matches the pattern, but {error}") from None
            yield line, at, row

    rows = parsed()
    if are_bytes:
        entries = (Entry(line, data, at) for line, at, data in rows)
        return Header(), conversation.after_handshake(source, entries)
    if "x" not in names:
        return Header(), encoded(source, rows)
    first = list(islice(rows, 1))
    header = Header(pointer=first[0][2][:2], absolute=True)
    return header, encoded(source, from_positions(chain(first, rows)))


def _error(pattern: str, cause: str) -> InputError:
    return InputError(f"pattern {pattern[:80]!r}: {cause}")


def _expression(pattern: str, part: str, fields: dict[str, Field]) -> str:
    """Make a regular expression of one line of a pattern, and add its fields by their groups."""

    def rewrite(match: re.Match[str]) -> str:
        name, width, radix = match.groups()
        if match[0] in ("{", "}"):
            raise _error(pattern, f"a lone {match[0]}; write it twice to match one in the line")
        if match[0] == "{}":
            return ".+?"
        if name is None:
            return re.escape(match[0][0])
        if name and name not in NAMES:
            raise _error(pattern, f"{{{name}}} is not one of {', '.join(NAMES)}")
        is_byte = name in (*PACKET, *STREAM)
        radix = radix or ("x" if is_byte or not name else "f" if name == "time" else "d")
        formats = [*RADIXES] + ([] if is_byte else ["f"]) + (["w"] if name == "buttons" else [])
        if radix not in formats:
            raise _error(pattern, f"the format in {match[0]} must be one of {', '.join(formats)}")
        group = name if name == "time" else f"field{len(fields)}"
        if name:
            if name != "byte" and any(field.name == name for field in fields.values()):
                raise _error(pattern, f"{{{name}}} comes twice")
            fields[group] = Field(name, radix)
        kind = "pairs" if name == "bytes" else "pair" if (width, radix) == ("2", "x") else radix
        kind = "flag" if name in BUTTON_BITS and not match[3] else kind
        # At either end of the pattern, a field must not take a part of a word for its number.
        before = r"(?<!\w)" if match.start() == 0 else ""
        after = r"(?!\w)" if match.end() == len(match.string) and kind in ("x", "pair") else ""
        return before + (f"(?P<{group}>{_DIGITS[kind]})" if name else _DIGITS[kind]) + after

    template = " ".join(part.lower().split())
    template = re.sub(r"^(?: ?\{\} ?)+|(?: ?\{\} ?)+$", "", template)
    # Words may be missing, with the spaces around them, and reach to the line's start or end.
    template = re.sub(r" ?(\{\w*:w\}) ?", r"\1", template)
    template = re.sub(r"^(?=\{\w*:w\})", "^", re.sub(r"(?<=:w\})$", "$", template))
    if template.count("{}") + template.count(":w}") > MOST_SKIPS:
        raise _error(pattern, f"at most {MOST_SKIPS} of {{}}; {{:x}} and {{:f}} skip a number")
    return _TOKEN.sub(rewrite, template)


def _are_bytes(pattern: str, names: list[str]) -> bool:
    """Say whether the fields are bytes, and not motion. Raise InputError if they are neither."""
    given = set(names)
    if given and given <= set(STREAM):
        return True
    if given - {"b3", "wheel", "wheel_up"} == set(PACKET[:3]) and len(given) <= 4:
        return True
    axes = given & {"dx", "dy", "dy_up", "x", "y"}
    has_bytes = given & {*PACKET[1:], *STREAM}
    if axes in ({"dx", "dy"}, {"dx", "dy_up"}, {"x", "y"}) and not has_bytes:
        return False
    raise _error(pattern, "it needs either b0, b1 and b2, or byte, or dx and dy, or x and y")


def _matches(
    source: Source, lines: Iterator[Line], parts: list[str], has_time: bool
) -> Iterator[Matched]:
    """Yield the text of the groups each time that all the parts have matched in turn."""
    searches = [re.compile(part).search for part in parts]
    # Only a label shows where a second match starts, in a log that has no line ends.
    repeats = parts[0][:1].isalpha() or parts[0].startswith(r"\[")
    skips_time = any(part.startswith("^") for part in parts) and not has_time
    first, matched, turn = None, False, 0
    cells: dict[str, str] = {}
    for line, text in lines:
        stamp, rest = split_log_time(text)
        words, start = " ".join(unquoted(rest if skips_time else text).lower().split()), 0
        first = first or words
        if turn and not searches[turn](words) and searches[0](words):
            source.note(line, "the packet before this one lacks a line, and is left out")
            turn = 0
        while match := searches[turn](words, start):
            cells |= match.groupdict()
            turn, start = (turn + 1) % len(parts), match.end()
            if turn == 0:
                yield line, stamp, cells
                matched = True
            if not repeats or start == len(words):
                break
    if not matched:
        raise source.error(0, f"no line matches the pattern; the first is {(first or '')[:60]!r}")


def _time(text: str, radix: str) -> int:
    """A fraction counts seconds, and a whole number milliseconds."""
    if radix == "f":
        return round(float(text[:30]) * SECOND)
    return int(text[:30], RADIXES[radix]) * MILLISECOND
