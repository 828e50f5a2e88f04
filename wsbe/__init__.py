"""A window server simulator for people who write their own operating system.

This is the whole public API, but for 3D, which is in `wsbe.three`.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.mouse import Button as MouseButton
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.policy import Policy
from wsbe.desktop.roles import Role
from wsbe.desktop.shell.floating import Floating
from wsbe.desktop.shell.standard_frame import StandardFrame
from wsbe.desktop.simulator import Simulator
from wsbe.desktop.snap import Snap
from wsbe.desktop.themes import load as load_theme
from wsbe.desktop.window import Window
from wsbe.ui import cursors, shapes
from wsbe.ui.boxes import BoxKind, State
from wsbe.ui.canvas import Canvas
from wsbe.ui.cursors import Cursor
from wsbe.ui.element import Element
from wsbe.ui.font import Font, fixed_font, font, load_font
from wsbe.ui.frame import Border, Frame, FramePart, Part
from wsbe.ui.grab import Grab
from wsbe.ui.key_events import KeyDown, KeyEvent, KeyUp, Modifier
from wsbe.ui.listener import Listener
from wsbe.ui.mouse_events import (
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
from wsbe.ui.painter import Painter
from wsbe.ui.sliced_frame import SlicedFrame
from wsbe.ui.theme import DEFAULT as theme
from wsbe.ui.theme import HOW_TO_CHANGE, Theme

if TYPE_CHECKING:
    from wsbe.boot.failure import OSFailed
    from wsbe.boot.player import BootedOS
    from wsbe.client import connect
    from wsbe.desktop.shell.menu import MenuItems, open_menu
    from wsbe.desktop.shell.taskbar import Taskbar
    from wsbe.ui.wallpaper import gradient
    from wsbe.ui.widgets.button import Button
    from wsbe.ui.widgets.checkbox import Checkbox
    from wsbe.ui.widgets.console import Console
    from wsbe.ui.widgets.label import Label
    from wsbe.ui.widgets.layout import Column, Row, stretched
    from wsbe.ui.widgets.list_view import ListView
    from wsbe.ui.widgets.pressable import Pressable
    from wsbe.ui.widgets.scrolling import Scrollable, ScrollView
    from wsbe.ui.widgets.slider import Slider
    from wsbe.ui.widgets.text_field import TextField

_LOADED_ON_USE = {
    "connect": "wsbe.client",
    "BootedOS": "wsbe.boot.player",
    "OSFailed": "wsbe.boot.failure",
    "MenuItems": "wsbe.desktop.shell.menu",
    "open_menu": "wsbe.desktop.shell.menu",
    "Taskbar": "wsbe.desktop.shell.taskbar",
    "gradient": "wsbe.ui.wallpaper",
    "Button": "wsbe.ui.widgets.button",
    "Checkbox": "wsbe.ui.widgets.checkbox",
    "Console": "wsbe.ui.widgets.console",
    "Label": "wsbe.ui.widgets.label",
    "Column": "wsbe.ui.widgets.layout",
    "Row": "wsbe.ui.widgets.layout",
    "stretched": "wsbe.ui.widgets.layout",
    "ListView": "wsbe.ui.widgets.list_view",
    "Pressable": "wsbe.ui.widgets.pressable",
    "Scrollable": "wsbe.ui.widgets.scrolling",
    "ScrollView": "wsbe.ui.widgets.scrolling",
    "Slider": "wsbe.ui.widgets.slider",
    "TextField": "wsbe.ui.widgets.text_field",
}
"""Loading these at once would slow the start of every script that has no use for them."""


class _Package(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name not in _LOADED_ON_USE:
            raise AttributeError(f"module 'wsbe' has no attribute {name!r}")
        value = vars(self)[name] = getattr(import_module(_LOADED_ON_USE[name]), name)
        return value

    def __dir__(self) -> list[str]:
        return [*vars(self).keys() | _LOADED_ON_USE.keys()]

    def __setattr__(self, name: str, value: object) -> None:
        if name == "theme":  # It would change no desktop, and say nothing.
            raise AttributeError(f"wsbe.theme: {HOW_TO_CHANGE}")
        super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package

__all__ = [
    "BootedOS",
    "Border",
    "BoxKind",
    "Button",
    "Canvas",
    "Checkbox",
    "Click",
    "Column",
    "Console",
    "Cursor",
    "Desktop",
    "DoubleClick",
    "Element",
    "Floating",
    "Font",
    "Frame",
    "FramePart",
    "Grab",
    "InputError",
    "KeyDown",
    "KeyEvent",
    "KeyUp",
    "Label",
    "ListView",
    "Listener",
    "MenuItems",
    "Modifier",
    "MouseButton",
    "MouseDown",
    "MouseEvent",
    "MouseMove",
    "MouseOut",
    "MouseOver",
    "MouseUp",
    "OSFailed",
    "Painter",
    "Part",
    "Policy",
    "Pressable",
    "Rect",
    "Role",
    "Row",
    "ScrollView",
    "Scrollable",
    "Simulator",
    "SlicedFrame",
    "Slider",
    "Snap",
    "StandardFrame",
    "State",
    "Taskbar",
    "TextField",
    "Theme",
    "Wheel",
    "Window",
    "connect",
    "cursors",
    "fixed_font",
    "font",
    "gradient",
    "load_font",
    "load_theme",
    "open_menu",
    "shapes",
    "stretched",
    "theme",
]
