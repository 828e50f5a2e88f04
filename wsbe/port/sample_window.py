"""A real window in a theme, which the export puts into each state and draws."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fakeos.geometry import NOWHERE, Rect
from wsbe.base.arguments import Area, as_rect
from wsbe.desktop.backing import Backing
from wsbe.desktop.simulator import Simulator
from wsbe.kernel.drag import Snap
from wsbe.kernel.surface import Surface
from wsbe.port.slices import Array
from wsbe.ui.boxes import State
from wsbe.ui.canvas import Canvas
from wsbe.ui.element import Element
from wsbe.ui.font import Font
from wsbe.ui.frame import BUTTONS, Frame, FramePart
from wsbe.ui.painter import Align, Painter
from wsbe.ui.theme import Theme

CONTENT = 0xFEFEFD
"""The colour of its content. It differs from a theme's own, so that a frame over it shows."""


class Pose(NamedTuple):
    """All that the look of a frame may depend on."""

    size: tuple[int, int]
    snap: Snap | None = None
    active: bool = True
    title: str = ""
    button: FramePart | None = None
    state: State = State.NORMAL
    """The state of `button`."""


class Title(NamedTuple):
    """How a frame wrote its title."""

    area: Rect
    color: int
    font: Font
    align: Align


class SampleWindow:
    """A window at the screen's corner, so that its own space is the screen's."""

    def __init__(
        self,
        theme: Theme,
        color: int | None = None,
        frame: Callable[[Theme], Frame] | None = None,
        shadow: bool | None = None,
        radius: int | None = None,
    ) -> None:
        self._desktop = Simulator("320x200x32", theme=theme).desktop
        self.window = self._desktop.create_window(
            0, 0, 320, 200, color, frame=frame, shadow=shadow, radius=radius
        )
        self.window.add(Canvas(color=CONTENT))
        assert self.window.frame
        self.theme, self.frame = theme, self.window.frame
        self.parts = [each for each in self.frame.walk() if isinstance(each, FramePart)]
        self.buttons = [each for each in self.parts if each.part in BUTTONS][: len(BUTTONS)]

    def take(self, pose: Pose) -> Backing:
        """Put it into a pose, and return its layer's picture, stencil and outline."""
        window, stack = self.window, self._desktop.stack
        window.place((0, 0, *pose.size))
        # Snapping it in earnest would give it the screen's size.
        window.snapped, window.title = pose.snap, pose.title
        window.reshape()
        stack.activate(window if pose.active else None)
        stack.dispatcher.hovered = pose.button if State.HOVERED in pose.state else None
        stack.dispatcher.captured = pose.button if State.PRESSED in pose.state else None
        window.flush()
        self._desktop.guard.report()
        assert window.layer.backing
        return window.layer.backing

    def drawn(self, element: Element) -> Array:
        """An element of it on nothing, before the outline cuts it."""
        picture = Surface(self.window.width, self.window.height)
        x, y = element.parent.origin if element.parent else (0, 0)
        element.render(Painter(picture, None, picture.bounds, x, y, 0, self.theme))
        return picture.array

    def drawn_without_buttons(self) -> Array:
        places = [button.rect for button in self.buttons]
        for button in self.buttons:
            button.place(NOWHERE)
        picture = self.drawn(self.window)
        for button, place in zip(self.buttons, places, strict=True):
            button.place(place)
        return picture

    def part_stencil(self) -> Array:
        """The value of the `Part` at each pixel, or 0."""
        values = np.zeros(1 << 16, np.uint16)
        for each in self.parts:
            values[each.index] = each.part.value
        return values.take(np.asarray(self.window.stencil()))

    def title(self) -> Title | None:
        """Where and how the frame writes the window's title, if it does."""
        scratch = Surface(self.window.width, self.window.height)
        found: list[Title] = []
        for element in self.frame.walk():
            if isinstance(element, Element):
                x, y = element.origin
                painter = _TitleFinder(scratch, None, scratch.bounds, x, y, 0, self.theme)
                painter.wanted, painter.found = self.window.title, found
                element.paint(painter)
        return found[-1] if found else None


class _TitleFinder(Painter):
    """Notes where one text is written."""

    wanted: str
    found: list[Title]

    def within(self, area: Area) -> Painter:
        return self

    def without_input(self) -> Painter:
        return self

    def text(
        self,
        area: Area,
        text: str,
        color: int | None = None,
        face: Font | None = None,
        align: Align = "left",
    ) -> None:
        if text == self.wanted:
            ink = self.theme.TEXT if color is None else color
            place = as_rect(area).moved(self.x, self.y)
            self.found.append(Title(place, ink, face or self.theme.font(), align))
