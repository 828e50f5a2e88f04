"""Finds where a script must put the pointer to hit an element."""

import numpy as np

from fakeos.errors import InputError
from wsbe.desktop.stack import WindowStack
from wsbe.desktop.window import Window
from wsbe.ui.element import Element
from wsbe.ui.listener import Listener


def aim_at(element: Listener, stack: WindowStack) -> tuple[int, int]:
    """The uncovered pixel of an element that is nearest to the middle of all such pixels.

    An element that takes no input itself is hit through its children, or the control around it.
    """
    window = element.root
    if not isinstance(window, Window) or window not in stack.windows or not window.visible:
        raise InputError(f"{element!r} is not on the screen")
    box = next(each for each in element.lineage() if isinstance(each, Element)).screen_rect
    area = box.intersect(window.rect).intersect(window.desktop.bounds)
    uncovered = stack.screen.index()[area.slices] == window.layer.number
    stencil = window.stencil()
    indexes = stencil[area.moved(-window.x, -window.y).slices] if stencil is not None else 0
    controls = [each for each in element.lineage() if isinstance(each, Element) and each.is_control]
    for wanted in ([element], list(element.walk()), controls):
        rows, columns = np.nonzero(uncovered & np.isin(indexes, [each.index for each in wanted]))
        if rows.size:
            nearest = np.argmin((rows - rows.mean()) ** 2 + (columns - columns.mean()) ** 2)
            return area.x + int(columns[nearest]), area.y + int(rows[nearest])
    raise InputError(f"{element!r} cannot be hit: it is covered, out of view, or draws nothing")
