"""The element that fills a client's window: it shows the last frame, and passes input on."""

from collections.abc import Callable
from functools import partialmethod

import numpy as np

from fakeos.mouse import Button
from wsbe.client.protocol import Action, Close, Event, Key, Mouse
from wsbe.kernel.surface import Surface
from wsbe.ui.canvas import blend_pixels
from wsbe.ui.element import Element
from wsbe.ui.events import ButtonEvent, KeyDown, KeyEvent, MouseEvent, Wheel
from wsbe.ui.painter import Painter

NO_FRAME = Surface(0, 0)


class View(Element):
    """To the Desktop it is one element, whatever the client has written into its own stencil."""

    focusable = True
    takes_tab = True

    def __init__(self, number: int, post: Callable[[Event], None]) -> None:
        super().__init__(name="client")
        self.number, self.post = number, post
        self.forget()

    def forget(self) -> None:
        """Hold no frame."""
        self.frame, self.stencil = NO_FRAME, np.zeros((0, 0), np.uint16)

    def set_size(self, width: int, height: int) -> None:
        """Make room for frames of another size, and keep what fits."""
        frame, stencil = Surface(width, height), np.zeros((height, width), np.uint16)
        both = frame.bounds.intersect(self.frame.bounds)
        frame.copy(both, self.frame, 0, 0)
        stencil[both.slices] = self.stencil[both.slices]
        self.frame, self.stencil = frame, stencil

    def paint(self, painter: Painter) -> None:
        painter.claim(self.bounds)
        if self.window and self.window.alpha:
            blend_pixels(painter.without_input(), self.frame)
        else:
            painter.without_input().image(self.frame)

    def paint_focus(self, painter: Painter) -> None:
        """The client draws its own."""

    def detached(self) -> None:
        self.post(Close(self.number))

    def _pass_mouse(self, action: Action, event: MouseEvent) -> None:
        x, y = event.x, event.y
        shown = self.frame.bounds.intersect(self._rect)
        value = int(self.stencil[y, x]) if 0 <= x < shown.width and 0 <= y < shown.height else 0
        button = event.button if isinstance(event, ButtonEvent) else Button.NONE
        wheel = (event.notches, event.sideways) if isinstance(event, Wheel) else ()
        self.post(Mouse(self.number, action, x, y, value, event.buttons, button, *wheel))

    def _pass_key(self, event: KeyEvent) -> None:
        if self.focused:  # Keys that nothing has the focus for go to whatever is hovered.
            down = isinstance(event, KeyDown)
            self.post(Key(self.number, down, event.repeat, event.modifiers, event.key, event.text))

    on_mouse_move = partialmethod(_pass_mouse, Action.MOVE)
    on_mouse_over = partialmethod(_pass_mouse, Action.OVER)
    on_mouse_out = partialmethod(_pass_mouse, Action.OUT)
    on_mouse_down = partialmethod(_pass_mouse, Action.DOWN)
    on_mouse_up = partialmethod(_pass_mouse, Action.UP)
    on_click = partialmethod(_pass_mouse, Action.CLICK)
    on_double_click = partialmethod(_pass_mouse, Action.DOUBLE_CLICK)
    on_wheel = partialmethod(_pass_mouse, Action.WHEEL)
    on_key_down = on_key_up = _pass_key
