"""Names the C function for each of a scene's callbacks, and writes it empty."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wsbe.base.user_code import is_ours
from wsbe.port.c_source import Names, comment, identifier

CALLBACKS = "scene_callbacks.c"
HEADING = (
    comment(
        "What the scene does, for you to fill in. An export never changes what is in this file: it "
        "only adds an empty function for each callback that is new.",
        "`widget` is the one that the user has worked, and `widget->form->desktop` the desktop. "
        "scene.h has a struct of each window's widgets, and ui.h the calls that read and set them.",
    )
    + '#include "scene.h"\n'
)


class Callback(NamedTuple):
    name: str
    prototype: str
    about: str
    body: str

    @property
    def stub(self) -> str:
        return f"\n{comment(self.about)}{self.prototype}\n{{\n{self.body}}}\n"

    def is_named_in(self, source: str) -> bool:
        return re.search(rf"\b{self.name}\b", source) is not None


class Callbacks:
    """One Python function is one C function, whichever widgets call it."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._by_key: dict[object, Callback] = {}

    @property
    def all(self) -> list[Callback]:
        return list(self._by_key.values())

    def action(
        self, function: object, widget: str, window: str, when: str, suffix: str = ""
    ) -> str:
        """The name of a `wk_action`. `when` ends a sentence about the widget."""
        code = getattr(function, "__code__", None)
        own_name = getattr(function, "__name__", "")
        # A lambda, a partial or one of wsbe's methods says nothing about what it is for.
        if code and own_name not in ("<lambda>", "activate") and not is_ours(code.co_filename):
            key: object = code
            name = identifier(own_name.removeprefix("on_"), "action", words=8)
        else:
            key, name = (code, widget, window, suffix), identifier(widget, "action") + suffix
        about = f"Called when {widget!r} in {window!r} {when}."
        body = "    (void)widget;\n"
        return self._add(key, name, window, "void {}(wk_widget *widget)", about, body)

    def handlers(self, handlers: list[str], widget: str, window: str) -> str:
        """The name of an `on_event`, which stands for all of an element's own handlers."""
        about = (
            f"Hears each event for {widget!r} in {window!r}, in place of {', '.join(handlers)}. "
            "Return true to take it."
        )
        prototype = "bool {}(wk_widget *widget, const wk_event *event)"
        body = "    (void)widget;\n    (void)event;\n    return false;\n"
        name = f"{identifier(widget, 'widget')}_event"
        return self._add((widget, window, *handlers), name, window, prototype, about, body)

    def clock(self, function: Callable[[], float]) -> str:
        own_name = getattr(function, "__name__", "")
        name = identifier(own_name.removeprefix("on_"), "clock") if own_name.isidentifier() else ""
        about = "Returns the time for the taskbar's clock, in seconds since midnight."
        prototype = "uint32_t {}(void)"
        return self._add(function, name or "clock", "taskbar", prototype, about, "    return 0;\n")

    def _add(
        self, key: object, name: str, window: str, prototype: str, about: str, body: str
    ) -> str:
        if key not in self._by_key:
            name = self._names.new(f"on_{name}", f"on_{identifier(window, 'window')}_{name}")
            self._by_key[key] = Callback(name, prototype.format(name), about, body)
        return self._by_key[key].name
