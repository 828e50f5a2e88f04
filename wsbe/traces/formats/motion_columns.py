"""Follows the pointer and the wheels through the rows of a CSV file."""

from wsbe.traces.formats.cells import number


class MotionColumns:
    def __init__(self, columns: dict[str, int]) -> None:
        self._columns = columns
        self._is_absolute = columns.keys() >= {"x", "y"}
        self._x, self._y = (columns[name] for name in ("xy" if self._is_absolute else ("dx", "dy")))
        self._at: tuple[float, float] | None = None if self._is_absolute else (0, 0)
        self._pixel = (0, 0)
        self._deltas_are_wheels = self._is_absolute and "dy" in columns
        """Beside x and y, dx and dy either repeat the motion or, as from pynput, are wheels."""

    def follow(self, cells: list[str], said: str) -> tuple[int, int, int, int]:
        """A row's motion and its two wheels. `said` is the text of its buttons and its state."""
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
