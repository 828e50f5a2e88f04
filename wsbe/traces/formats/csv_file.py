"""Reads a CSV file of times, positions and buttons, under a header that names its columns."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from fakeos.clock import MILLISECOND, SECOND
from fakeos.report import Report
from wsbe.traces.formats.chunk import Entry, Header
from wsbe.traces.formats.csv_cells import BUTTONS, MotionColumns, buttons_after, number, time
from wsbe.traces.formats.reports import Reported, encoded
from wsbe.traces.formats.source import LONGEST_LINE, Line, Source

DELIMITERS = ",;\t|"
ROWS_TO_GUESS_FROM = 32
LONGEST_HEADER = 1000
MANY_ROWS = 10
"""The usual step between two times shows their unit, if there are this many rows."""

UNITS = {"s": SECOND, "sec": SECOND, "seconds": SECOND, "us": 1, "µs": 1, "ns": 0.001}
UNITS |= {"ms": MILLISECOND, "millis": MILLISECOND, "milliseconds": MILLISECOND}

_UNIT = "|".join(UNITS)
_COLUMNS = {
    "time": rf"(?:t|time|elapsed|(?:client|record)?timestamp|(?={_UNIT}))({_UNIT})?",
    **{axis: rf"(?:pos|position|mouse|cursor|screen)?{axis}(?:pos|px)?" for axis in "xy"},
    **{f"d{axis}": rf"(?:d|delta|rel){axis}(?:px)?" for axis in "xy"},
    **{
        name: rf"(?:button|btn)?{name}(?:button|btn|click|down)?|{name[0]}(?:mb|btn|button)"
        for name in BUTTONS
    },
    "buttons": "(?:mouse)?buttons?|btns?|click",
    "state": "state|event|(?:event)?type|action|(?:is)?pressed",
    "wheel": "(?:wheel|scroll)(?:d?y|delta|amount|steps)?",
    "hwheel": "h(?:wheel|scroll)|(?:wheel|scroll)d?x",
}
_GROUPED = re.compile(r"-?[1-9][.,]\d{3}")
_NO_DATA = re.compile(r'[,;|" ]*(?:total|sum|average|mean)\b|\D*\b(?:px|pixels)\b\D*$')
"""Spreadsheets add rows of totals or of units, which are no input."""
_ABOUT_BUTTONS = re.compile(r"(?:mouse|button\W?)?(?:left|right|click|press(?!ure)|release|down$)")

CsvRow = tuple[int, list[str]]


def is_header(text: str) -> bool:
    return len(text) < LONGEST_HEADER and "x" in text.lower() and _delimiter(text) is not None


def read(source: Source, lines: Iterator[Line]) -> tuple[Header, Iterator[Entry]]:
    """Read the rows after the header. The first position is where the pointer starts."""
    line, header = next((line for line in lines if is_header(line[1])), (0, ""))
    delimiter = _delimiter(header)
    if delimiter is None:
        raise source.error(0, "no header names the columns x and y, or dx and dy")
    names = _names(header, delimiter)
    columns = _columns(names)
    rows = _rows(source, lines, delimiter, columns, len(names))
    first = list(islice(rows, 1 if source.live else ROWS_TO_GUESS_FROM))
    _account_for_other_columns(source, line, names, first)
    unit = _time_unit(source, names, first) if "time" in columns else 0
    entries = encoded(source, _reports(source, chain(first, rows), columns, unit))
    if not columns.keys() >= {"x", "y"}:
        source.conventions.append("dy counts down the screen")
        return Header(), entries
    checked = list(islice(entries, len(first)))
    pairs = [(cells[columns["x"]].strip(), cells[columns["y"]].strip()) for _, cells in first]
    positions = [cell for pair in pairs if all(pair) for cell in pair]
    _refuse_fractions_of_a_screen(source, line + 1, positions)
    start = (round(number(positions[0])), round(number(positions[1]))) if positions else None
    return Header(pointer=start, absolute=True), chain(checked, entries)


def _names(header: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([header.lower()], delimiter=delimiter, skipinitialspace=True))
    return [re.sub(r"[\W_]", "", cell) for cell in cells]


def _columns(names: list[str]) -> dict[str, int]:
    return {
        column: at
        for at, name in enumerate(names)
        for column, pattern in _COLUMNS.items()
        if re.fullmatch(pattern, name)
    }


def _delimiter(header: str) -> str | None:
    for delimiter in filter(header.__contains__, DELIMITERS):
        names = _names(header, delimiter)
        columns = _columns(names).keys()
        # A kernel's "packets are flags, dx, dy" is no header.
        is_known = len(columns) == len(names) or columns & {"time", "buttons", "left"}
        if is_known and (columns >= {"x", "y"} or columns >= {"dx", "dy"}):
            return delimiter
    return None


def _records(
    source: Source, lines: Iterator[Line], delimiter: str
) -> Iterator[tuple[int, str, list[str]]]:
    """Yield each record's first line number, its last line's text and its cells, in lower case."""
    pending: list[Line] = []  # A record takes several lines if a quoted cell does.

    def texts() -> Iterator[str]:
        before = 0
        for line, text in lines:
            if line == before:
                raise source.error(line, f"the row is longer than {LONGEST_LINE:,} characters")
            before = line
            if pending or not text.startswith(("# ", "#\n", "```")):
                pending.append((line, text := text.lower()))
                yield text

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            is_open = len(pending) > 1 or (cells and "\n" in cells[-1])
            if is_open and sum(text.count('"') for _, text in pending) % 2:
                raise csv.Error  # A stray quote has swallowed the line's end, and perhaps rows.
            yield pending[0][0], pending[-1][1], cells
            pending.clear()
    except csv.Error:
        raise source.error(pending[0][0], "a quote is opened and never closed") from None


def _rows(
    source: Source, lines: Iterator[Line], delimiter: str, columns: dict[str, int], width: int
) -> Iterator[CsvRow]:
    """Yield the records that hold input, and refuse those that are damaged or ambiguous."""
    has_whole_pixels, needed = False, max(columns.values())
    axes = [columns[axis] for axis in "xy" if axis in columns]
    x = columns.get("x", columns.get("dx", 0))
    damage, cut_line = None, 0
    for line, text, cells in _records(source, lines, delimiter):
        if not "".join(cells).strip(DELIMITERS + " ") or _NO_DATA.match(text):
            continue
        if damage:
            raise damage  # Only the last row may be cut short.
        if len(cells) != width and (len(cells) <= needed or "".join(cells[width:]).strip()):
            damage = source.error(line, f"{len(cells)} cells under a header of {width}")
            if len(cells) > width:
                raise damage
            cut_line = line
            continue
        for axis in axes:
            cell = cells[axis].strip()
            may_be_grouped = "," in cell if delimiter == "," else has_whole_pixels
            if cell.isdigit():
                has_whole_pixels |= len(cell) == 3
            elif may_be_grouped and _GROUPED.fullmatch(cell):
                cause = f"{cell!r} may be a fraction or thousands: save without digit grouping"
                raise source.error(line, cause)
        if "x" not in cells[x] or not is_header(text):  # Files that were joined repeat the header.
            yield line, cells
    if damage:
        source.note(cut_line, "the last row is cut short, and is left out")


def _account_for_other_columns(
    source: Source, line: int, names: list[str], first: list[CsvRow]
) -> None:
    """Warn of the columns that are not read, or refuse one that seems to hold the clicks."""
    columns = _columns(names)
    unused = {at: name for at, name in enumerate(names) if name and at not in columns.values()}
    if not columns.keys() & {"buttons", "state", *BUTTONS}:
        for at, name in unused.items():
            words = [name, *(cells[at].strip() for _, cells in first if at < len(cells))]
            if any(map(_ABOUT_BUTTONS.match, words)):
                cause = f"the column {name!r} seems to be about buttons; call it buttons or state"
                raise source.error(line, cause)
    if unused:
        source.note(line, f"ignoring the columns {', '.join(unused.values())}")


def _refuse_fractions_of_a_screen(source: Source, line: int, cells: list[str]) -> None:
    fractions = [cell for cell in cells if re.fullmatch(r"0?[.,]\d*[1-9]\d*", cell)]
    others = [cell for cell in cells if not re.fullmatch(r"0?[.,]\d+|[01]([.,]0*)?", cell)]
    if len(cells) > 2 and 2 * len(fractions) > len(cells) and not others:
        raise source.error(line, "x and y run from 0 to 1: scale them to pixels")


def _time_unit(source: Source, names: list[str], first: list[CsvRow]) -> float:
    """Return the microseconds that 1 stands for in the column of times."""
    at = _columns(names)["time"]
    match = re.fullmatch(_COLUMNS["time"], names[at])
    if match and match[1]:
        return UNITS[match[1]]
    unit = _likeliest_unit([cells[at] for _, cells in first if cells[at].strip()])
    if unit != "s":
        word = {"ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}[unit]
        source.note(0, f"taking '{names[at]}' as {word}; time_s, time_ms or time_us names a unit")
    return UNITS[unit]


def _likeliest_unit(cells: list[str]) -> str:
    """Guess the unit of a column of times. A mouse reports about every 10 ms."""
    try:
        times = [number(cell) for cell in cells]
    except ValueError:
        return "s"
    steps = sorted(later - earlier for earlier, later in pairwise(times) if later > earlier) or [0]
    step = steps[len(steps) // 2] if len(steps) >= MANY_ROWS else 0
    start = times[0] if times else 0
    if start > 1e17 or step > 1e6:  # Such a start counts from 1970.
        return "ns"
    if start > 1e14 or step > 2000:
        return "us"
    are_whole = all(cell.strip().isdigit() for cell in cells) and not 1e9 < start < 1e10
    return "ms" if start > 1e11 or step > 3 or (are_whole and steps[-1] > 1) else "s"


def _reports(
    source: Source, rows: Iterator[CsvRow], columns: dict[str, int], unit: float
) -> Iterator[Reported]:
    about_buttons = tuple(name for name in ("buttons", "state", *BUTTONS) if name in columns)
    button_places = [columns[name] for name in about_buttons]
    motion, buttons, now = MotionColumns(columns), 0, None
    for line, cells in rows:
        try:
            words = tuple([cells[at] for at in button_places])
            dx, dy, wheel, hwheel = motion.follow(cells, " ".join(words))
            before, buttons = buttons, buttons_after(buttons, about_buttons, words)
            if unit and ((cell := cells[columns["time"]]).strip() or now is None):
                now = time(cell, unit)
        except ValueError as error:
            raise source.error(line, str(error)) from None
        yield line, now, Report(dx, dy, buttons, wheel, hwheel)
        if buttons != before and "state" in columns and "click" in cells[columns["state"]]:
            buttons = before
            yield line, now, Report(buttons=buttons)
