"""A line of text that the C code edits. `ui_rules.h` describes each call."""

from dataclasses import dataclass

from wsbe.kernel.binding import bytes_at, function_pointer, lib, new
from wsbe.kernel.keyboard import KEY_NUMBERS
from wsbe.kernel.rules import near
from wsbe.kernel.text import KernelFont, composed, utf8

MAX_LENGTH: int = lib.WK_MAX_LINE


@dataclass
class Clipboard:
    """Each desktop has its own, and never uses the host's, so that a replay pastes the same."""

    text: str = ""


class Editor:
    """A `wk_editor` that owns its memory. C counts bytes, and this class counts characters."""

    def __init__(self) -> None:
        self.text = ""
        self._memory, self._keyboard = new("char[]", 1), new("wk_keyboard *")
        self._c = new("wk_editor *", {"text": self._memory})
        self._c.is_word = function_pointer("is_word_in_python")

    @property
    def caret(self) -> int:
        return self._characters_before(self._c.caret)

    @property
    def selection(self) -> slice:
        start, end = lib.wk_selection_start(self._c), lib.wk_selection_end(self._c)
        return slice(self._characters_before(start), self._characters_before(end))

    def press(self, key: str, modifiers: int, text: str, clipboard: Clipboard) -> bool:
        """Do what a key asks, which types `text`. Return False if it means nothing in a line."""
        keyboard = self._keyboard
        keyboard.key, keyboard.modifiers = KEY_NUMBERS.get(key, 0), modifiers
        keyboard.symbol = ord(key) if len(key) == 1 and key.isascii() else 0
        keyboard.text = b"?" if text else b""  # C asks only whether the key types anything.
        edit = lib.wk_editor_key(self._c, keyboard)
        if edit in (lib.WK_EDIT_COPY, lib.WK_EDIT_CUT):
            clipboard.text = self.text[self.selection] or clipboard.text
        if edit in (lib.WK_EDIT_TYPE, lib.WK_EDIT_ERASE, lib.WK_EDIT_CUT):
            self.insert(text)
        elif edit == lib.WK_EDIT_PASTE:
            self.insert(clipboard.text)
        return bool(edit != lib.WK_EDIT_IGNORED)

    def select_word(self) -> None:
        lib.wk_editor_select_word(self._c)

    def insert(self, text: str) -> None:
        """Replace the selection, with as much as there is room for."""
        # An accent joins the letter before it, so all before the selection is replaced too.
        encoded = self._with_room_for(composed(self.text[: self.selection.start] + text))
        self._c.caret, self._c.anchor = lib.wk_selection_end(self._c), 0
        lib.wk_editor_insert(self._c, encoded, len(encoded))
        self.text = self._text_before(self._c.length)

    def replace_all(self, text: str) -> None:
        encoded = self._with_room_for(text)
        lib.wk_editor_set_text(self._c, encoded, len(encoded))
        self.text = self._text_before(self._c.length)

    def shift(self, font: KernelFont, room: int) -> int:
        shift: int = lib.wk_editor_shift(self._c, font.c, near(room))
        return shift

    def move_to_x(self, font: KernelFont, room: int, x: int, select: bool) -> None:
        caret = lib.wk_editor_caret_at(self._c, font.c, near(room), near(x))
        lib.wk_editor_move(self._c, caret, select)

    def show_caret(self, font: KernelFont, room: int) -> None:
        lib.wk_editor_show_caret(self._c, font.c, near(room))

    def _characters_before(self, place: int) -> int:
        return place if self.text.isascii() else len(self._text_before(place))

    def _text_before(self, place: int) -> str:
        return bytes_at(self._memory, place).decode(errors="surrogatepass")

    def _with_room_for(self, text: str) -> bytes:
        """Make the line's memory large enough for a text, and return that as UTF-8."""
        encoded = utf8(text[:MAX_LENGTH])
        if self._c.length + len(encoded) > self._c.capacity:
            self._memory = new("char[]", utf8(self.text) + bytes(2 * len(encoded)))
            self._c.text, self._c.capacity = self._memory, len(self._memory) - 1
        return encoded
