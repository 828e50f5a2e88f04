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
    theme, radius = painter.theme, painter.theme.CONTROL_RADIUS
    hovered, selected = State.HOVERED in state, State.SELECTED in state
    disabled = State.DISABLED in state
    shade = 2 if State.PRESSED in state else int(hovered)
    accent = theme.BORDER if disabled else theme.ACCENT
    paper = theme.WINDOW if disabled else theme.CONTROL
    ink = theme.TEXT
    match kind:
        case "primary" if not disabled:
            painter.rounded(area, radius, (accent, theme.ACCENT_HOVER, theme.ACCENT_PRESSED)[shade])
            ink = theme.ON_ACCENT
        case "button" | "primary":
            fill = (paper, theme.CONTROL_HOVER, theme.CONTROL_PRESSED)[shade]
            _bordered(painter, area, radius, fill, 1, theme.BORDER)
        case "field" if State.FOCUSED in state:
            _bordered(painter, area, radius, paper, 2, accent)
        case "field":
            _bordered(painter, area, radius, paper, 1, theme.BORDER)
        case "check" if selected:
            painter.rounded(area, min(radius, 4), theme.ACCENT_HOVER if hovered else accent)
            ink = theme.ON_ACCENT
        case "check":
            _bordered(painter, area, min(radius, 4), paper, 1, accent if hovered else theme.BORDER)
        case "track":
            painter.rounded(area, 2, accent if selected else theme.BORDER)
        case "knob":
            painter.rounded(area, area.width, accent)
            painter.rounded(area.inset(4 if hovered else 2), area.width, theme.CONTROL)
        case "gutter":
            painter.fill(area, theme.TEXT_MUTED, 0.12)
        case "thumb":
            painter.rounded(area.inset(3), radius, theme.TEXT_MUTED, (0.6, 0.85, 1.0)[shade])
        case "row" if selected or hovered:
            painter.fill(area, theme.SELECTION if selected else theme.CONTROL_HOVER)
        case "panel" | "menu":
            painter.fill(area, theme.PANEL)
            ink = theme.PANEL_TEXT
        case "item" | "task":
            if selected or hovered or kind == "task":
                opacity = 1.0 if selected or hovered else 0.35
                painter.rounded(area, radius, theme.PANEL_RAISED, opacity)
            if selected and kind == "task":
                underline = Rect(area.x + 6, area.bottom - 2, area.width - 12, 2)
                painter.fill(underline, theme.ACCENT_HOVER)
            ink = theme.PANEL_TEXT
    return theme.TEXT_MUTED if disabled else ink


def _bordered(
    painter: Painter, area: Rect, radius: int, fill: int, thickness: int, border: int
) -> None:
    painter.rounded(area, radius, fill)
    painter.without_input().ring(area, radius, thickness, border)
