"""Shortcuts written as text, such as "ctrl+alt+t"."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from fakeos.errors import InputError
from fakeos.scancodes import SCANCODES
from wsbe.ui.key_events import KeyDown, Modifier

MODIFIERS = {
    "shift": Modifier.SHIFT,
    "ctrl": Modifier.CTRL,
    "alt": Modifier.ALT,
    "meta": Modifier.META,
    "super": Modifier.META,
}


def find_binding(
    bindings: Mapping[str, Callable[[], object]], event: KeyDown
) -> Callable[[], object] | None:
    """The action for a key with exactly the modifiers that are held. The latest entry wins."""
    pressed = event.key, event.modifiers
    return next((bindings[text] for text in reversed([*bindings]) if _parse(text) == pressed), None)


@lru_cache(maxsize=1024)
def _parse(shortcut: str) -> tuple[str, Modifier]:
    *held, key = names = [name.strip() for name in shortcut.lower().split("+")]
    if key not in SCANCODES:
        raise InputError(f"shortcut {shortcut!r}: no key is named {key!r}")
    for name in held:
        if name not in MODIFIERS:
            raise InputError(f"shortcut {shortcut!r}: {name!r} is not shift, ctrl, alt or meta")
    modifiers = Modifier.NONE
    for name in names:  # A modifier that is itself the key counts as held.
        modifiers |= MODIFIERS.get(name, Modifier.NONE)
    return key, modifiers
