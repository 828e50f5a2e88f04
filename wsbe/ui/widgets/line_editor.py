"""A line of text with a caret and a selection, and what the editing keys do to it."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from wsbe.ui.dispatcher import Dispatcher
from wsbe.ui.font import composed
from wsbe.ui.key_events import KeyDown, Modifier

MAX_LENGTH = 10_000
_WORD = re.compile(r"\w+")


@dataclass
class Clipboard:
    text: str = ""


_clipboards: WeakKeyDictionary[Dispatcher, Clipboard] = WeakKeyDictionary()


def clipboard_of(dispatcher: Dispatcher) -> Clipboard:
    """Each desktop has its own, and never uses the host's, so that a replay pastes the same."""
    return _clipboards.setdefault(dispatcher, Clipboard())


@dataclass
class LineEditor:
    """The selection lies between `anchor` and `caret`."""

    text: str = ""
    caret: int = 0
    anchor: int = 0

    @property
    def selection(self) -> slice:
        return slice(*sorted((self.anchor, self.caret)))

    def move(self, position: int, select: bool = False) -> None:
        self.caret = min(max(position, 0), len(self.text))
        if not select:
            self.anchor = self.caret

    def select(self, start: int, end: int) -> None:
        self.move(start)
        self.move(end, select=True)

    def select_word(self) -> None:
        for word in _WORD.finditer(self.text):
            if word.start() <= self.caret <= word.end():
                self.select(*word.span())
                return

    def insert(self, text: str) -> None:
        """Replace the selection, with as much as there is room for."""
        before, after = self.text[: self.selection.start], self.text[self.selection.stop :]
        before = composed(before + text)[: MAX_LENGTH - len(after)]
        self.text = before + after
        self.move(len(before))

    def handle_key(self, event: KeyDown, clipboard: Clipboard) -> bool:
        """Edit, or return False if the key means nothing here."""
        key, selected = event.key, self.anchor != self.caret
        shift, ctrl = Modifier.SHIFT in event.modifiers, Modifier.CTRL in event.modifiers
        if event.text:
            self.insert(event.text)
        elif key in ("left", "right") and selected and not (shift or ctrl):
            self.move(self.selection.start if key == "left" else self.selection.stop)
        elif key in ("left", "right"):
            self.move(self._next_stop(forward=key == "right", by_word=ctrl), shift)
        elif key in ("home", "end"):
            self.move(0 if key == "home" else len(self.text), shift)
        elif key in ("backspace", "delete"):
            if not selected:
                self.move(self._next_stop(forward=key == "delete", by_word=ctrl), select=True)
            self.insert("")
        elif ctrl and key == "a":
            self.select(0, len(self.text))
        elif ctrl and key in ("c", "x"):
            clipboard.text = self.text[self.selection] or clipboard.text
            if key == "x":
                self.insert("")
        elif ctrl and key == "v":
            self.insert(clipboard.text)
        else:
            return False
        return True

    def _next_stop(self, forward: bool, by_word: bool) -> int:
        if not by_word:
            return self.caret + (1 if forward else -1)
        words = [word.span() for word in _WORD.finditer(self.text)]
        if forward:
            return min((end for _, end in words if end > self.caret), default=len(self.text))
        return max((start for start, _ in words if start < self.caret), default=0)
