"""A round clock. It runs on the input's time, so that a replay shows the same hands."""

import math

from wsbe import Desktop, Element, Painter, Pressable, Window, shapes

RADIUS = 80
START = 10 * 3600 + 8 * 60 + 37
"""The time of day at power-on, in seconds."""


def on_dial(turns: float, distance: float) -> tuple[float, float]:
    angle = math.tau * turns
    return RADIUS + distance * math.sin(angle), RADIUS - distance * math.cos(angle)


class Hands(Element):
    def __init__(self, desktop: Desktop) -> None:
        super().__init__(name="hands")
        self.timers = desktop.timers

    def attached(self) -> None:
        self.seconds = START + int(self.timers.now)
        self.timer = self.timers.every(1, self.tick)

    def detached(self) -> None:
        self.timer.cancel()

    def tick(self) -> None:
        self.seconds += 1
        self.invalidate()

    def paint(self, painter: Painter) -> None:
        theme = self.theme
        hands = [(43200, 38, 5, theme.TEXT), (3600, 56, 3, theme.TEXT), (60, 62, 1.5, theme.DANGER)]
        for period, length, width, color in hands:
            turns = self.seconds / period
            painter.line([on_dial(turns, -8), on_dial(turns, length)], color, width)
        painter.circle(RADIUS, RADIUS, 4, theme.DANGER)


class CloseButton(Pressable):
    focusable = False

    def paint(self, painter: Painter) -> None:
        theme = self.theme
        painter.circle(9, 9, 9, theme.DANGER if self.hovered else theme.TITLE_INACTIVE)
        for cross in ([(6, 6), (12, 12)], [(12, 6), (6, 12)]):
            painter.line(cross, theme.ON_ACCENT if self.hovered else theme.TEXT_MUTED, 1.3)


def open_window(desktop: Desktop, x: int, y: int) -> Window:
    size, theme = 2 * RADIUS, desktop.theme
    dial = shapes.disc(size)
    window = desktop.create_window(
        x, y, size, size, title="Clock", shape=dial, shadow=theme.shadows
    )
    face = window.content.draw()
    face.ring(window.bounds, RADIUS, 5, theme.TITLE_ACTIVE)
    for hour in range(12):
        inner, width = (62, 3) if hour % 3 == 0 else (66, 1.5)
        face.line([on_dial(hour / 12, inner), on_dial(hour / 12, 69)], theme.TEXT_MUTED, width)
    window.add(CloseButton(window.close, (RADIUS - 9, RADIUS + 28, 18, 18), "close"))
    window.add(Hands(desktop))
    return window
