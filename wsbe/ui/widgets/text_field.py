"""A field for one line of text."""

from collections.abc import Callable

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.mouse import Button
from wsbe.base.arguments import Area
from wsbe.kernel.editor import MAX_LENGTH, Editor
from wsbe.kernel.text import KernelFont, composed
from wsbe.ui import cursors
from wsbe.ui.boxes import State
from wsbe.ui.element import Element
from wsbe.ui.events import DoubleClick, KeyDown, Modifier, MouseDown, MouseMove
from wsbe.ui.painter import Painter

PADDING = 8


class TextField(Element):
    """Calls `on_change(text)` after each edit by the user, and `on_submit(text)` on Enter."""

    focusable = True
    cursor = cursors.TEXT

    def __init__(
        self,
        text: str = "",
        on_change: Callable[[str], object] | None = None,
        on_submit: Callable[[str], object] | None = None,
        *,
        placeholder: str = "",
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name or placeholder)
        self.on_change, self.on_submit, self._placeholder = on_change, on_submit, placeholder
        self._editor = Editor()
        self.text = text

    @property
    def text(self) -> str:
        """What it holds. Setting it does not call `on_change`."""
        return self._editor.text

    @text.setter
    def text(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"{self!r}: a text field holds at most {MAX_LENGTH:,} characters")
        self._editor.replace_all(composed(text))
        if self.focused:
            self._follow_caret()
        self.invalidate()

    @property
    def caret(self) -> int:
        """How many characters lie before the caret."""
        return self._editor.caret

    @property
    def selected_text(self) -> str:
        """What is selected."""
        return self.text[self._editor.selection]

    def natural_size(self) -> tuple[int, int]:
        """Return the smallest size at which it is usable, whatever it holds."""
        return 80, self.theme.CONTROL_HEIGHT

    def paint(self, painter: Painter) -> None:
        """Draw the box, the selection, the text and the caret."""
        theme, bounds, font = self.theme, self.bounds, self.theme.font()
        ink = theme.box(painter, bounds, "field", self.look & ~(State.HOVERED | State.PRESSED))
        painter = painter.without_input().within(bounds.inset(PADDING - 1, 2))
        left = PADDING - self._editor.shift(*self._font_and_room())
        top, stops = (bounds.height - font.height) // 2, font.line(self.text).stops
        if not self.text:
            painter.text(bounds.inset(PADDING, 0), self._placeholder, theme.TEXT_MUTED)
        if self.focused:
            start, end = stops[self._editor.selection.start], stops[self._editor.selection.stop]
            painter.fill(Rect(left + start, top, end - start, font.height), theme.SELECTION)
            painter.fill(Rect(left + stops[self.caret], top, 1, font.height), ink)
        painter.text(Rect(left, 0, stops[-1], bounds.height), self.text, ink)

    def paint_focus(self, painter: Painter) -> None:
        """Draw no ring, because its border always shows the focus."""

    def on_mouse_down(self, event: MouseDown) -> None:
        """Put the caret at the pointer; with Shift, select up to there."""
        if event.button is Button.LEFT and self.dispatcher:
            shift = Modifier.SHIFT in self.dispatcher.modifiers
            self._editor.move_to_x(*self._font_and_room(), event.x - PADDING, select=shift)
            self._follow_caret()

    def on_mouse_move(self, event: MouseMove) -> None:
        """Select, while the left button is held."""
        if self.pressed and Button.LEFT in event.buttons:
            self._editor.move_to_x(*self._font_and_room(), event.x - PADDING, select=True)
            self._follow_caret()

    def on_double_click(self, event: DoubleClick) -> None:
        """Select a word."""
        if event.button is Button.LEFT:
            self._editor.select_word()
            self._follow_caret()

    def on_key_down(self, event: KeyDown) -> bool:
        """Type or edit. Keys that it merely gets for being hovered give it the focus."""
        before = self.text
        if event.key in ("enter", "kp_enter") and self.on_submit:
            self.on_submit(before)
            return True
        assert self.dispatcher
        clipboard = self.dispatcher.clipboard
        if not self._editor.press(event.key, event.modifiers.value, event.text, clipboard):
            return False
        self.focus()
        self._follow_caret()
        if self.on_change and self.text != before:
            self.on_change(self.text)
        return True

    def _font_and_room(self) -> tuple[KernelFont, int]:
        font = self.theme.font()
        font.line(self.text)  # A font draws each glyph when it is first asked for.
        return font.baked, self.width - 2 * PADDING

    def _follow_caret(self) -> None:
        self._editor.show_caret(*self._font_and_room())
        self.invalidate()
