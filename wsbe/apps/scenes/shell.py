"""What several scenes share: the wallpaper, the taskbar and its launcher."""

from collections.abc import Callable

from wsbe import Desktop, Taskbar, Window, gradient
from wsbe.apps import calculator, clock, console, dialog, editor, paint, widgets

Applications = dict[str, Callable[[Desktop, int, int], Window]]

SMALL_APPLICATIONS: Applications = {
    "Calculator": calculator.open_window,
    "Paint": paint.open_window,
    "Clock": clock.open_window,
    "3D Editor": editor.open_window,
    "Widgets": widgets.open_window,
}
# The launcher grows upward, so entries put first leave the others where recordings expect them.
APPLICATIONS: Applications = {
    "Dialog": dialog.open_window,
    "Console": console.open_window,
    **SMALL_APPLICATIONS,
}


def add_shell(desktop: Desktop, applications: Applications = SMALL_APPLICATIONS) -> None:
    theme = desktop.theme
    wallpaper = gradient(desktop.width, desktop.height, theme.DESKTOP, theme.DESKTOP_GLOW)
    desktop.set_background(theme.DESKTOP, wallpaper)
    Taskbar(desktop, applications, first="Calculator")


def spread(desktop: Desktop, window: Window, across: float, down: float) -> None:
    """Place a window from 0 to 1 of the way across the work area, whatever the mode."""
    _, _, width, height = desktop.work_area
    x, y = across * (width - window.width), down * (height - window.height)
    window.move_to(max(0, round(x)), max(0, round(y)))
