"""A box to tick."""

from collections.abc import Callable
from functools import cache

from fakeos.geometry import Rect
from wsbe.base.arguments import Area
from wsbe.kernel.surface import Format, Surface
from wsbe.ui import shapes
from wsbe.ui.attribute import Caption, Redrawn
from wsbe.ui.boxes import State
from wsbe.ui.painter import Painter
from wsbe.ui.widgets.pressable import Pressable

BOX = 18
MARGIN = 3
TEXT_START = MARGIN + BOX + 8


class Checkbox(Pressable):
    """Calls `on_change(checked)` when the user ticks or clears it."""

    text = Caption()
    checked = Redrawn(bool)
    """Setting it does not call `on_change`."""

    def __init__(
        self,
        text: str,
        checked: bool = False,
        on_change: Callable[[bool], object] | None = None,
        *,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(None, rect, name or text)
        self.text, self.checked, self.on_change = text, checked, on_change

    def activate(self) -> None:
        """Tick or clear it, as the user would."""
        self.checked = not self.checked
        if self.on_change:
            self.on_change(self.checked)

    def natural_size(self) -> tuple[int, int]:
        """Return the size of its box and its text together."""
        return TEXT_START + self.theme.font().width(self.text) + 2 * MARGIN, BOX + 2 * MARGIN

    def paint(self, painter: Painter) -> None:
        """Draw the box, any tick, and the text."""
        _, _, width, height = self.bounds
        painter.claim(Rect(0, 0, self.natural_size()[0], height))
        painter = painter.without_input()
        box = Rect(MARGIN, (height - BOX) // 2, BOX, BOX)
        state = self.look | State.SELECTED if self.checked else self.look
        ink = self.theme.box(painter, box, "check", state)
        if self.checked:
            painter.shape(tick(), box.x, box.y, ink)
        ink = self.theme.TEXT if self.usable else self.theme.TEXT_MUTED
        painter.text(Rect(TEXT_START, 0, width - TEXT_START, height), self.text, ink)


@cache
def tick() -> Surface:
    coverage = shapes.stroke(Rect(0, 0, BOX, BOX), [(4.5, 9.5), (7.5, 12.5), (13.5, 5.5)], 2)
    return Surface.wrap(coverage, Format.MASK)
