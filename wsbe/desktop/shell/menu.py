"""A menu: a popup with a line for each choice."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import whole
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.window import Window
from wsbe.kernel import rules
from wsbe.kernel.rules import MenuMeasures, MenuMove
from wsbe.ui.boxes import State
from wsbe.ui.element import Element
from wsbe.ui.events import KeyDown, MouseEvent
from wsbe.ui.listener import Listener
from wsbe.ui.painter import Painter
from wsbe.ui.widgets.layout import Column
from wsbe.ui.widgets.pressable import Pressable
from wsbe.ui.widgets.scrolling import ScrollView

PADDING = rules.MENU_PADDING
TEXT_MARGIN = 10

MenuItems: TypeAlias = Mapping[str, "Callable[[], object] | MenuItems | None"]


def open_menu(where: Desktop | Listener, x: int, y: int, items: MenuItems) -> Window:
    """Open a menu below a point of the screen or of an element, or above it if it must.

    Each item is a text, and what to call, or the items of a submenu, or None if it is disabled.
    A text of nothing but dashes is a dividing line.
    """
    menu, x, y = Menu(items), whole(x), whole(y)
    if isinstance(where, Desktop):
        return menu.open(where, rules.place_menu(menu.measures_on(where), x, y, y), owner=None)
    owner, (left, top) = where.root, where.origin
    if not isinstance(owner, Window) or owner.closed:
        raise InputError(f"{where!r} is in no open window, so it can open no menu")
    # A menu that starts under an element is that button's. If it must, it lies as far above it.
    button = where if isinstance(where, Element) and y >= where.height else None
    above = y if button is None else button.height - y
    area = rules.place_menu(menu.measures_on(owner.desktop), left + x, top + y, top + above)
    popup = menu.open(owner.desktop, area, owner)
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
        elif not (choice is None or callable(choice) or is_divider(text)):
            raise InputError(f"menu item {text!r}: give a function, a dict of items, or None")


def is_divider(text: str) -> bool:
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
            Divider(name="divider") if is_divider(text) else MenuEntry(self, text, choice)
            for text, choice in items.items()
        ]
        super().__init__(*lines, gap=2, padding=PADDING)

    def measures_on(self, desktop: Desktop) -> MenuMeasures:
        self.apply_theme(desktop.theme)
        return MenuMeasures(*self.natural_size(), desktop.theme.SCROLL_BAR, *desktop.bounds[2:])

    def open(self, desktop: Desktop, area: Rect, owner: Window | None) -> Window:
        theme = desktop.theme
        self.popup = desktop.create_window(
            *area,
            theme.PANEL,
            title="menu",
            role="popup",
            owner=owner,
            shadow=theme.shadows,
            radius=theme.WINDOW_RADIUS,
        )
        self.popup.add(ScrollView(self) if self.natural_size()[1] > area.height else self)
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
            area = rules.place_submenu(submenu.measures_on(desktop), beside, entry.screen_rect.y)
            popup = submenu.open(desktop, area, self.popup)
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
        focus, move = self.dispatcher.focus, rules.menu_key(event.key, self.above is not None)
        if move is MenuMove.CLOSE:
            self.popup.close()
        elif move is MenuMove.EXPAND and isinstance(focus.listener, MenuEntry):
            self.expand(focus.listener)
            if not self.popup.active:
                focus.step(backward=False)  # On to the first item of the submenu.
        elif move is MenuMove.NEXT and self.focused and self.first:
            focus.give(self.first, visible=True)
        elif move in (MenuMove.PREVIOUS, MenuMove.NEXT):
            focus.step(backward=move is MenuMove.PREVIOUS)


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
