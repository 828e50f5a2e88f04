"""A list of lines, of which the user picks one."""

from collections.abc import Callable, Iterable

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.mouse import Button
from wsbe.base.arguments import Area
from wsbe.kernel import rules
from wsbe.ui.boxes import State
from wsbe.ui.events import DoubleClick, KeyDown, MouseDown
from wsbe.ui.painter import Painter
from wsbe.ui.widgets.scrolling import Scrollable

PADDING = 6


class ListView(Scrollable):
    """Calls `on_select(index)` when the user picks a row, and `on_activate(index)` on a double
    click or Enter. Only the rows in view are drawn, so it may hold millions.
    """

    focusable = True
    margin = 2

    def __init__(
        self,
        items: Iterable[object] = (),
        on_select: Callable[[int], object] | None = None,
        on_activate: Callable[[int], object] | None = None,
        *,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name)
        self.on_select, self.on_activate = on_select, on_activate
        self.items = items

    @property
    def items(self) -> tuple[object, ...]:
        """Each is shown as its `str`. Setting them clears the selection."""
        return self._items

    @items.setter
    def items(self, items: Iterable[object]) -> None:
        self._items = tuple(items)
        self._selected: int | None = None
        self._row_to_show: int | None = None
        self.extent_changed()

    @property
    def selected(self) -> int | None:
        """The index of the chosen row. Setting it scrolls there, and does not call `on_select`."""
        return self._selected

    @selected.setter
    def selected(self, index: int | None) -> None:
        if index is not None and index not in range(len(self._items)):
            raise InputError(f"{self!r} has {len(self._items):,} rows, and no row {index!r}")
        self._selected = index
        self._row_to_show = index
        self.extent_changed()

    def line_height(self) -> int:
        """Return the height of one row."""
        return self.theme.font().height + PADDING

    def extent(self, width: int) -> tuple[int, int]:
        """A row that is too long is shortened, so it never scrolls sideways."""
        return 0, len(self._items) * self.line_height()

    def arrange(self) -> None:
        """Scroll to a newly selected row, now that the size is known."""
        super().arrange()
        if self._row_to_show is not None and not self.viewport.empty:
            step, row, self._row_to_show = self.line_height(), self._row_to_show, None
            self.show(Rect(0, row * step, 0, step))

    def paint(self, painter: Painter) -> None:
        """Draw the border, and the rows that the repaint meets."""
        view, step, (_, scrolled) = self.viewport, self.line_height(), self.offset
        rest = self.look & State.DISABLED
        painter.claim(self.bounds)
        theme, painter = self.theme, painter.without_input()
        theme.box(painter, self.bounds, "field", self.look & State.FOCUSED | rest)
        painter = painter.within(view)
        last = min(len(self._items), (scrolled + view.height) // step + 1)
        for index in range(scrolled // step, last):
            row = Rect(view.x, view.y + index * step - scrolled, view.width, step)
            state = rest | State.SELECTED if index == self._selected else rest
            ink = theme.box(painter, row, "row", state)
            painter.text(row.inset(PADDING, 0), str(self._items[index]), ink)

    def paint_focus(self, painter: Painter) -> None:
        """Draw no ring, because its border and its selection show the focus."""

    def on_mouse_down(self, event: MouseDown) -> bool:
        """Pick the row under the pointer. Other buttons go on, say to open a menu."""
        if (index := self._row_at(event.y)) is not None:
            self._pick(index)
        return event.button is Button.LEFT

    def on_double_click(self, event: DoubleClick) -> None:
        """Activate the row."""
        index = self._row_at(event.y)
        if event.button is Button.LEFT and index is not None and self.on_activate:
            self.on_activate(index)

    def on_key_down(self, event: KeyDown) -> bool:
        """Move the selection by the arrows, Page Up and Down, Home and End; activate by Enter."""
        if not self.focused:
            return False
        rows, height = len(self._items), self.viewport.height
        row = rules.row_after_key(event.key, self._selected, rows, self.line_height(), height)
        if row is not None:
            self._pick(row)
        elif event.key in ("enter", "kp_enter") and self._selected is not None and self.on_activate:
            self.on_activate(self._selected)
        else:
            return False
        return True

    def _row_at(self, y: int) -> int | None:
        down = y - self.viewport.y + self.offset[1]
        return rules.row_at(down, self.line_height(), len(self._items))

    def _pick(self, index: int) -> None:
        before, self.selected = self._selected, index
        if self.on_select and index != before:
            self.on_select(index)
