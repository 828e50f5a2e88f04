"""A line of text that keys edit. The rules are in C; here are the clipboard and Unicode's."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from wsbe.kernel.editor import Edit, Editor
from wsbe.ui.dispatcher import Dispatcher
from wsbe.ui.font import composed
from wsbe.ui.key_events import KeyDown


@dataclass
class Clipboard:
    text: str = ""


_clipboards: WeakKeyDictionary[Dispatcher, Clipboard] = WeakKeyDictionary()


def clipboard_of(dispatcher: Dispatcher) -> Clipboard:
    """Each desktop has its own, and never uses the host's, so that a replay pastes the same."""
    return _clipboards.setdefault(dispatcher, Clipboard())


class LineEditor(Editor):
    def insert(self, text: str) -> None:
        """Replace the selection. An accent joins the letter before it, as a font holds them."""
        self.replace_start(composed(self.text[: self.selection.start] + text))

    def handle_key(self, event: KeyDown, clipboard: Clipboard) -> bool:
        """Edit, or return False if the key means nothing here."""
        edit = self.press(event.key, event.modifiers.value, bool(event.text))
        if edit in (Edit.COPY, Edit.CUT):
            clipboard.text = self.text[self.selection] or clipboard.text
        if edit in (Edit.TYPE, Edit.ERASE, Edit.CUT):
            self.insert(event.text)
        elif edit is Edit.PASTE:
            self.insert(clipboard.text)
        return edit is not Edit.IGNORED
