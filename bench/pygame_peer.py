"""A desktop of draggable rectangles on pygame-ce's LayeredDirty, fed with PS/2 packets."""

import math
import os

import numpy as np

import wsbe
from bench.harness import MissingTool
from fakeos.framebuffer import Framebuffer
from wsbe.ui import theme

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
try:
    import pygame
except ImportError:
    raise MissingTool("pygame-ce is missing: pip install pygame-ce") from None


class PygameDesktop:
    """Starts as a copy of a simulator with plain windows and an opaque cursor."""

    def __init__(self, sim: wsbe.Simulator) -> None:
        mode = sim.machine.mode
        masks = (*(channel.mask for channel in mode.channels), 0)
        self.screen = pygame.Surface((mode.width, mode.height), 0, mode.depth, masks)
        background = self.screen.copy()
        background.fill(_rgb(theme.DESKTOP))
        # A frame that takes long would otherwise switch it to repainting everything.
        self.group = pygame.sprite.LayeredDirty(_use_update=True, _time_threshold=math.inf)
        self.group.clear(self.screen, background)
        for window in sim.desktop.windows:
            solid = window.stencil() is None
            size = window.height, window.width
            self._add(
                np.full(size, window.color, np.uint32) if solid else window.pixels, window.origin, 0
            )
        self.cursor = self._add(sim.desktop.cursor.picture.array, sim.pointer, 1)
        self.held = False
        self.dragged = None
        self.group.repaint_rect(self.screen.get_rect())
        self.group.draw(self.screen)
        self._max_x, self._max_y = mode.width - 1, mode.height - 1

    def feed(self, packet: bytes) -> None:
        first, across, up = packet
        cursor, dragged = self.cursor, self.dragged
        left, top = cursor.rect.topleft
        x = min(max(left + across - (first << 4 & 0x100), 0), self._max_x)
        y = min(max(top - up + (first << 3 & 0x100), 0), self._max_y)
        held = bool(first & 7)
        if x != left or y != top:
            cursor.rect.topleft, cursor.dirty = (x, y), 1
            if dragged and held:
                dragged.rect.move_ip(x - left, y - top)
                dragged.dirty = 1
        if held != self.held:
            self.held, self.dragged = held, self._raise_at(x, y) if held else None
        self.group.draw(self.screen)

    def shows(self, framebuffer: Framebuffer) -> bool:
        """Whether its screen holds the same pixels."""
        ours = framebuffer.pixels[..., :3]
        theirs = np.frombuffer(self.screen.get_buffer(), np.uint8)
        return np.array_equal(theirs.reshape(*ours.shape[:2], -1)[..., :3], ours)

    def _raise_at(self, x: int, y: int) -> "pygame.sprite.DirtySprite | None":
        *windows, _cursor = self.group.get_sprites_at((x, y))
        if not windows:
            return None
        self.group.change_layer(windows[-1], 0)  # To the top of that layer, and dirty.
        return windows[-1]

    def _add(self, pixels: np.ndarray, at: tuple[int, int], layer: int) -> object:
        sprite = pygame.sprite.DirtySprite()
        full_depth = pygame.Surface(pixels.shape[::-1], 0, 32)
        pygame.surfarray.blit_array(full_depth, pixels.T & 0xFFFFFF)
        sprite.image = pygame.Surface(full_depth.get_size(), 0, self.screen)
        sprite.image.blit(full_depth, (0, 0))
        sprite.rect = sprite.image.get_rect(topleft=at)
        self.group.add(sprite, layer=layer)
        return sprite


def _rgb(color: int) -> tuple[int, ...]:
    return tuple(color.to_bytes(3))
