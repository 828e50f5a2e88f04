"""The bar along the bottom of the screen: a launcher, and a button for each window."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import TypeAlias

from fakeos.geometry import Rect
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.roles import Role
from wsbe.desktop.shell.menu import Menu, MenuItems, check_items
from wsbe.desktop.window import Window
from wsbe.ui.boxes import State
from wsbe.ui.element import Element
from wsbe.ui.painter import Painter
from wsbe.ui.widgets.button import Button
from wsbe.ui.widgets.layout import Row, stretched
from wsbe.ui.widgets.pressable import Pressable

PADDING = 6
TASK_GAP = 4
TASK_WIDTHS = range(12, 148)
ROOM_FOR_A_NAME = 84
CASCADE = 28
"""How far each launched window lies from the one before."""

Application = Callable[[Desktop, int, int], Window]
"""Opens its window with the top left corner at a point."""
Applications: TypeAlias = Mapping[str, "Application | Applications | None"]
"""As a menu's items, with submenus, disabled items and dividing lines."""


class Task(Pressable):
    """Raises its window, or minimises it if it is the active one."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._shown = ("", False, False)

    def activate(self) -> None:
        if self._window.active:
            self._window.minimize()
        else:
            self._window.raise_()

    def follow_window(self) -> None:
        window = self._window
        self.name = f"task {window.name}"
        if self._shown != (window.name, window.looks_active, window.visible):
            self._shown = (window.name, window.looks_active, window.visible)
            self.invalidate()

    def paint(self, painter: Painter) -> None:
        (text, active, visible), bounds, theme = self._shown, self.bounds, self.theme
        painter.claim(bounds)
        ink = theme.box(
            painter, bounds, "task", self.look | State.SELECTED if active else self.look
        )
        ink = ink if visible else theme.TEXT_MUTED
        if bounds.width >= ROOM_FOR_A_NAME:
            painter.text(bounds.inset(10, 0), text, ink)
        else:
            first_word = text.partition(" ")[0]
            painter.text(bounds, first_word, ink, theme.font(theme.FONT_SIZE - 2), "center")


class Tasks(Element):
    """A button for each normal window, oldest first, for as many as there is room."""

    def __init__(self, desktop: Desktop) -> None:
        super().__init__(name="tasks")
        self._stack = desktop.stack
        self._tasks: dict[Window, Task] = {}

    def attached(self) -> None:
        self._stack.observers.append(self.children_changed)

    def detached(self) -> None:
        self._stack.observers.remove(self.children_changed)

    def arrange(self) -> None:
        for window in [window for window in self._tasks if window.closed]:
            self._tasks.pop(window).remove()
        room = (self.width + TASK_GAP) // (TASK_WIDTHS.start + TASK_GAP) - len(self._tasks)
        normal = (window for window in self._stack.windows if window.role is Role.NORMAL)
        for window in islice((each for each in normal if each not in self._tasks), max(0, room)):
            self._tasks[window] = self.add(Task(window))
        step = min((self.width + TASK_GAP) // max(1, len(self._tasks)), TASK_WIDTHS.stop)
        for position, task in enumerate(self._tasks.values()):
            task.follow_window()
            task.place(Rect(position * step, 0, step - TASK_GAP, self.height))


class Strip(Row):
    def paint(self, painter: Painter) -> None:
        self.theme.box(painter.without_input(), self.bounds, "panel", State.NORMAL)


class Taskbar(Window):
    """A panel along the bottom of the screen. `applications` fill its launcher, from the top.

    The launcher's Down key starts at the one named `first`, if that is given.
    """

    def __init__(self, desktop: Desktop, applications: Applications, first: str = "") -> None:
        check_items(applications)
        self._applications, self._first = applications, first
        self._menu: Window | None = None
        self._launched = 0
        super().__init__(desktop, _place(desktop), "taskbar", desktop.theme.PANEL, role=Role.PANEL)
        launcher = Button("Apps", self._toggle_menu, primary=True, name="launcher")
        self.add(Strip(launcher, stretched(Tasks(desktop)), padding=PADDING))

    def theme_changed(self) -> None:
        """Take the height that the new theme's buttons need."""
        super().theme_changed()
        self.place(_place(self.desktop))

    def _toggle_menu(self) -> None:
        if self._menu and not self._menu.closed:
            self._menu.close()
            return
        menu = Menu(self._items(self._applications))
        menu.first = menu.find(self._first) if self._first else None
        _, height = menu.size_on(self.desktop)
        self._menu = menu.open(self.desktop, PADDING, self.y - PADDING - height, owner=self)
        self._menu.anchor = self

    def _items(self, applications: Applications) -> MenuItems:
        return {
            name: partial(self._launch, it) if callable(it) else self._items(it) if it else None
            for name, it in applications.items()
        }

    def _launch(self, application: Application) -> None:
        corner = CASCADE * (2 + self._launched % 8)
        self._launched += 1
        window = application(self.desktop, corner, corner)
        if window and window.role is Role.NORMAL:
            area = self.desktop.work_area
            x, y = min(corner, area.right - window.width), min(corner, area.bottom - window.height)
            window.move_to(max(area.x, x), max(area.y, y))
            self.desktop.policy.arrange()


def _place(desktop: Desktop) -> Rect:
    height = desktop.theme.CONTROL_HEIGHT + 2 * PADDING
    return Rect(0, max(1, desktop.height - height), desktop.width, height)
