"""Thirty overlapping windows full of widgets."""

from wsbe import Desktop
from wsbe.apps import calculator, widgets
from wsbe.apps.scenes.shell import add_shell, spread

WINDOWS = 30
# Steps from the plastic ratio spread points evenly without lining them up.
STEP_ACROSS, STEP_DOWN = 0.7548777, 0.5698403


def build(desktop: Desktop) -> None:
    add_shell(desktop)
    for number in range(1, WINDOWS + 1):
        window = (calculator if number % 3 == 1 else widgets).open_window(desktop, 0, 0)
        window.title = f"{number} {window.title}"
        spread(desktop, window, number * STEP_ACROSS % 1, number * STEP_DOWN % 1)
