"""What the scenes `desktop` and `stress` share: the wallpaper, the taskbar and its launcher."""

from wsbe.apps import calculator, clock, editor, paint, widgets
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.window import Window
from wsbe.shell.taskbar import Application, Taskbar
from wsbe.ui import theme, wallpaper

APPLICATIONS: dict[str, Application] = {
    "Calculator": calculator.open_window,
    "Paint": paint.open_window,
    "Clock": clock.open_window,
    "3D Editor": editor.open_window,
    "Widgets": widgets.open_window,
}


def add_shell(desktop: Desktop) -> None:
    desktop.set_background(theme.DESKTOP, wallpaper.gradient(desktop.width, desktop.height))
    Taskbar(desktop, APPLICATIONS)


def spread(desktop: Desktop, window: Window, across: float, down: float) -> None:
    """Place a window from 0 to 1 of the way across the work area, whatever the mode."""
    _, _, width, height = desktop.work_area
    x, y = across * (width - window.width), down * (height - window.height)
    window.move_to(max(0, round(x)), max(0, round(y)))
