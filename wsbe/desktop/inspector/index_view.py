"""The index buffer and the stencils in false colour."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from wsbe.desktop.inspector.card import draw_card
from wsbe.desktop.simulator import Simulator
from wsbe.play.monitor import Picture

GOLDEN = 0.618034


class IndexView:
    """A window's own pixels are dark, its elements bright, and what takes no input is black."""

    def __init__(self, sim: Simulator) -> None:
        self._sim = sim

    def draw(self, picture: Picture) -> None:
        # A quarter of the real picture is left in, to find one's way by.
        picture >>= 2
        picture += _palette().take(self._keys(), axis=0)

    def label(self, picture: Picture) -> None:
        x, y = self._sim.pointer
        draw_card(picture, x + 14, y + 20, [[self._describe(x, y)]])

    def _keys(self) -> NDArray[np.uint32]:
        """At each pixel: the layer's number, or 65,536 more than the index in its stencil."""
        desktop = self._sim.desktop
        layers = desktop.screen.index()
        keys = layers.astype(np.uint32)
        for layer, window in desktop.stack.by_layer.items():
            area = window.rect.intersect(desktop.bounds)
            if not area.empty and (stencil := window.stencil()) is not None:
                indexes = stencil[area.moved(-window.x, -window.y).slices]
                shown = (layers[area.slices] == layer) & (indexes != 0)
                np.add(indexes, np.uint32(1 << 16), out=keys[area.slices], where=shown)
        return keys

    def _describe(self, x: int, y: int) -> str:
        under = self._sim.desktop.element_at(x, y)
        if under is None:
            return f"({x}, {y})  nothing"
        layer, index = divmod(self._sim.desktop.screen.hit(x, y), 1 << 16)
        names = [under.root.name, under.name] if under.parent else [under.name]
        return f"{' / '.join(names)}  ·  layer {layer}, index {index}"


@cache
def _palette() -> NDArray[np.uint8]:
    """Hues a golden angle apart, so that neighbouring numbers look least alike."""
    turns = np.arange(1 << 16)[:, None] * GOLDEN + np.array([0, 1 / 3, 2 / 3])
    hues = 0.55 + 0.45 * np.cos(2 * np.pi * turns)
    hues[0] = 0
    return np.concatenate([hues * 64, hues * 190]).astype(np.uint8)
