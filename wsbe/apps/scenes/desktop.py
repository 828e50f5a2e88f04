"""The default scene: five applications, and a launcher that has two more."""

from wsbe import Desktop
from wsbe.apps.scenes.shell import APPLICATIONS, add_shell, spread

PLACES = {
    "Paint": (0.10, 0.94),
    "Widgets": (0.74, 0.33),
    "3D Editor": (0.05, 0.07),
    "Clock": (0.97, 0.04),
    "Calculator": (0.92, 0.93),
}


def build(desktop: Desktop) -> None:
    add_shell(desktop, APPLICATIONS)
    for name, place in PLACES.items():
        window = APPLICATIONS[name](desktop, 0, 0)
        if name == "3D Editor":
            window.resize(max(320, desktop.width * 43 // 100), max(260, desktop.height * 44 // 100))
        spread(desktop, window, *place)
