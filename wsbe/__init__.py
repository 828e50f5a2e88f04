"""A window server simulator for people who write their own operating system.

This is the whole public API, but for 3D, which is in `wsbe.three`.
"""

from typing import TYPE_CHECKING

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.mouse import Button as MouseButton
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.window import Window
from wsbe.input.key_events import KeyDown, KeyEvent, KeyUp, Modifier
from wsbe.input.mouse_events import (
    Click,
    DoubleClick,
    MouseDown,
    MouseEvent,
    MouseMove,
    MouseOut,
    MouseOver,
    MouseUp,
    Wheel,
)
from wsbe.shell.taskbar import Taskbar
from wsbe.simulator import Simulator
from wsbe.ui import cursors, shapes, theme
from wsbe.ui.canvas import Canvas
from wsbe.ui.cursors import Cursor
from wsbe.ui.element import Element
from wsbe.ui.font import font
from wsbe.ui.listener import Listener
from wsbe.ui.painter import Painter
from wsbe.ui.wallpaper import gradient
from wsbe.widgets.button import Button
from wsbe.widgets.checkbox import Checkbox
from wsbe.widgets.label import Label
from wsbe.widgets.layout import Column, Row, stretched
from wsbe.widgets.pressable import Pressable
from wsbe.widgets.slider import Slider
from wsbe.widgets.text_field import TextField

if TYPE_CHECKING:
    from wsbe.client import connect
else:

    def __getattr__(name: str) -> object:
        """Only clients pay for loading the protocol."""
        if name != "connect":
            raise AttributeError(f"module 'wsbe' has no attribute {name!r}")
        from wsbe.client import connect

        return connect


__all__ = [
    "Button",
    "Canvas",
    "Checkbox",
    "Click",
    "Column",
    "Cursor",
    "Desktop",
    "DoubleClick",
    "Element",
    "InputError",
    "KeyDown",
    "KeyEvent",
    "KeyUp",
    "Label",
    "Listener",
    "Modifier",
    "MouseButton",
    "MouseDown",
    "MouseEvent",
    "MouseMove",
    "MouseOut",
    "MouseOver",
    "MouseUp",
    "Painter",
    "Pressable",
    "Rect",
    "Row",
    "Simulator",
    "Slider",
    "Taskbar",
    "TextField",
    "Wheel",
    "Window",
    "connect",
    "cursors",
    "font",
    "gradient",
    "shapes",
    "stretched",
    "theme",
]
