"""Draws the pointer's path, with its presses and anomalies marked."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from fakeos.report import Report
from wsbe.traces.diagnosing.diagnosis import Anomaly
from wsbe.traces.diagnosing.reading_ahead import Stretch, sent_packets

WIDTH, HEIGHT, MARGIN, LEGEND = 1000, 750, 40, 40
OVERSAMPLING = 2
MOST_POINTS = 20_000
MOST_LABELS = 20
INK, MOVE, DRAG, START, ANOMALY = "#22262b", "#9aa3ad", "#2a6fdb", "#1a9850", "#d7301f"


class PathPoint(NamedTuple):
    offset: int
    x: int
    y: int
    buttons: int


class Plot:
    """Gathers a path. A long one is thinned, so that memory stays the same."""

    def __init__(self) -> None:
        self._at = PathPoint(0, 0, 0, 0)
        self._path = [self._at]
        self._presses: list[PathPoint] = []
        self._count, self._stride = 0, 1

    def add(self, stretch: Stretch) -> None:
        for offset, _, packet in sent_packets(stretch):
            if packet and packet.report:
                self._move(offset, packet.report)

    def _move(self, offset: int, report: Report) -> None:
        _, x, y, held = self._at
        self._at = PathPoint(offset, x + report.dx, y + report.dy, report.buttons)
        if report.buttons & ~held and len(self._presses) < MOST_POINTS:
            self._presses.append(self._at)
        self._count += 1
        if self._count % self._stride == 0:
            self._path.append(self._at)
            if len(self._path) > MOST_POINTS:
                self._path, self._stride = self._path[::2], self._stride * 2

    def write(self, file: BinaryIO, anomalies: Sequence[Anomaly]) -> None:
        path = [*self._path, self._at]
        xs, ys = ([point[axis] for point in path + self._presses] for axis in (1, 2))
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        middle_x, middle_y = min(xs) + width / 2, min(ys) + height / 2
        scale = min(
            (WIDTH - 2 * MARGIN) / max(width, 20), (HEIGHT - LEGEND - 2 * MARGIN) / max(height, 20)
        )

        def place(point: PathPoint) -> tuple[float, float]:
            x, y = (point.x - middle_x) * scale, (point.y - middle_y) * scale
            return x + WIDTH / 2, y + (HEIGHT - LEGEND) / 2

        sheet = _Sheet()
        for dragging, steps in groupby(pairwise(path), key=lambda step: bool(step[0].buttons)):
            points = [place(point) for step in steps for point in step]
            sheet.line(points, DRAG if dragging else MOVE)
        sheet.dot(*place(path[0]), START)
        for press in self._presses:
            sheet.ring(*place(press), DRAG)
        for number, anomaly in enumerate(anomalies):
            at = bisect_left(path, anomaly.offset, key=lambda point: point.offset)
            x, y = place(path[min(at, len(path) - 1)])
            sheet.cross(x, y, ANOMALY)
            if number < MOST_LABELS:
                where = f"line {anomaly.line}" if anomaly.line else f"byte {anomaly.offset}"
                sheet.label(x, y, f"{anomaly.fault}, {where}", ANOMALY)
        sheet.legend(f"{width:,} by {height:,} counts")
        sheet.image.reduce(OVERSAMPLING).save(file, "PNG")


class _Sheet:
    """A picture that is drawn larger than it is saved, since Pillow's lines have hard edges."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING), "white")
        self._draw = ImageDraw.Draw(self.image)
        self._font = ImageFont.load_default(14 * OVERSAMPLING)

    def line(self, points: Sequence[tuple[float, float]], color: str) -> None:
        scaled = [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]
        self._draw.line(scaled, color, 2 * OVERSAMPLING)

    def dot(self, x: float, y: float, color: str) -> None:
        self._draw.ellipse(_square(x, y, 5), color)

    def ring(self, x: float, y: float, color: str) -> None:
        self._draw.ellipse(_square(x, y, 7), outline=color, width=2 * OVERSAMPLING)

    def cross(self, x: float, y: float, color: str) -> None:
        self.line([(x - 6, y - 6), (x + 6, y + 6)], color)
        self.line([(x - 6, y + 6), (x + 6, y - 6)], color)

    def label(self, x: float, y: float, text: str, color: str) -> None:
        """Write a text beside a point, on the side that has room."""
        side, anchor = (14, "lm") if x < WIDTH * 0.75 else (-14, "rm")
        where = (x + side) * OVERSAMPLING, y * OVERSAMPLING
        self._draw.text(where, text, color, self._font, anchor, stroke_width=3, stroke_fill="white")

    def legend(self, extent: str) -> None:
        y = HEIGHT - LEGEND * 0.75
        self.dot(50, y, START)
        self.line([(140, y), (168, y)], MOVE)
        self.line([(250, y), (278, y)], DRAG)
        self.ring(380, y, DRAG)
        self.cross(490, y, ANOMALY)
        for x, text in zip(range(50, 600, 110), _LEGEND, strict=True):
            self.label(x, y, text, INK)
        self.label(WIDTH - MARGIN, y, extent, INK)


_LEGEND = ("start", "move", "drag", "press", "anomaly")


def _square(x: float, y: float, radius: float) -> list[float]:
    return [edge * OVERSAMPLING for edge in (x - radius, y - radius, x + radius, y + radius)]
