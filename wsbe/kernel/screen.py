"""The kernel's layer stack, damage and index buffer, on a framebuffer."""

from collections.abc import Callable
from types import MethodType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import NOWHERE, Rect
from wsbe.kernel.binding import NULL, address_of, copy_of, keeping, lib, new, rect_from
from wsbe.kernel.surface import Surface

MAX_LAYERS = 0xFFFF


class Look(NamedTuple):
    """What a layer shows and where it takes input: `wk_look`, field for field."""

    area: Rect
    color: int = 0
    picture: Surface | None = None
    opaque: Rect = NOWHERE
    input: Rect = NOWHERE
    mask: Surface | None = None
    stencil: Surface | None = None
    transparency: int = 0
    level: int = 0


class Screen:
    """Layers by number, as `wk.h` describes them. Calls made for every packet are bare C calls."""

    def __init__(self, framebuffer: Framebuffer, background: int) -> None:
        mode = framebuffer.mode
        red, green, _ = mode.channels
        pixels = framebuffer.pixels  # Raises if the memory is not the mode's size.
        pixel_format = lib.wk_format_of(mode.depth, red.shift, green.bits)
        target = (address_of(pixels), mode.width, mode.height, mode.pitch, pixel_format)
        memory = np.empty(lib.wk_screen_bytes(mode.width, mode.height, MAX_LAYERS), np.uint8)
        screen = lib.wk_screen_init(
            address_of(memory), memory.size, new("wk_surface *", target), MAX_LAYERS, background
        )
        if screen == NULL:
            raise InputError(f"mode {mode} at pitch {mode.pitch}: the kernel cannot draw on it")
        self.looks: dict[int, Look] = {}
        """Each layer's look, as last added or changed. `move` does not update its area."""
        self._inlays: dict[int, Surface | None] = {}
        # The bound calls may outlive this object.
        self._c = keeping(screen, memory, pixels, self.looks, self._inlays)
        self._damage = new("wk_rect[]", lib.WK_MAX_DAMAGE)

        self.move: Callable[[int, int, int], None] = self._bind(lib.wk_move)
        self.raise_: Callable[[int], None] = self._bind(lib.wk_raise)
        self.lower: Callable[[int], None] = self._bind(lib.wk_lower)
        self.hide: Callable[[int], None] = self._bind(lib.wk_hide)
        self.show: Callable[[int], None] = self._bind(lib.wk_show)
        self.touch: Callable[[int, Rect], None] = self._bind(lib.wk_touch)
        self.damage: Callable[[Rect], None] = self._bind(lib.wk_damage)
        self.set_background: Callable[[int], None] = self._bind(lib.wk_set_background)
        self.compose: Callable[[], int] = self._bind(lib.wk_compose)
        self.hit: Callable[[int, int], int] = self._bind(lib.wk_hit)

    def _bind(self, function: Any) -> Any:
        return MethodType(function, self._c)  # Quicker to call than a partial.

    def add(self, look: Look) -> int:
        layer: int = lib.wk_add(self._c, _to_c(look))
        if not layer:
            raise InputError(f"a screen has {MAX_LAYERS:,} layers, with surfaces of their format")
        self.looks[layer] = look
        return layer

    def change(self, layer: int, look: Look) -> None:
        if not lib.wk_change(self._c, layer, _to_c(look)):
            raise InputError(f"layer {layer} is not in use, or a surface has the wrong format")
        self.looks[layer] = look

    def remove(self, layer: int) -> None:
        lib.wk_remove(self._c, layer)
        self.looks.pop(layer, None)
        self._inlays.pop(layer, None)

    def inlay(self, layer: int, surface: Surface | None, x: int, y: int) -> None:
        lib.wk_inlay(self._c, layer, surface.c if surface else NULL, x, y)
        self._inlays[layer] = surface if layer in self.looks else None

    def where(self, layer: int) -> Rect:
        """A layer's area as it is now, hidden or not."""
        return rect_from(lib.wk_where(self._c, layer))

    def list_damage(self) -> list[Rect]:
        """What the next frame will paint."""
        areas = self._damage[0 : lib.wk_list_damage(self._c, self._damage)]
        return [Rect(area.x, area.y, area.width, area.height) for area in areas]

    def index(self) -> NDArray[np.uint16]:
        """A copy of the whole index buffer."""
        index = lib.wk_index(self._c)
        rows = copy_of(index.pixels, index.pitch * index.height).reshape(index.height, -1)
        return rows.view(np.uint16)[:, : index.width]


def _to_c(look: Look) -> Any:
    fields = [NULL if f is None else f.c if isinstance(f, Surface) else f for f in look]
    return new("wk_look *", fields)
