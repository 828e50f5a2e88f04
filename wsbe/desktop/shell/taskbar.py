"""The bar along an edge of the screen: a launcher, a button for each window, and a clock."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

from fakeos.errors import InputError
from wsbe.base.arguments import real, whole
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.roles import Role
from wsbe.desktop.shell.menu import Menu, MenuItems, check_items
from wsbe.desktop.window import Window
from wsbe.kernel import rules
from wsbe.kernel.rules import Edge
from wsbe.ui.boxes import State
from wsbe.ui.element import Element
from wsbe.ui.painter import Painter
from wsbe.ui.widgets.button import Button
from wsbe.ui.widgets.layout import Box, stretched
from wsbe.ui.widgets.pressable import Pressable

ROOM_FOR_A_NAME = 84
CLOCK_PADDING = 8
EDGES = {edge.name.lower(): edge for edge in Edge}

Application = Callable[[Desktop, int, int], Window]
"""Opens its window with the top left corner at a point."""
Applications: TypeAlias = Mapping[str, "Application | Applications | None"]
"""The launcher's items. Like a menu's, they may have submenus, disabled items and dividers."""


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
        state = self.look | State.SELECTED if active else self.look
        ink = theme.box(painter, bounds, "task", state)
        ink = ink if visible else theme.TEXT_MUTED
        if bounds.width >= ROOM_FOR_A_NAME:
            painter.text(bounds.inset(10, 0), text, ink)
        else:
            first_word = text.partition(" ")[0]
            painter.text(bounds, first_word, ink, theme.font(theme.FONT_SIZE - 2), "center")


class Tasks(Element):
    """A button for each normal window, oldest first, for as many as there is room."""

    def __init__(self, desktop: Desktop, edge: Edge) -> None:
        super().__init__(name="tasks")
        self._stack, self._edge = desktop.stack, edge
        self._tasks: dict[Window, Task] = {}

    def attached(self) -> None:
        self._stack.observers.append(self.children_changed)

    def detached(self) -> None:
        self._stack.observers.remove(self.children_changed)

    def arrange(self) -> None:
        for window in [window for window in self._tasks if window.closed]:
            self._tasks.pop(window).remove()
        room = rules.tasks_that_fit(self.bounds, self._edge) - len(self._tasks)
        normal = (window for window in self._stack.windows if window.role is Role.NORMAL)
        for window in islice((each for each in normal if each not in self._tasks), max(0, room)):
            self._tasks[window] = self.add(Task(window))
        bounds, height, count = self.bounds, self.theme.CONTROL_HEIGHT, len(self._tasks)
        for position, task in enumerate(self._tasks.values()):
            task.follow_window()
            task.place(rules.place_task(bounds, self._edge, height, position, count))


class Clock(Element):
    """Shows hours and minutes. It asks for the time when it is first drawn, and each second."""

    def __init__(self, desktop: Desktop, seconds: Callable[[], float]) -> None:
        super().__init__(name="clock")
        self._timers, self._seconds, self._shown = desktop.timers, seconds, ""

    def attached(self) -> None:
        self._timer = self._timers.every(1, self._tick)

    def detached(self) -> None:
        self._timer.cancel()

    def natural_size(self) -> tuple[int, int]:
        return self.theme.font().width("00:00") + 2 * CLOCK_PADDING, self.theme.CONTROL_HEIGHT

    def paint(self, painter: Painter) -> None:
        self._shown = self._shown or self._time()
        painter = painter.without_input()
        painter.text(self.bounds, self._shown, self.theme.PANEL_TEXT, align="center")

    def _tick(self) -> None:
        if (time := self._time()) != self._shown:
            self._shown = time
            self.invalidate()

    def _time(self) -> str:
        hours, minutes = divmod(whole(real(self._seconds()) // 60), 60)
        return f"{hours % 24:02}:{minutes:02}"


class Strip(Box):
    """The taskbar's background: a row, or a column at the screen's left or right."""

    def __init__(self, edge: Edge, *children: Element) -> None:
        self._along = int(edge in (Edge.LEFT, Edge.RIGHT))
        super().__init__(*children, padding=rules.MENU_PADDING)

    def paint(self, painter: Painter) -> None:
        self.theme.box(painter.without_input(), self.bounds, "panel", State.NORMAL)


class Taskbar(Window):
    """A panel along an `edge` of the screen. `applications` fill its launcher, from the top.

    The launcher shows `label`, and its Down key starts at the item named `first`, if that is
    given. `clock` is a function that returns the seconds since midnight.
    """

    def __init__(
        self,
        desktop: Desktop,
        applications: Applications,
        first: str = "",
        *,
        label: str = "Apps",
        edge: str = "bottom",
        clock: Callable[[], float] | None = None,
    ) -> None:
        check_items(applications)
        if edge not in list(EDGES):
            raise InputError(f"edge {edge!r}: must be one of {', '.join(EDGES)}")
        if not (clock is None or callable(clock)):
            raise InputError(
                f"clock {clock!r}: give a function that returns seconds since midnight"
            )
        self._applications, self._first = applications, first
        self._edge, self._clock = EDGES[edge], clock
        self._menu: Window | None = None
        self._launched = 0
        area = rules.place_taskbar(desktop.bounds, self._edge, desktop.theme.CONTROL_HEIGHT)
        super().__init__(desktop, area, "taskbar", desktop.theme.PANEL, role=Role.PANEL)
        self._launcher = Button(label, self._toggle_menu, primary=True, name="launcher")
        strip = self.add(Strip(self._edge, self._launcher, stretched(Tasks(desktop, self._edge))))
        if clock:
            strip.add(Clock(desktop, clock))

    def theme_changed(self) -> None:
        """Take the height that the new theme's buttons need."""
        super().theme_changed()
        desktop = self.desktop
        self.place(rules.place_taskbar(desktop.bounds, self._edge, desktop.theme.CONTROL_HEIGHT))

    def _toggle_menu(self) -> None:
        if self._menu and not self._menu.closed:
            self._menu.close()
            return
        menu = Menu(self._items(self._applications, {}))
        menu.first = menu.find(self._first) if self._first else None
        area = rules.place_launcher_menu(menu.measures_on(self.desktop), self.rect, self._edge)
        self._menu = menu.open(self.desktop, area, owner=self)
        self._menu.anchor = self

    def _items(self, applications: Applications, made: dict[int, MenuItems]) -> MenuItems:
        """The same menu, with items that launch. `made` lets it lead back to an earlier one."""
        items: dict[str, Any] = {}
        made[id(applications)] = items
        for text, choice in applications.items():
            if isinstance(choice, Mapping) and choice:
                items[text] = made[id(choice)] if id(choice) in made else self._items(choice, made)
            else:
                items[text] = partial(self._launch, choice) if callable(choice) else None
        return items

    def _launch(self, application: Application) -> None:
        corner = rules.cascade(self._launched)
        self._launched += 1
        window = application(self.desktop, corner, corner)
        if window and window.role is Role.NORMAL:
            x, y, _, _ = rules.place_launched(window.rect, corner, self.desktop.work_area)
            window.move_to(x, y)
            self.desktop.policy.arrange()
