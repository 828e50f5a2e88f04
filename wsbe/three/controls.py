"""Nodes that answer the mouse."""

import math
from collections.abc import Callable
from typing import Any

from fakeos.mouse import Button
from wsbe.three.mesh import Mesh
from wsbe.three.node import Node
from wsbe.three.vectors import Matrix, Vector
from wsbe.ui.events import Click, KeyDown, MouseDown, MouseEvent, MouseMove, MouseUp
from wsbe.ui.theme import DEFAULT
from wsbe.ui.widgets.pressable import press_by_key

HIGHLIGHT = 0.4
PRESSED_HEIGHT = 0.5
STILL = 3
"""A pointer that moves no more pixels than this has stayed where it was."""


class Control3D(Node):
    """A node that lights up under the pointer, and when Tab stops on it."""

    def highlight(self) -> float:
        """Light up."""
        tabbed_to = self.focused and self.dispatcher and self.dispatcher.focus.visible
        return HIGHLIGHT if self.hovered or tabbed_to else 0

    def on_mouse_over(self, event: MouseEvent) -> bool:
        """Be drawn again, and let the parent hear of it too."""
        self.invalidate()
        return False

    on_mouse_out = on_mouse_over

    def on_click(self, event: Click) -> bool | None:
        """Take a left click, so that the nodes around it do not get it."""
        return event.button is Button.LEFT


class Button3D(Control3D):
    """Calls `action` on a left click, or on Space or Enter. It is squashed along Y while held."""

    focusable = True
    focus_on_press = False

    def __init__(
        self,
        mesh: Mesh,
        action: Callable[[], object] | None = None,
        color: int = DEFAULT.ACCENT,
        **placement: Any,
    ) -> None:
        super().__init__(mesh, color, **placement)
        self.action = action
        self._held_at: tuple[int, int] | None = None

    def activate(self) -> None:
        """Do what a click does."""
        if self.action:
            self.action()

    def placed(self, parent_world: Matrix) -> Matrix:
        """Sink while held."""
        world = super().placed(parent_world)
        # This ignores `hovered`, or the button would sink away from the pointer and come back.
        return world * (1, PRESSED_HEIGHT, 1, 1) if self._held_at and self.pressed else world

    def on_mouse_down(self, event: MouseDown) -> bool:
        """Go down, for the left button."""
        if event.button is Button.LEFT:
            self._held_at = event.x, event.y
            self.invalidate()
        return event.button is Button.LEFT

    def on_mouse_up(self, event: MouseUp) -> bool:
        """Come up, and activate unless the pointer has moved off."""
        if event.button is Button.LEFT and self._held_at:
            # The button may have sunk out from under a pointer that never moved.
            still, self._held_at = math.dist(self._held_at, (event.x, event.y)) <= STILL, None
            self.invalidate()
            if still or self.hovered:
                self.activate()
        return event.button is Button.LEFT

    def on_key_down(self, event: KeyDown) -> bool:
        """Activate, for Space and Enter."""
        return self.focused and press_by_key(event, self.activate)


class Handle(Control3D):
    """A node to drag with the left button. Write `drag`, and `grab` to note how things stood."""

    grabbed: Vector | None = None
    """While it is dragged: the point of its surface that was pressed, in the scene's space."""

    def grab(self, point: Vector) -> None:
        """Called when a drag starts."""

    def drag(self, point: Vector, x: int, y: int) -> None:
        """Bring the point that was grabbed to the view's pixel (x, y), as nearly as may be."""

    def release(self) -> None:
        """Called when a drag ends."""

    def highlight(self) -> float:
        """Stay lit throughout a drag."""
        return super().highlight() if self.grabbed is None else HIGHLIGHT

    def on_mouse_down(self, event: MouseDown) -> bool:
        """Start a drag."""
        if event.button is Button.LEFT and self.hovered:
            self.grabbed = self.view.point_at(event.x, event.y)
            if self.grabbed is not None:
                self.grab(self.grabbed)
                self.invalidate()
        return self.grabbed is not None

    def on_mouse_move(self, event: MouseMove) -> bool:
        """Follow the pointer during a drag."""
        if self.grabbed is not None:
            self.drag(self.grabbed, event.x, event.y)
            return True
        return False

    def on_mouse_up(self, event: MouseUp) -> bool:
        """End the drag."""
        if event.button is Button.LEFT:
            self.detached()
        return event.button is Button.LEFT

    def detached(self) -> None:
        """End any drag."""
        if self.grabbed is not None:
            self.grabbed = None
            self.release()
            self.invalidate()
