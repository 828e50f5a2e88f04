"""The values in a table's cells: numbers, times and buttons, as people and programs write them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import pairwise

from fakeos.clock import SECOND
from wsbe.traces.formats.times import time_of_day

BUTTONS = {"left": 1, "right": 2, "middle": 4, "back": 8, "forward": 16}
BUTTON_WORDS = BUTTONS | {"l": 1, "r": 2, "m": 4, "none": 0, "nobutton": 0, "scroll": 0}
TRUTH = dict.fromkeys(["1", "1.0", "true", "yes", "down", "pressed"], True)
TRUTH |= dict.fromkeys(["0", "0.0", "false", "no", "up", "released", ""], False)

MANY_ROWS = 10
"""From so many on, the usual step between two times shows their unit."""


def number(cell: str) -> float:
    try:
        value = float(cell)
    except ValueError:
        try:
            value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = float("nan")
    if not abs(value) < 1e20:
        raise ValueError(f"{cell.strip()[:30]!r} is not a number")
    return value


def time(cell: str, unit: float) -> int:
    if ":" not in cell:
        return round(number(cell) * unit)
    cell = cell.strip()
    if re.fullmatch(r"\d\d?:\d\d:\d\d(\.\d+)?", cell):
        return time_of_day(cell)
    try:
        moment = datetime.fromisoformat(cell.upper())
    except ValueError:
        raise ValueError(f"{cell[:30]!r} is not a time: write seconds, or ISO 8601") from None
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * SECOND)


def likeliest_unit(cells: Sequence[str]) -> str:
    """For a column of times whose name gives none. A mouse reports about every 10 ms."""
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


@lru_cache(1024)
def buttons_after(held: int, columns: tuple[str, ...], cells: tuple[str, ...]) -> int:
    """From a column each, a mask or names of those held, or one button and what it did."""
    row = {column: cell.strip() for column, cell in zip(columns, cells, strict=True)}
    cell, state = row.get("buttons"), row.get("state", "")
    down = TRUTH.get(state) or re.search("press|down|click", state)
    up = (state and TRUTH.get(state) is False) or re.search(r"release|up\b", state)
    if cell is None:  # The state may name it, as in "right_down".
        is_other = not state or re.search("key|scroll|wheel", state) or BUTTONS.keys() & row.keys()
        cell = "" if is_other else next((name for name in BUTTONS if name in state), "left")
    if re.fullmatch(r"(\d\d?)([.,]0*)?|0x[01]?[0-9a-f]", cell):
        named = int(cell, 16) if "x" in cell else int(number(cell))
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
        named |= BUTTONS[name] if TRUTH[row[name]] else 0
    return named
