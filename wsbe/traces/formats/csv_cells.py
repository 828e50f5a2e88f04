"""Reads the cells of a CSV row as people and programs write them: times, motion and buttons."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from fakeos.clock import SECOND
from wsbe.traces.formats.times import time_of_day

BUTTONS = {"left": 1, "right": 2, "middle": 4, "back": 8, "forward": 16}
BUTTON_WORDS = BUTTONS | {"l": 1, "r": 2, "m": 4, "none": 0, "nobutton": 0, "scroll": 0}
TRUTH = dict.fromkeys(["1", "1.0", "true", "yes", "down", "pressed"], True)
TRUTH |= dict.fromkeys(["0", "0.0", "false", "no", "up", "released", ""], False)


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


@lru_cache(1024)
def buttons_after(held: int, columns: tuple[str, ...], cells: tuple[str, ...]) -> int:
    """Return the buttons that are held after a row.

    A row may have a column for each button, a mask or the names of those held, or one button's name
    and what it did.
    """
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


class MotionColumns:
    """Follows the pointer and the wheels from row to row."""

    def __init__(self, columns: dict[str, int]) -> None:
        self._columns = columns
        self._is_absolute = columns.keys() >= {"x", "y"}
        self._x, self._y = (columns[name] for name in ("xy" if self._is_absolute else ("dx", "dy")))
        self._at: tuple[float, float] | None = None if self._is_absolute else (0, 0)
        self._pixel = (0, 0)
        self._deltas_are_wheels = self._is_absolute and "dy" in columns
        """A file with x and y may use dx and dy to repeat the motion or, as pynput does, for
        wheels.
        """

    def follow(self, cells: list[str], said: str) -> tuple[int, int, int, int]:
        """Return a row's motion and its two wheels. `said` is the text of its buttons and state."""
        across, down = cells[self._x].strip(), cells[self._y].strip()
        is_scroll, before = "scroll" in said or "wheel" in said, self._at
        wheel, hwheel = self._count(cells, "wheel"), self._count(cells, "hwheel")
        is_unsaid = not (wheel or hwheel)
        if self._is_absolute:
            # Some recorders give no position with a click, or (0, 0) with a scroll.
            if (across or down) and not (is_scroll and across == down == "0"):
                self._at = number(across), number(down)
        elif before and not (is_scroll and is_unsaid):
            self._at = before[0] + number(across or "0"), before[1] + number(down or "0")
        dx = dy = 0
        if self._at:
            # Rounding positions, not steps, loses no fraction of a pixel on the way.
            (x, y), self._pixel = self._pixel, (round(self._at[0]), round(self._at[1]))
            dx, dy = (self._pixel[0] - x, self._pixel[1] - y) if before else (0, 0)
        if is_unsaid and (self._deltas_are_wheels or is_scroll):
            right, up = self._count(cells, "dx"), self._count(cells, "dy")
            if is_scroll or (before and not (dx or dy)):
                wheel, hwheel = -up, right
            elif before and (right or up):
                self._deltas_are_wheels = False
        if is_scroll and not (wheel or hwheel):
            wheel = -1 if "up" in said else 1 if "down" in said else 0
        return dx, dy, wheel, hwheel

    def _count(self, cells: list[str], column: str) -> int:
        cell = cells[self._columns[column]].strip() if column in self._columns else ""
        return round(number(cell)) if cell and cell != "0" else 0
