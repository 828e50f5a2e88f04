"""A window server simulator for people who write their own operating system.

This is the whole public API, but for 3D, which is in `wsbe.three`.
"""

import sys
from types import ModuleType

# This file runs before the command can hold Ctrl+C back, so it avoids even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from fakeos.errors import InputError
    from fakeos.geometry import Rect
    from fakeos.mouse import Button as MouseButton
    from wsbe.boot.failure import OSFailed
    from wsbe.boot.player import BootedOS
    from wsbe.client import connect
    from wsbe.desktop.desktop import Desktop
    from wsbe.desktop.policy import Policy
    from wsbe.desktop.roles import Role
    from wsbe.desktop.shell.dialog import open_dialog
    from wsbe.desktop.shell.floating import Floating
    from wsbe.desktop.shell.menu import MenuItems, open_menu
    from wsbe.desktop.shell.standard_frame import StandardFrame
    from wsbe.desktop.shell.taskbar import Taskbar
    from wsbe.desktop.simulator import Simulator
    from wsbe.desktop.themes import load as load_theme
    from wsbe.desktop.window import Window
    from wsbe.kernel.drag import Snap
    from wsbe.ui import cursors, shapes
    from wsbe.ui.boxes import BoxKind, State
    from wsbe.ui.canvas import Canvas
    from wsbe.ui.cursors import Cursor
    from wsbe.ui.dispatcher import Grab
    from wsbe.ui.element import Element
    from wsbe.ui.events import (
        Click,
        DoubleClick,
        KeyDown,
        KeyEvent,
        KeyUp,
        Modifier,
        MouseDown,
        MouseEvent,
        MouseMove,
        MouseOut,
        MouseOver,
        MouseUp,
        Wheel,
    )
    from wsbe.ui.font import Font, fixed_font, font, load_font
    from wsbe.ui.frame import Border, Frame, FramePart, Part
    from wsbe.ui.listener import Listener
    from wsbe.ui.painter import Painter
    from wsbe.ui.pictures import load_picture
    from wsbe.ui.sliced_frame import SlicedFrame
    from wsbe.ui.theme import DEFAULT as theme
    from wsbe.ui.theme import Theme
    from wsbe.ui.wallpaper import gradient
    from wsbe.ui.widgets.button import Button
    from wsbe.ui.widgets.checkbox import Checkbox
    from wsbe.ui.widgets.console import Console
    from wsbe.ui.widgets.label import Label
    from wsbe.ui.widgets.layout import Column, Row, stretched
    from wsbe.ui.widgets.list_view import ListView
    from wsbe.ui.widgets.picture import Icon, Picture
    from wsbe.ui.widgets.pressable import Pressable
    from wsbe.ui.widgets.scrolling import Scrollable, ScrollView
    from wsbe.ui.widgets.slider import Slider
    from wsbe.ui.widgets.terminal import Terminal
    from wsbe.ui.widgets.text_field import TextField

_NAMES_IN = {
    "fakeos.errors": "InputError",
    "fakeos.geometry": "Rect",
    "wsbe.boot.failure": "OSFailed",
    "wsbe.boot.player": "BootedOS",
    "wsbe.client": "connect",
    "wsbe.desktop.desktop": "Desktop",
    "wsbe.desktop.policy": "Policy",
    "wsbe.desktop.roles": "Role",
    "wsbe.desktop.shell.dialog": "open_dialog",
    "wsbe.desktop.shell.floating": "Floating",
    "wsbe.desktop.shell.menu": "MenuItems open_menu",
    "wsbe.desktop.shell.standard_frame": "StandardFrame",
    "wsbe.desktop.shell.taskbar": "Taskbar",
    "wsbe.desktop.simulator": "Simulator",
    "wsbe.desktop.window": "Window",
    "wsbe.kernel.drag": "Snap",
    "wsbe.ui.boxes": "BoxKind State",
    "wsbe.ui.canvas": "Canvas",
    "wsbe.ui.cursors": "Cursor",
    "wsbe.ui.dispatcher": "Grab",
    "wsbe.ui.element": "Element",
    "wsbe.ui.font": "Font fixed_font font load_font",
    "wsbe.ui.frame": "Border Frame FramePart Part",
    "wsbe.ui.events": "Click DoubleClick KeyDown KeyEvent KeyUp Modifier MouseDown MouseEvent "
    "MouseMove MouseOut MouseOver MouseUp Wheel",
    "wsbe.ui.listener": "Listener",
    "wsbe.ui.painter": "Painter",
    "wsbe.ui.pictures": "load_picture",
    "wsbe.ui.sliced_frame": "SlicedFrame",
    "wsbe.ui.theme": "Theme",
    "wsbe.ui.wallpaper": "gradient",
    "wsbe.ui.widgets.button": "Button",
    "wsbe.ui.widgets.checkbox": "Checkbox",
    "wsbe.ui.widgets.console": "Console",
    "wsbe.ui.widgets.label": "Label",
    "wsbe.ui.widgets.layout": "Column Row stretched",
    "wsbe.ui.widgets.list_view": "ListView",
    "wsbe.ui.widgets.picture": "Icon Picture",
    "wsbe.ui.widgets.pressable": "Pressable",
    "wsbe.ui.widgets.scrolling": "Scrollable ScrollView",
    "wsbe.ui.widgets.slider": "Slider",
    "wsbe.ui.widgets.terminal": "Terminal",
    "wsbe.ui.widgets.text_field": "TextField",
}
_PLACES = {
    name: f"{module}:{name}" for module, names in _NAMES_IN.items() for name in names.split()
}
_PLACES |= {
    "MouseButton": "fakeos.mouse:Button",
    "cursors": "wsbe.ui.cursors",
    "load_theme": "wsbe.desktop.themes:load",
    "shapes": "wsbe.ui.shapes",
    "theme": "wsbe.ui.theme:DEFAULT",
    "traces": "wsbe.traces",
}


def _load(place: str) -> object:
    from pkgutil import resolve_name

    return resolve_name(place)


class _Package(ModuleType):
    """Loads each name when it is first used, so that a script or command pays only for its own."""

    def __getattr__(self, name: str) -> object:
        if name not in _PLACES:
            raise AttributeError(f"module 'wsbe' has no attribute {name!r}")
        value = vars(self)[name] = _load(_PLACES[name])
        return value

    def __dir__(self) -> list[str]:
        return [*vars(self).keys() | _PLACES.keys()]

    def __setattr__(self, name: str, value: object) -> None:
        if name == "theme":  # It would change no desktop, and say nothing.
            raise AttributeError(f"wsbe.theme: {_load('wsbe.ui.theme:HOW_TO_CHANGE')}")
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
    "Icon",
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
    "Picture",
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
    "Terminal",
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
    "load_picture",
    "load_theme",
    "open_dialog",
    "open_menu",
    "shapes",
    "stretched",
    "theme",
]
