"""A CSV file of times, positions and buttons, under a header that names its columns."""

import csv
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice, pairwise

from fakeos.clock import MILLISECOND, SECOND
from fakeos.formats.chunk import Header
from fakeos.formats.reports import Reported
from fakeos.formats.source import Line, Source
from fakeos.formats.times import time_of_day
from fakeos.report import Report
from fakeos.video import MAX_SIZE

DELIMITERS = ",;\t|"
ROWS_TO_GUESS_FROM = 32
LONGEST_HEADER = 1000

BUTTONS = {"left": 1, "right": 2, "middle": 4, "back": 8, "forward": 16}
BUTTON_WORDS = BUTTONS | {"l": 1, "r": 2, "m": 4, "none": 0, "nobutton": 0, "scroll": 0}
TRUTH = dict.fromkeys(["1", "1.0", "true", "yes", "down", "pressed"], True)
TRUTH |= dict.fromkeys(["0", "0.0", "false", "no", "up", "released", ""], False)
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
    "wheel": "wheel|scroll",
}
_GROUPED = re.compile(r"-?[1-9][.,]\d{3}")


def is_header(text: str) -> bool:
    return len(text) < LONGEST_HEADER and "x" in text.lower() and _delimiter(text) is not None


def read(source: Source, lines: Iterator[Line]) -> tuple[Header, Iterator[Reported]]:
    """The first position is where the pointer starts."""
    number, header = next((line for line in lines if is_header(line[1])), (0, ""))
    delimiter = _delimiter(header)
    if delimiter is None:
        raise source.error(0, "no header names the columns x and y, or dx and dy")
    names = _names(header, delimiter)
    columns = _columns(names)
    rows = _rows(source, lines, delimiter, columns, len(names))
    first = list(islice(rows, 1 if source.live else ROWS_TO_GUESS_FROM))
    if unused := [name for at, name in enumerate(names) if name and at not in columns.values()]:
        source.notes.append(f"line {number}: ignoring the columns {', '.join(unused)}")
    unit = _time_unit(source, names[columns["time"]], first) if "time" in columns else 0
    reports = _reports(source, chain(first, rows), unit)
    start = None
    if first and "x" in columns and "y" in columns:
        reports = chain([next(reports)], reports)
        _refuse_fractions_of_a_screen(source, first)
        x, y = (min(max(round(_number(first[0][1][axis])), 0), MAX_SIZE) for axis in "xy")
        start = x, y
    return Header(pointer=start), reports


Row = tuple[int, dict[str, str]]


def _cells(text: str, delimiter: str) -> list[str]:
    if '"' not in text:
        return text.split(delimiter)
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))


def _names(header: str, delimiter: str) -> list[str]:
    return [re.sub(r"[\W_]", "", cell) for cell in _cells(header.lower(), delimiter)]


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


def _rows(
    source: Source, lines: Iterator[Line], delimiter: str, columns: dict[str, int], width: int
) -> Iterator[Row]:
    has_whole_pixels = False
    for number, text in lines:
        if not text.strip(DELIMITERS + ' "\n') or text.startswith(("# ", "#\n", "```")):
            continue
        cells = _cells(text.lower(), delimiter)
        if len(cells) <= max(columns.values()) or "".join(cells[width:]).strip():
            if not text.endswith("\n") and len(cells) < width:
                return  # The file was cut in its last row.
            raise source.error(number, f"{len(cells)} cells under a header of {width}")
        row = {column: cells[at].strip() for column, at in columns.items()}
        for cell in (row.get("x", ""), row.get("y", "")):
            has_whole_pixels |= len(cell) == 3 and cell.isdigit()
            is_odd = "," in cell if delimiter == "," else has_whole_pixels
            if is_odd and _GROUPED.fullmatch(cell):
                cause = f"{cell!r} may be a fraction or thousands: save without digit grouping"
                raise source.error(number, cause)
        if not (row.get("x") or row.get("dx") or "0")[-1].isalpha() or not is_header(text):
            yield number, row


def _refuse_fractions_of_a_screen(source: Source, first: list[Row]) -> None:
    cells = [row[axis] for _, row in first for axis in "xy"]
    fractions = [cell for cell in cells if re.fullmatch(r"0?[.,]\d*[1-9]\d*", cell)]
    others = [cell for cell in cells if not re.fullmatch(r"0?[.,]\d+|[01]([.,]0*)?", cell)]
    if len(first) > 1 and 2 * len(fractions) > len(cells) and not others:
        raise source.error(first[0][0], "x and y run from 0 to 1: scale them to pixels")


def _time_unit(source: Source, name: str, first: list[Row]) -> float:
    """Microseconds for each 1 in the column of times."""
    match = re.fullmatch(_COLUMNS["time"], name)
    if match and match[1]:
        return UNITS[match[1]]
    times = [row["time"] for _, row in first]
    if all(re.fullmatch(r"[0-9]{1,18}", time) for time in times) and any(
        int(later) - int(earlier) > 1 for earlier, later in pairwise(times)
    ):
        source.notes.append(f"taking '{name}' as milliseconds; name it time_s or time_us if not")
        return MILLISECOND
    return SECOND


def _reports(source: Source, rows: Iterator[Row], unit: float) -> Iterator[Reported]:
    x = y = 0.0
    buttons, started = 0, False
    for number, row in rows:
        try:
            if "x" in row and "y" in row:
                to_x, to_y = _number(row["x"]), _number(row["y"])
                if not started:
                    x, y, started = to_x, to_y, True
            else:
                to_x, to_y = x + _number(row["dx"] or "0"), y + _number(row["dy"] or "0")
            wheel = round(_number(row.get("wheel") or "0"))
            if row.get("buttons") == "scroll":
                to_x, to_y, wheel = x, y, -1 if row.get("state") == "up" else 1
            before, buttons = buttons, _buttons(row, buttons)
            time = _time(row["time"], unit) if unit else None
        except ValueError as error:
            raise source.error(number, str(error)) from None
        # Rounding positions, not steps, loses no fraction of a pixel on the way.
        yield number, time, Report(round(to_x) - round(x), round(to_y) - round(y), buttons, wheel)
        if "click" in row.get("state", "") and buttons != before:
            buttons = before
            yield number, time, Report(buttons=buttons)
        x, y = to_x, to_y


def _number(cell: str) -> float:
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = float("nan")
    if not abs(value) < 1e20:
        raise ValueError(f"{cell[:30]!r} is not a number")
    return value


def _time(cell: str, unit: float) -> int:
    if ":" not in cell:
        return round(_number(cell) * unit)
    if re.fullmatch(r"\d\d?:\d\d:\d\d(\.\d+)?", cell):
        return time_of_day(cell)
    try:
        moment = datetime.fromisoformat(cell.upper())
    except ValueError:
        raise ValueError(f"{cell[:30]!r} is not a time: write seconds, or ISO 8601") from None
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * SECOND)


def _buttons(row: dict[str, str], held: int) -> int:
    """From a column each, a mask or names of those held, or one button and what it did."""
    cell, state = row.get("buttons"), row.get("state", "")
    down = TRUTH.get(state) or re.search("press|down|click", state)
    up = (state and TRUTH.get(state) is False) or re.search(r"release|up\b", state)
    if cell is None:  # The state may name it, as in "right_down".
        is_other = not state or re.search("key|scroll|wheel", state) or BUTTONS.keys() & row.keys()
        cell = "" if is_other else next((name for name in BUTTONS if name in state), "left")
    if re.fullmatch(r"(\d\d?)([.,]0*)?|0x[01]?[0-9a-f]", cell):
        named = int(cell, 16) if "x" in cell else int(_number(cell))
        if named > 31 or (down and not named) or (up and named and named == held):
            raise ValueError(f"{cell!r} is not a mask of the buttons held: write the button's name")
    else:
        words = set(re.findall(r"\w+", cell)) - {"button"}
        if not words <= BUTTON_WORDS.keys():
            raise ValueError(f"{cell[:30]!r} is neither a mask of buttons nor their names")
        named = sum({BUTTON_WORDS[word] for word in words})
        if "state" in row and not BUTTONS.keys() & row.keys():
            return held & ~named if up else held | named if down else held
    for name in BUTTONS.keys() & row.keys():
        if row[name] not in TRUTH:
            raise ValueError(f"{row[name][:30]!r} under '{name}' is neither 0 nor 1")
        named |= BUTTONS[name] * TRUTH[row[name]]
    return named
