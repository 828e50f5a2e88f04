"""Windows share the screen without overlapping, and the keys go to the one under the pointer.

Alt+Enter opens a console, Alt+Q closes a window, Alt+M makes it the large one, and Alt+H and Alt+L
move the split. Ctrl does as well as Alt, for hosts that keep Alt for themselves.
"""

from wsbe import Desktop, Floating, Listener, Part, Rect, Role, Window
from wsbe.apps.scenes.shell import APPLICATIONS, add_shell

GAP = 4


class Tiling(Floating):
    """The oldest window takes the left of the screen, and the others share the right."""

    def __init__(self, desktop: Desktop) -> None:
        super().__init__(desktop)
        self.tiles = [window for window in desktop.windows if window.resizable]
        self.split = 0.55
        for held in ("alt", "ctrl"):
            self.bindings |= {
                f"{held}+enter": lambda: APPLICATIONS["Console"](desktop, 0, 0),
                f"{held}+q": lambda: (w := desktop.active_window) and w.on_close_request(),
                f"{held}+m": self.promote,
                f"{held}+h": lambda: self.move_split(-0.05),
                f"{held}+l": lambda: self.move_split(+0.05),
            }

    def opened(self, window: Window) -> None:
        super().opened(window)
        if window.role is Role.NORMAL and window.resizable:  # Dialogs and the round clock float.
            self.tiles.append(window)

    def closed(self, window: Window) -> None:
        self.tiles = [tile for tile in self.tiles if tile is not window]

    def arrange(self) -> None:
        shown = [tile for tile in self.tiles if tile.visible and tile.role is Role.NORMAL]
        x, y, width, height = self.desktop.work_area.inset(GAP)
        left, rows = round(width * self.split) if len(shown) > 1 else width, len(shown) - 1
        cells = [Rect(x, y, left, height)]
        for row in range(rows):
            top, bottom = height * row // rows, height * (row + 1) // rows
            cells.append(Rect(x + left, y + top, width - left, bottom - top))
        for tile, cell in zip(shown, cells, strict=False):
            x, y, width, height = cell.inset(GAP)
            tile.place((x, y, max(1, width), max(1, height)))

    def pointed(self, target: Listener | None) -> None:
        window = self.desktop.window_of(target)
        if window and window.role is Role.NORMAL:
            window.activate()

    def start_move(self, window: Window) -> None:
        if window not in self.tiles:
            super().start_move(window)

    def start_resize(self, window: Window, edges: Part) -> None:
        if window not in self.tiles:
            super().start_resize(window, edges)

    def promote(self) -> None:
        self.tiles.sort(key=lambda tile: not tile.active)
        self.arrange()

    def move_split(self, step: float) -> None:
        self.split = min(max(self.split + step, 0.2), 0.8)
        self.arrange()


def build(desktop: Desktop) -> None:
    add_shell(desktop, APPLICATIONS)
    desktop.policy = Tiling(desktop)
    for name in ("Paint", "Widgets", "Console"):
        APPLICATIONS[name](desktop, 0, 0)
