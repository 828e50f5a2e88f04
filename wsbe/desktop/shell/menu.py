"""A menu: a popup with a line for each choice."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import whole
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.window import Window
from wsbe.ui.boxes import State
from wsbe.ui.element import Element
from wsbe.ui.key_events import KeyDown
from wsbe.ui.listener import Listener
from wsbe.ui.mouse_events import MouseEvent
from wsbe.ui.painter import Painter
from wsbe.ui.widgets.layout import Column
from wsbe.ui.widgets.pressable import Pressable
from wsbe.ui.widgets.scrolling import ScrollView

PADDING = 6
TEXT_MARGIN = 10
MIN_WIDTH = 180

MenuItems: TypeAlias = Mapping[str, "Callable[[], object] | MenuItems | None"]


def open_menu(where: Desktop | Listener, x: int, y: int, items: MenuItems) -> Window:
    """Open a menu below a point of the screen or of an element, or above it if it must.

    Each item is a text, and what to call, or the items of a submenu, or None if it is disabled.
    A text of nothing but dashes is a dividing line.
    """
    menu, x, y = Menu(items), whole(x), whole(y)
    if isinstance(where, Desktop):
        return menu.open(where, x, menu.top_on(where, below=y, above=y), owner=None)
    owner, (left, top) = where.root, where.origin
    if not isinstance(owner, Window) or owner.closed:
        raise InputError(f"{where!r} is in no open window, so it can open no menu")
    # A menu that starts under an element is that button's. If it must, it lies as far above it.
    button = where if isinstance(where, Element) and y >= where.height else None
    above = y if button is None else button.height - y
    y = menu.top_on(owner.desktop, below=top + y, above=top + above)
    popup = menu.open(owner.desktop, left + x, y, owner)
    popup.button = button
    return popup


def check_items(items: object, above: tuple[object, ...] = ()) -> None:
    """Raise InputError now for what would else fail only when the pointer came to a submenu."""
    if not (isinstance(items, Mapping) and all(isinstance(text, str) for text in items)):
        raise InputError(f"menu {items!r}: must be a dict from each item's text to its action")
    for text, choice in items.items():
        if isinstance(choice, Mapping):
            if not any(choice is menu for menu in above):  # A menu may lead back to an earlier one.
                check_items(choice, (*above, items))
        elif not (choice is None or callable(choice) or _is_divider(text)):
            raise InputError(f"menu item {text!r}: give a function, a dict of items, or None")


def _is_divider(text: str) -> bool:
    return not text.strip("-")


class Menu(Column):
    """The arrows go through it, Enter chooses, and Escape closes it."""

    popup: Window

    def __init__(self, items: MenuItems, above: "Menu | None" = None) -> None:
        check_items(items)
        self.above = above
        self.expanded: tuple[MenuEntry, Window] | None = None
        self.first: Listener | None = None
        """Where the first press of Down stops, if not on the top entry."""
        lines = [
            Divider(name="divider") if _is_divider(text) else MenuEntry(self, text, choice)
            for text, choice in items.items()
        ]
        super().__init__(*lines, gap=2, padding=PADDING)

    def size_on(self, desktop: Desktop) -> tuple[int, int]:
        self.apply_theme(desktop.theme)
        width, height = self.natural_size()
        if height > desktop.height:
            width += desktop.theme.SCROLL_BAR
        return min(max(width, MIN_WIDTH), desktop.width), min(height, desktop.height)

    def top_on(self, desktop: Desktop, below: int, above: int) -> int:
        """Start at `below`, or else end at `above`, so that no item opens under the pointer."""
        _, height = self.size_on(desktop)
        return above - height if below + height > desktop.height and above >= height else below

    def open(self, desktop: Desktop, x: int, y: int, owner: Window | None) -> Window:
        theme, (width, height) = desktop.theme, self.size_on(desktop)
        x, y = max(0, min(x, desktop.width - width)), max(0, min(y, desktop.height - height))
        self.popup = desktop.create_window(
            *(x, y, width, height, theme.PANEL),
            title="menu",
            role="popup",
            owner=owner,
            shadow=theme.shadows,
            radius=theme.WINDOW_RADIUS,
        )
        self.popup.add(ScrollView(self) if self.natural_size()[1] > height else self)
        self.focus()
        return self.popup

    def close_all(self) -> None:
        """Closing the first menu closes its submenus, which it owns."""
        if self.above:
            self.above.close_all()
        self.popup.close()

    def expand(self, entry: "MenuEntry") -> None:
        """Show an entry's submenu, if it has one, in place of any other."""
        if self.expanded and self.expanded[0] is not entry:
            self.expanded[1].close()
        if isinstance(entry.choice, Mapping) and not entry.is_expanded:
            submenu, desktop, beside = Menu(entry.choice, self), self.popup.desktop, self.popup.rect
            width, _ = submenu.size_on(desktop)
            x = beside.right if beside.right + width <= desktop.width else beside.x - width
            popup = submenu.open(desktop, x, entry.screen_rect.y - PADDING, self.popup)
            popup.anchor = entry
            self.expanded = entry, popup
            entry.invalidate()

    def detached(self) -> None:
        """The entry that leads here is lit for as long as this menu is open."""
        if self.above and self.above.expanded:
            self.above.expanded[0].invalidate()

    def paint(self, painter: Painter) -> None:
        self.theme.box(painter.without_input(), self.bounds, "menu", State.NORMAL)

    def on_key_down(self, event: KeyDown) -> None:
        assert self.dispatcher
        focus = self.dispatcher.focus
        if event.key == "escape" or (event.key == "left" and self.above):
            self.popup.close()
        elif event.key == "right" and isinstance(focus.listener, MenuEntry):
            self.expand(focus.listener)
            if not self.popup.active:
                focus.step(backward=False)  # On to the first item of the submenu.
        elif event.key == "down" and self.focused and self.first:
            focus.give(self.first, visible=True)
        elif event.key in ("up", "down"):
            focus.step(backward=event.key == "up")


class MenuEntry(Pressable):
    def __init__(
        self, menu: Menu, text: str, choice: "Callable[[], object] | MenuItems | None"
    ) -> None:
        super().__init__(name=text)
        self._menu, self.choice, self.enabled = menu, choice, choice is not None

    @property
    def is_expanded(self) -> bool:
        expanded = self._menu.expanded
        return expanded is not None and expanded[0] is self and not expanded[1].closed

    def activate(self) -> None:
        if callable(self.choice):
            self._menu.close_all()
            self.choice()
        else:
            self._menu.expand(self)

    def natural_size(self) -> tuple[int, int]:
        return self.theme.font().width(self.name) + 4 * TEXT_MARGIN, self.theme.CONTROL_HEIGHT

    def paint(self, painter: Painter) -> None:
        bounds, state = self.bounds, self.look | State.SELECTED if self.is_expanded else self.look
        painter.claim(bounds)
        ink = self.theme.box(painter, bounds, "item", state)
        painter.text(bounds.inset(TEXT_MARGIN, 0), self.name, ink)
        if isinstance(self.choice, Mapping):
            for step in range(4):  # A small triangle that points to the submenu.
                x, y = bounds.right - TEXT_MARGIN - step, bounds.height // 2 - step
                painter.fill(Rect(x, y, 1, 2 * step + 1), ink)

    def on_mouse_over(self, event: MouseEvent) -> None:
        self.invalidate()
        self._menu.expand(self)


class Divider(Element):
    def natural_size(self) -> tuple[int, int]:
        return 0, 5

    def paint(self, painter: Painter) -> None:
        line = Rect(PADDING, 2, self.width - 2 * PADDING, 1)
        painter.without_input().fill(line, self.theme.TEXT_MUTED, 0.6)
