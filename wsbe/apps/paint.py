"""A paint program: the left button draws, the right one erases."""

from functools import partial

from wsbe import (
    Button,
    Canvas,
    Column,
    Desktop,
    MouseButton,
    MouseEvent,
    Painter,
    Pressable,
    Rect,
    Row,
    Slider,
    Window,
    stretched,
)

INKS = {"black": 0x1D2433, "red": 0xE5484D, "amber": 0xF5A623, "green": 0x30A46C, "blue": 0x3572E8}


class Paper(Canvas):
    def __init__(self) -> None:
        super().__init__(name="paper")
        self.ink, self.brush = INKS["blue"], 6.0
        self.last = (0, 0)

    def on_mouse_down(self, event: MouseEvent) -> None:
        self.last = event.x, event.y
        self.on_mouse_move(event)

    def on_mouse_move(self, event: MouseEvent) -> None:
        if self.pressed and event.buttons:
            ink = self.color if MouseButton.RIGHT in event.buttons else self.ink
            ends = Rect(*self.last, 1, 1).union(Rect(event.x, event.y, 1, 1))
            points = [(x + 0.5, y + 0.5) for x, y in (self.last, (event.x, event.y))]
            self.draw(ends.inset(-round(self.brush))).line(points, ink, self.brush)
            self.last = event.x, event.y


class Swatch(Pressable):
    """Round, and so hit only within its circle."""

    def __init__(self, name: str, paper: Paper) -> None:
        super().__init__(rect=(0, 0, 28, 28), name=name)
        self.paper = paper

    def activate(self) -> None:
        self.paper.ink = INKS[self.name]
        for swatch in self.parent.children if self.parent else ():
            swatch.invalidate()

    def paint(self, painter: Painter) -> None:
        painter.circle(14, 14, 13 if self.hovered else 12, INKS[self.name])
        if self.paper.ink == INKS[self.name]:
            painter.circle(14, 14, 4, self.theme.ON_ACCENT)


def open_window(desktop: Desktop, x: int, y: int) -> Window:
    paper = Paper()
    tools = Row(
        Row(*(Swatch(name, paper) for name in INKS), gap=2),
        stretched(Slider(paper.brush, 1, 32, partial(setattr, paper, "brush"), name="brush")),
        Button("Clear", paper.clear),
    )
    window = desktop.create_window(x, y, 400, 300, title="Paint")
    window.add(Column(tools, paper, padding=8))
    return window
