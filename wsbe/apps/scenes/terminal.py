"""A terminal of 80 by 24 cells. `wsbe run` starts your shell in it, and nothing else does."""

from wsbe import Desktop, Terminal
from wsbe.apps.scenes.shell import add_shell, spread


def build(desktop: Desktop) -> None:
    add_shell(desktop)
    window = desktop.create_window(0, 0, 200, 100, desktop.theme.CONSOLE, title="Terminal")
    terminal = window.add(Terminal(80, 24, name="terminal"))
    (width, height), (across, down) = terminal.natural_size(), window.border.size
    _, _, most_width, most_height = desktop.work_area
    window.resize(min(width + across, most_width), min(height + down, most_height))
    spread(desktop, window, 0.5, 0.4)
    terminal.focus()
