"""`--pattern`: the user's own description of a line, such as `mouse: {b0:x} {b1:x} {b2:x}`."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import parse  # type: ignore[import-untyped]

from fakeos.clock import MILLISECOND, SECOND
from fakeos.errors import InputError
from fakeos.formats import conversation
from fakeos.formats.chunk import Entry, Header
from fakeos.formats.logs.fields import (
    BUTTON_BITS,
    NAMES,
    PACKET,
    RADIXES,
    Field,
    bytes_reader,
    report_reader,
)
from fakeos.formats.logs.readings import Reading
from fakeos.formats.logs.tables import Table, common_ending, unquoted
from fakeos.formats.reports import Reported, encoded, from_positions
from fakeos.formats.source import Line, Source
from fakeos.formats.times import split_log_time

MOST_SKIPS = 4
"""Each `{}` multiplies the ways in which a line that does not match must be tried."""

_FIELD = re.compile(r"\{\{|\}\}|\{(\w*)(?::#?0?(\d?)([^{}]*))?\}|[{}]")
_AFTER_NUMBER = re.compile(r"^(?:[mun]?s\b)?[\s\]),:]*")
_START = r" ?(?:(?<![0-9.])|(?=[-+\\]))"
_DIGITS = {
    "x": _START + r"-?(?:0x|\\x|\$)?[0-9a-f]++h?",
    "d": _START + r"(?:[-+]?\d++(?!\.\d)|true|false|[l-][rm-][rm-])",
    "o": _START + r"[0-7]++(?!\d)",
    "b": _START + r"(?:0b)?[01]++(?!\d)",
    "f": _START + r"[-+]?\d++(?:\.\d++)?",
    "pair": r" ?(?:0x)?[0-9a-f]{2}",
    "flag": r" ?(?:[01]|true|false)",
    "pairs": r" ?(?:0x)?(?:[0-9a-f]{2})++(?: (?:[0-9a-f]{2})++\b)*+",
    "line_start": "^",
    "line_end": "$",
    "start": r"(?<!\w)",
    "end": r"(?!\w)",
}
"""These replace the formats of `parse`, which would also match a part of a number."""

Found = tuple[int, int | None, Sequence[str]]
"""A line's number, its time, and the text of its fields."""


def read(source: Source, lines: Iterator[Line], pattern: str) -> tuple[Header, Iterator[Entry]]:
    template, fields = _template(pattern)
    time = next((field for field in fields.values() if field.name == "time"), None)
    groups = [group for group, field in fields.items() if field is not time]
    names = [fields[group].name for group in groups]
    source.conventions.append(f"by --pattern {shlex.quote(pattern)}")
    found = _matches(source, lines, template, groups, time)
    if _are_bytes(pattern, names):
        groups.sort(key=lambda group: fields[group].name.replace("bytes", "byte"))
        as_bytes = bytes_reader([fields[group] for group in groups])
        entries = (Entry(line, data, at) for line, at, data in _taken(source, found, as_bytes))
        return Header(), conversation.after_handshake(entries)
    reports: Iterator[Reported] = _taken(source, found, report_reader([fields[g] for g in groups]))
    if "x" not in names:
        return Header(), encoded(source, reports)
    first = list(islice(reports, 1))
    header = Header(pointer=first[0][2][:2], absolute=True)
    return header, encoded(source, from_positions(chain(first, reports)))


def describing(table: Table, reading: Reading, alike: Iterable[Table] = ()) -> str:
    """The option, quoted for a shell, that reads a table and those `alike` in this way."""
    fields = dict(zip(reading.columns, reading.fields, strict=True))
    first, last = min(fields), max(fields)
    while first and not re.search("[a-z]", _AFTER_NUMBER.sub("", table.label(first))):
        first -= 1  # Go back to a word, or else count from the start of the line.
    label = common_ending({other.label(first) for other in (table, *alike) if other.width > first})
    label = _AFTER_NUMBER.sub("", label)
    pattern = _escaped(label + (" " if label and _text(table, first)[-1:].isspace() else ""))
    for column in range(first, last + 1):
        cells = table.columns[column]
        if column in fields:
            pattern += "{{{}:{}}}".format(*fields[column])
        elif column not in table.names:
            pattern += cells[0]
        else:
            is_hex = any(re.search("[a-fx$h]", cell) for cell in cells)
            pattern += (
                "{:d}"
                if re.fullmatch("true|false|[-lrm]{3}", cells[0])
                else "{:x}"
                if is_hex
                else "{:f}"
            )
        pattern += _escaped(_text(table, column + 1)) if column < last else ""
    is_whole = (
        first == 0 and last == table.width - 1 and not "".join(table.texts[:: last + 1]).strip()
    )
    if is_whole and not re.search("[a-z]", "".join(table.texts)):
        pattern = f"^{pattern}$"  # Bare numbers would match in other lines too.
    return "--pattern " + shlex.quote(" ".join(pattern.split()))


def _text(table: Table, column: int) -> str:
    """The text before a column, without spaces that only pad its shorter numbers."""
    return min((row.texts[column] for row in table.full_rows), key=len)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _error(pattern: str, cause: str) -> InputError:
    return InputError(f"pattern {pattern[:80]!r}: {cause}")


def _template(pattern: str) -> tuple[str, dict[str, Field]]:
    """The pattern as `parse` takes it, and its fields by the names that they have there."""
    fields: dict[str, Field] = {}

    def rewrite(match: re.Match[str]) -> str:
        name, width, radix = match.groups()
        if match[0] in ("{{", "}}", "{}"):
            return match[0]
        if name is None:
            raise _error(pattern, f"a lone {match[0]}; write it twice to match one in the line")
        if name and name not in NAMES:
            raise _error(pattern, f"{{{name}}} is not one of {', '.join(NAMES)}")
        is_byte = name in (*PACKET, "byte", "bytes")
        radix = radix or ("x" if is_byte or not name else "f" if name == "time" else "d")
        if radix not in (*RADIXES, "f"):
            raise _error(pattern, f"the format in {match[0]} must be x, d, o, b or f")
        group = name if name in ("", "time") else f"field{len(fields)}"
        if name:
            if name != "byte" and any(field.name == name for field in fields.values()):
                raise _error(pattern, f"{{{name}}} comes twice")
            fields[group] = Field(name, radix)
        kind = "pairs" if name == "bytes" else "pair" if (width, radix) == ("2", "x") else radix
        kind = "flag" if name in BUTTON_BITS and not match[3] else kind
        return f"{{{group}:{kind}}}"

    template = " ".join(pattern.lower().split())
    template = re.sub(r"^(?: ?\{\} ?)+|(?: ?\{\} ?)+$", "", template)
    if template.count("{}") > MOST_SKIPS:
        raise _error(pattern, f"at most {MOST_SKIPS} of {{}}; {{:x}} and {{:f}} skip a number")
    template = _FIELD.sub(rewrite, template)
    start = "{:start}" if re.match(r"\{\w*:", template) else ""
    end = "{:end}" if re.search(r":(?:x|pair)\}$", template) else ""
    template = re.sub(r"\$$", "{:line_end}", re.sub(r"^\^", "{:line_start}", template))
    return start + template + end, fields


def _are_bytes(pattern: str, names: list[str]) -> bool:
    """Whether the fields are bytes, and not motion. Raises InputError if they are neither."""
    given = set(names)
    if given and given <= {"byte", "bytes"}:
        return True
    if given - {"b3", "wheel", "wheel_up"} == set(PACKET[:3]) and len(given) <= 4:
        return True
    axes = given & {"dx", "dy", "dy_up", "x", "y"}
    has_bytes = given & {*PACKET[1:], "byte", "bytes"}
    if axes in ({"dx", "dy"}, {"dx", "dy_up"}, {"x", "y"}) and not has_bytes:
        return False
    raise _error(pattern, "it needs either b0, b1 and b2, or byte, or dx and dy, or x and y")


def _matches(
    source: Source, lines: Iterator[Line], template: str, groups: list[str], time: Field | None
) -> Iterator[Found]:
    types = {
        kind: parse.with_pattern(digits)(lambda text: text) for kind, digits in _DIGITS.items()
    }
    search = parse.compile(template, types, case_sensitive=True).search
    # Only a label shows where a second match starts, in a log that has no line ends.
    repeats = template[0].isalpha() or template[0] == "["
    skips_time = template.startswith("{:line_start}") and not time
    first, matched = None, False
    for line, text in lines:
        stamp, rest = split_log_time(text)
        words, start = " ".join(unquoted(rest if skips_time else text).lower().split()), 0
        first = first or words
        while result := search(words, start, None, False):
            match: Any = result.match
            at = _time(match["time"], time.radix) if time else stamp
            yield line, at, match.group(*groups) if len(groups) > 1 else [match[groups[0]]]
            matched, start = True, match.end()
            if not repeats or start == len(words):
                break
    if not matched:
        raise source.error(0, f"no line matches the pattern; the first is {(first or '')[:60]!r}")


def _time(text: str, radix: str) -> int:
    """A fraction counts seconds, and a whole number milliseconds."""
    if radix == "f":
        return round(float(text[:30]) * SECOND)
    return int(text[:30], RADIXES[radix]) * MILLISECOND


def _taken(
    source: Source, found: Iterator[Found], take: Callable[[Sequence[str]], Any]
) -> Iterator[tuple[int, int | None, Any]]:
    for line, time, cells in found:
        try:
            taken = take(cells)
        except (ValueError, OverflowError) as error:
            raise source.error(line, f"it matches the pattern, but {error}") from None
        yield line, time, taken
