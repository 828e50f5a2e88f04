"""The backgrounds of widgets, which a theme draws for them."""

from __future__ import annotations

from enum import Flag, auto
from typing import TYPE_CHECKING, Literal

from fakeos.geometry import Rect

if TYPE_CHECKING:
    from wsbe.ui.painter import Painter

BoxKind = Literal[
    "button", "primary", "field", "check", "track", "knob", "thumb", "gutter",
    "row", "panel", "menu", "item", "task",
]  # fmt: skip


class State(Flag):
    """How a widget stands, as far as its look depends on it."""

    NORMAL = 0
    HOVERED = auto()
    PRESSED = auto()
    """It has the mouse and is hovered, so that letting go would click it."""
    FOCUSED = auto()
    SELECTED = auto()
    """A ticked box, a chosen row, the filled part of a track, or the active window's task."""
    DISABLED = auto()


def flat_box(painter: Painter, area: Rect, kind: BoxKind, state: State) -> int:
    """The default theme's boxes: flat colours with round corners."""
    theme, ink = painter.theme, painter.theme.TEXT
    match kind:
        case "button" | "primary" | "field" | "check":
            ink = _control(painter, area, kind, state)
        case "track" | "knob" | "gutter" | "thumb":
            _sliding_part(painter, area, kind, state)
        case "row" if state & (State.SELECTED | State.HOVERED):
            painter.fill(area, theme.SELECTION if State.SELECTED in state else theme.CONTROL_HOVER)
        case "panel" | "menu" | "item" | "task":
            _panel_part(painter, area, kind, state)
            ink = theme.PANEL_TEXT
    return theme.TEXT_MUTED if State.DISABLED in state else ink


def _control(painter: Painter, area: Rect, kind: BoxKind, state: State) -> int:
    """Draw a box that holds a text or a tick, and return the colour for that."""
    theme, radius, shade = painter.theme, painter.theme.CONTROL_RADIUS, _shade(state)
    hovered, disabled = State.HOVERED in state, State.DISABLED in state
    accent, paper = (theme.BORDER, theme.WINDOW) if disabled else (theme.ACCENT, theme.CONTROL)
    match kind:
        case "primary" if not disabled:
            painter.rounded(area, radius, (accent, theme.ACCENT_HOVER, theme.ACCENT_PRESSED)[shade])
            return theme.ON_ACCENT
        case "button" | "primary":
            fill = (paper, theme.CONTROL_HOVER, theme.CONTROL_PRESSED)[shade]
            _bordered(painter, area, radius, fill, 1, theme.BORDER)
        case "field" if State.FOCUSED in state:
            _bordered(painter, area, radius, paper, 2, accent)
        case "field":
            _bordered(painter, area, radius, paper, 1, theme.BORDER)
        case "check" if State.SELECTED in state:
            painter.rounded(area, min(radius, 4), theme.ACCENT_HOVER if hovered else accent)
            return theme.ON_ACCENT
        case "check":
            _bordered(painter, area, min(radius, 4), paper, 1, accent if hovered else theme.BORDER)
    return theme.TEXT


def _sliding_part(painter: Painter, area: Rect, kind: BoxKind, state: State) -> None:
    """Draw a part of a slider or of a scroll bar."""
    theme = painter.theme
    accent = theme.BORDER if State.DISABLED in state else theme.ACCENT
    match kind:
        case "track":
            painter.rounded(area, 2, accent if State.SELECTED in state else theme.BORDER)
        case "knob":
            rim = 4 if State.HOVERED in state else 2
            painter.rounded(area, area.width, accent)
            painter.rounded(area.inset(rim), area.width, theme.CONTROL)
        case "gutter":
            painter.fill(area, theme.TEXT_MUTED, 0.12)
        case "thumb":
            opacity = (0.6, 0.85, 1.0)[_shade(state)]
            painter.rounded(area.inset(3), theme.CONTROL_RADIUS, theme.TEXT_MUTED, opacity)


def _panel_part(painter: Painter, area: Rect, kind: BoxKind, state: State) -> None:
    """Draw a taskbar, a menu, or an entry of one of them."""
    theme, is_lit = painter.theme, state & (State.SELECTED | State.HOVERED)
    if kind in ("panel", "menu"):
        painter.fill(area, theme.PANEL)
    elif is_lit or kind == "task":
        painter.rounded(area, theme.CONTROL_RADIUS, theme.PANEL_RAISED, 1.0 if is_lit else 0.35)
    if kind == "task" and State.SELECTED in state:
        painter.fill(Rect(area.x + 6, area.bottom - 2, area.width - 12, 2), theme.ACCENT_HOVER)


def _shade(state: State) -> int:
    """0 at rest, 1 under the pointer and 2 when pressed."""
    return 2 if State.PRESSED in state else int(State.HOVERED in state)


def _bordered(
    painter: Painter, area: Rect, radius: int, fill: int, thickness: int, border: int
) -> None:
    painter.rounded(area, radius, fill)
    painter.without_input().ring(area, radius, thickness, border)
