"""The tree of things that take input."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, TypeVar

from fakeos.errors import InputError
from wsbe.ui.theme import DEFAULT, Theme

if TYPE_CHECKING:
    from wsbe.ui.cursors import Cursor
    from wsbe.ui.dispatcher import Dispatcher

MAX_NESTING = 100
HANDLERS = (
    *("on_mouse_move", "on_mouse_over", "on_mouse_out", "on_mouse_down", "on_mouse_up"),
    *("on_click", "on_double_click", "on_wheel", "on_key_down", "on_key_up"),
)

Child = TypeVar("Child", bound="Listener")


class Listener:
    """Anything that input can land on: a window, a 2D element or a 3D node.

    It takes an event by having the method for it, one of `HANDLERS`. If it has none, or that
    returns False, the parent is asked.
    """

    focusable = False
    """Whether Tab stops here."""
    focus_on_press = True
    """Whether a press, too, gives a focusable listener the keys."""
    takes_tab = False
    """Whether Tab comes to it while it is focused, in place of moving the focus."""
    needs_index = True
    """False for a window and its background, which are 0 in the stencil."""
    cursor: Cursor | None = None
    """The cursor to show over it, if not the desktop's own."""
    _enabled = True
    _theme = DEFAULT

    def __init__(self, name: str = "") -> None:
        self.name = name or type(self).__name__
        self.parent: Listener | None = None
        self.dispatcher: Dispatcher | None = None
        """Set while it is on a desktop."""
        self.index = 0
        """What it writes into its window's stencil, lent while it is on a desktop."""
        self.usable = True
        """Whether it and all the listeners around it are enabled."""
        self._children: dict[Listener, None] = {}

    def __bool__(self) -> bool:
        """True, so that a subclass with `__len__`, such as an empty list, is not taken for None."""
        return True

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    @property
    def children(self) -> list[Listener]:
        """Back to front."""
        return list(self._children)

    @property
    def root(self) -> Listener:
        """The top of its tree: on a desktop, its window."""
        return self if self.parent is None else self.parent.root

    @property
    def origin(self) -> tuple[int, int]:
        """The point on the screen that its own coordinates count from."""
        return (0, 0) if self.parent is None else self.parent.origin

    @property
    def theme(self) -> Theme:
        """Its desktop's theme; the default one until it is on a desktop."""
        return self._theme

    @property
    def enabled(self) -> bool:
        """Set it to False, and neither it nor what is in it takes input or the focus."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        with self._locked():
            self._enabled = bool(enabled)
            self._inherit()
            if self.dispatcher and not self.usable:
                self.dispatcher.withdraw(self)
            self.invalidate()

    @property
    def has_handlers(self) -> bool:
        """Whether it takes any event itself."""
        return any(hasattr(self, handler) for handler in HANDLERS)

    @property
    def hovered(self) -> bool:
        """Whether it lies under the pointer."""
        return self.dispatcher is not None and self.dispatcher.hovered is self

    @property
    def pressed(self) -> bool:
        """Whether it has the mouse because a button went down on it."""
        return self.dispatcher is not None and self.dispatcher.captured is self

    @property
    def focused(self) -> bool:
        """Whether keys go to it."""
        return self.dispatcher is not None and self.dispatcher.focus.listener is self

    def add(self, child: Child) -> Child:
        """Put a listener in front of the other children, and return it."""
        ancestors = list(self.lineage())
        if child.parent or child.dispatcher or child in ancestors:
            raise InputError(f"{child!r} is in a tree already: remove it first")
        if len(ancestors) + child._height() > MAX_NESTING:
            raise InputError(f"{child!r}: elements nest at most {MAX_NESTING} deep")
        with self._locked():
            if self.dispatcher:
                self.dispatcher.attach(child)
            child.parent = self
            self._children[child] = None
            child._inherit()
            self.children_changed()
            if self.dispatcher:
                child.invalidate()
                child.announce_attachment()
        return child

    def remove(self) -> None:
        """Take it, with its children, out of its parent. It may be added again."""
        with self._locked():
            if self.dispatcher:
                self.dispatcher.detach(self)
            if self.parent:
                self.invalidate()  # The repaint erases its index before any hit test can read it.
                parent, self.parent = self.parent, None
                del parent._children[self]
                self._inherit()
                parent.children_changed()

    def focus(self) -> None:
        """Take the keys."""
        if self.dispatcher and self.usable:
            self.dispatcher.focus.give(self)

    def invalidate(self) -> None:
        """Ask to be drawn again before the next frame or hit test."""
        if self.parent:
            self.parent.invalidate()

    def walk(self) -> Iterator[Listener]:
        """Itself and all below it, in drawing order."""
        yield self
        for child in self._children:
            yield from child.walk()

    def lineage(self) -> Iterator[Listener]:
        """Itself, its parent, and so on up to its window."""
        listener: Listener | None = self
        while listener is not None:
            yield listener
            listener = listener.parent

    def find(self, name: str) -> Listener:
        """The first listener of that name below this one."""
        for listener in self.walk():
            if listener.name == name and listener is not self:
                return listener
        raise LookupError(f"{self!r} holds nothing named {name!r}")

    def attached(self) -> None:
        """Called once it is on a desktop: the place to start a timer."""

    def detached(self) -> None:
        """Called once it has left the desktop: the place to cancel one."""

    def children_changed(self) -> None:
        """Called after a child is added or removed."""

    def child_resized(self, child: Listener) -> None:
        """Called when a child wants another size."""
        self.children_changed()

    def theme_changed(self) -> None:
        """Called when it gets another `theme`: the place to drop what was measured with the old."""

    def reveal(self, inner: Listener) -> None:
        """Called when Tab stops on a listener within it: the place to scroll that into view."""

    def announce_attachment(self) -> None:
        """Call `attached` throughout its tree."""
        for listener in list(self.walk()):
            listener.attached()

    def apply_theme(self, theme: Theme) -> None:
        """Give its whole tree a theme. The desktop calls this."""
        changed = [listener for listener in self.walk() if listener._theme is not theme]
        for listener in changed:
            listener._theme = theme
        for listener in changed:
            listener.theme_changed()

    def _inherit(self) -> None:
        """Work `usable` out again, for it and as far down as that changes anything."""
        usable = self._enabled and (self.parent is None or self.parent.usable)
        if usable != self.usable:
            self.usable = usable
            for child in self._children:
                child._inherit()

    def _locked(self) -> AbstractContextManager[object]:
        return self.dispatcher.lock if self.dispatcher else nullcontext()

    def _height(self) -> int:
        return 1 + max((child._height() for child in self._children), default=0)
