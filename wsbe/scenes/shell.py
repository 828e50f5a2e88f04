"""What the scenes `desktop` and `stress` share: the wallpaper, the taskbar and its launcher."""

from collections.abc import Callable

from wsbe import Desktop, Taskbar, Window, gradient, theme
from wsbe.apps import calculator, clock, editor, paint, widgets

APPLICATIONS: dict[str, Callable[[Desktop, int, int], Window]] = {
    "Calculator": calculator.open_window,
    "Paint": paint.open_window,
    "Clock": clock.open_window,
    "3D Editor": editor.open_window,
    "Widgets": widgets.open_window,
}


def add_shell(desktop: Desktop) -> None:
    desktop.set_background(
        theme.DESKTOP, gradient(desktop.width, desktop.height, theme.DESKTOP, theme.DESKTOP_GLOW)
    )
    Taskbar(desktop, APPLICATIONS)


def spread(desktop: Desktop, window: Window, across: float, down: float) -> None:
    """Place a window from 0 to 1 of the way across the work area, whatever the mode."""
    _, _, width, height = desktop.work_area
    x, y = across * (width - window.width), down * (height - window.height)
    window.move_to(max(0, round(x)), max(0, round(y)))
