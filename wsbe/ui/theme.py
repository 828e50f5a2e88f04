"""A desktop's look: its colours, measures, fonts, cursors and frame."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.ui.boxes import BoxKind, State, flat_box
from wsbe.ui.color import premultiplied
from wsbe.ui.font import Font, fixed_font, font

if TYPE_CHECKING:
    from wsbe.ui.cursors import Cursor
    from wsbe.ui.frame import Frame
    from wsbe.ui.painter import Painter

MAX_MEASURE = 256
HOW_TO_CHANGE = (
    "a theme cannot be changed: make another, as in wsbe.theme.replace(ACCENT=0xE5484D), and pass"
    " it as Simulator(theme=...) or set desktop.theme to it"
)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class _Colors:
    DESKTOP: int = 0x27496D
    DESKTOP_GLOW: int = 0x4F9DA6
    PANEL: int = 0x161D2B
    PANEL_RAISED: int = 0x313C52
    PANEL_TEXT: int = 0xEEF1F6
    WINDOW: int = 0xF3F5F8
    TITLE_ACTIVE: int = 0x222B3D
    TITLE_INACTIVE: int = 0xDDE2EA
    TEXT: int = 0x1D2433
    TEXT_MUTED: int = 0x6B7588
    CONTROL: int = 0xFFFFFF
    CONTROL_HOVER: int = 0xEAF0FC
    CONTROL_PRESSED: int = 0xD3DFF7
    BORDER: int = 0xC3CAD6
    ACCENT: int = 0x3572E8
    ACCENT_HOVER: int = 0x4F86F0
    ACCENT_PRESSED: int = 0x285CC4
    ON_ACCENT: int = 0xFFFFFF
    SELECTION: int = 0xBCD2FB
    DANGER: int = 0xE5484D
    CONSOLE: int = 0x11151C
    CONSOLE_TEXT: int = 0xD5DBE5


@dataclass(frozen=True, init=False, repr=False, eq=False)
class _Measures:
    FONT_SIZE: int = 14
    GAP: int = 8
    CONTROL_HEIGHT: int = 28
    CONTROL_RADIUS: int = 6
    WINDOW_RADIUS: int = 8
    TITLE_HEIGHT: int = 30
    FRAME: int = 4
    """The border at a window's sides and bottom, by which it is resized."""
    SCROLL_BAR: int = 12


@dataclass(frozen=True, kw_only=True)
class _Fields(_Colors, _Measures):
    typeface: Font = field(default_factory=font)
    console_font: Font = field(default_factory=fixed_font)
    shadows: bool = True
    """Whether windows with a frame, and menus, cast one."""
    cursors: Mapping[Cursor, Cursor] = field(default_factory=dict, hash=False)
    """What to show in place of any of `wsbe.cursors`."""
    frame: Callable[[Theme], Frame] | None = None
    """Makes a window's frame. None stands for the standard one."""
    box: Callable[[Painter, Rect, BoxKind, State], int] = flat_box
    """Draws the background of a widget, and returns the colour of the text to put on it."""


class Theme(_Fields):
    """Colours are 0xRRGGBB and measures are in pixels. Give those that differ from the default."""

    def __init__(self, **values: Any) -> None:
        known = [each.name for each in dataclasses.fields(self)]
        for name in values.keys() - known:
            hint = f"is it {name.upper()}?" if name.upper() in known else f"try {', '.join(known)}"
            raise InputError(f"a theme has no {name}: {hint}")
        super().__init__(**_with_font_size(values))
        for name, value in values.items():
            try:
                _check(name, value)
            except InputError as error:
                raise InputError(f"the theme's {name}: {error}") from None
        object.__setattr__(self, "cursors", MappingProxyType(dict(self.cursors)))
        self.font()  # A size that no font can have is refused now, not at the first text.

    def __setattr__(self, name: str, value: object) -> None:
        raise dataclasses.FrozenInstanceError(f"{name}: {HOW_TO_CHANGE}")

    def replace(self, **values: Any) -> Self:
        """A copy with some values changed."""
        return dataclasses.replace(self, **_with_font_size(values))

    def font(self, size: int | None = None, bold: bool = False) -> Font:
        """Its typeface at `FONT_SIZE` or at another size. A bitmap font has only its own."""
        return self.typeface.variant(self.FONT_SIZE if size is None else size, bold)

    @cached_property
    def usual_font(self) -> Font:
        """What `font()` returns, kept for the painter, which needs it for nearly every text."""
        return self.font()


def _with_font_size(values: dict[str, Any]) -> dict[str, Any]:
    """A typeface that is given without a `FONT_SIZE` keeps the size that it was loaded at."""
    typeface = values.get("typeface")
    return {"FONT_SIZE": round(typeface.size), **values} if isinstance(typeface, Font) else values


def _check(name: str, value: Any) -> None:
    if hasattr(_Colors, name):
        premultiplied(value)
    elif hasattr(_Measures, name) and not (type(value) is int and 0 <= value <= MAX_MEASURE):
        raise InputError(f"must be a whole number of pixels up to {MAX_MEASURE}, not {value!r}")
    elif name in ("typeface", "console_font") and not isinstance(value, Font):
        raise InputError(f"must be a font, such as wsbe.load_font(path), not {value!r}")
    elif name == "cursors" and not _maps_cursors(value):
        raise InputError("must be a dict such as {wsbe.cursors.ARROW: wsbe.Cursor(...)}")
    elif name in ("frame", "box") and not (callable(value) or (name, value) == ("frame", None)):
        raise InputError(f"must be a class or a function, not {value!r}")


def _maps_cursors(value: Any) -> bool:
    """The class `Cursor` draws with a theme, so it cannot be imported here."""
    return isinstance(value, Mapping) and all(
        hasattr(c, "hot_spot") for c in [*value, *value.values()]
    )


DEFAULT = Theme()
