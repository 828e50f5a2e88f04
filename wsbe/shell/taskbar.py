"""The bar along the bottom of the screen: a launcher, and a button for each window."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice

from fakeos.geometry import Rect
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.stack import Role
from wsbe.desktop.window import Window
from wsbe.input.key_events import KeyDown
from wsbe.ui import theme
from wsbe.ui.element import Element
from wsbe.ui.font import font
from wsbe.ui.painter import Painter
from wsbe.widgets.button import Button
from wsbe.widgets.layout import Column, Row, stretched
from wsbe.widgets.pressable import Pressable

PADDING = 6
HEIGHT = theme.CONTROL_HEIGHT + 2 * PADDING
TASK_GAP = 4
TASK_WIDTHS = range(12, 148)
MENU_WIDTH = 180
CASCADE = 28
"""How far each launched window lies from the one before."""

Application = Callable[[Desktop, int, int], Window]
"""Opens its window with the top left corner at a point."""


class Entry(Pressable):
    """A line of light text on the panel's colour: a task, or an item of the menu."""

    def __init__(self, text: str, action: Callable[[], object]) -> None:
        super().__init__(action, (0, 0, 0, theme.CONTROL_HEIGHT), text)
        self._state = (text, False, False)

    def show(self, text: str, active: bool, dimmed: bool) -> None:
        if (text, active, dimmed) != self._state:
            self._state = (text, active, dimmed)
            self.invalidate()

    def paint(self, painter: Painter) -> None:
        (text, active, dimmed), bounds = self._state, self.bounds
        painter.claim(bounds)
        if active or self.hovered:
            painter.rounded(bounds, theme.CONTROL_RADIUS, theme.PANEL_RAISED)
        elif isinstance(self.parent, Tasks):
            painter.rounded(bounds, theme.CONTROL_RADIUS, theme.PANEL_RAISED, 0.35)
        if active:
            painter.fill(Rect(6, bounds.height - 2, bounds.width - 12, 2), theme.ACCENT_HOVER)
        ink = theme.TEXT_MUTED if dimmed else theme.PANEL_TEXT
        if bounds.width >= 3 * theme.CONTROL_HEIGHT:
            painter.text(bounds.inset(10, 0), text, ink)
        else:
            first_word = text.partition(" ")[0]
            painter.text(bounds, first_word, ink, font(12), "center")


class Tasks(Element):
    """A button for each window, oldest first, for as many as there is room."""

    def __init__(self, desktop: Desktop) -> None:
        super().__init__(name="tasks")
        self._desktop = desktop
        self._entries: dict[Window, Entry] = {}

    def attached(self) -> None:
        self._desktop.stack.observers.append(self.children_changed)

    def detached(self) -> None:
        self._desktop.stack.observers.remove(self.children_changed)

    def arrange(self) -> None:
        for window in [window for window in self._entries if window.closed]:
            self._entries.pop(window).remove()
        room = (self.width + TASK_GAP) // (TASK_WIDTHS.start + TASK_GAP) - len(self._entries)
        unlisted = (window for window in self._desktop.windows if window not in self._entries)
        for window in islice(unlisted, room) if room > 0 else ():
            self._entries[window] = self.add(Entry("", partial(_switch_to, window)))
        step = min((self.width + TASK_GAP) // max(1, len(self._entries)), TASK_WIDTHS.stop)
        for position, (window, entry) in enumerate(self._entries.items()):
            entry.name = f"task {window.name}"
            entry.show(window.name, window.active, dimmed=not window.visible)
            entry.place(Rect(position * step, 0, step - TASK_GAP, self.height))


def _switch_to(window: Window) -> None:
    (window.minimize if window.active else window.raise_)()


class Menu(Column):
    """The launcher's list. Up and Down go through it, and Escape closes it."""

    def on_key_down(self, event: KeyDown) -> None:
        if event.key == "escape":
            self.root.remove()
        elif event.key in ("up", "down") and self.dispatcher:
            self.dispatcher.focus.step(backward=event.key == "up")


class Taskbar(Window):
    """Takes the bottom of the screen out of the work area. `applications` fill its launcher."""

    def __init__(self, desktop: Desktop, applications: Mapping[str, Application]) -> None:
        top = max(1, desktop.height - HEIGHT)
        rect = Rect(0, top, desktop.width, HEIGHT)
        super().__init__(desktop.stack, rect, "taskbar", theme.PANEL, role=Role.PANEL)
        desktop.stack.work_area = Rect(0, 0, desktop.width, top)
        self._desktop, self._applications = desktop, applications
        self._menu: Window | None = None
        self._launched = 0
        launcher = Button("Apps", self._toggle_menu, primary=True, name="launcher")
        self.add(Row(launcher, stretched(Tasks(desktop)), padding=PADDING))

    def _toggle_menu(self) -> None:
        if self._menu and not self._menu.closed:
            self._menu.close()
            return
        entries = [Entry(name, partial(self._launch, name)) for name in self._applications]
        column = Menu(*entries, gap=2, padding=PADDING)
        _, height = column.natural_size()
        rect = Rect(PADDING, max(0, self.y - PADDING - height), MENU_WIDTH, height)
        self._menu = self._desktop.create_window(*rect, theme.PANEL, title="menu", role="popup")
        self._menu.add(column).focus()

    def _launch(self, name: str) -> None:
        corner = CASCADE * (2 + self._launched % 8)
        self._launched += 1
        window = self._applications[name](self._desktop, corner, corner)
        _, _, width, height = self._desktop.work_area
        x, y = min(corner, width - window.width), min(corner, height - window.height)
        window.move_to(max(0, x), max(0, y))
