"""Buttons that are not made of rectangles and rings, and menus so low that their shadows blur."""

import wsbe


def box(painter, area, kind, state):
    ink = wsbe.theme.box(painter, area, kind, state)
    if kind in ("check", "knob"):
        painter.line([(area.x + 3, area.y + 3), (area.x + 8, area.y + 5)], 0xE5484D)
    return ink


theme = wsbe.Theme(CONTROL_HEIGHT=18, box=box)
