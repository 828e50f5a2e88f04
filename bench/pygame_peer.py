"""A desktop of draggable rectangles on pygame-ce's LayeredDirty, fed with PS/2 packets."""

import math
import os

import numpy as np

from bench.harness import MissingTool
from bench.stage import Layers
from fakeos.framebuffer import Framebuffer
from wsbe import theme
from wsbe.desktop.window_layer import Level
from wsbe.kernel.screen import Look

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
try:
    import pygame
except ImportError:
    raise MissingTool("pygame-ce is missing: pip install pygame-ce") from None


class PygameDesktop:
    """Starts as a copy of some layers, with the corner of the cursor at `cursor_at`."""

    def __init__(self, layers: Layers, cursor_at: tuple[int, int]) -> None:
        mode = layers.mode
        masks = (*(channel.mask for channel in mode.channels), 0)
        self.screen = pygame.Surface((mode.width, mode.height), 0, mode.depth, masks)
        background = self.screen.copy()
        background.fill(_rgb(theme.DESKTOP))
        # A frame that takes long would otherwise switch it to repainting everything.
        self.group = pygame.sprite.LayeredDirty(_use_update=True, _time_threshold=math.inf)
        self.group.clear(self.screen, background)
        for look in layers.looks:
            sprite = self._sprite(look)
            if look.level == Level.WALLPAPER:
                background.blit(sprite.image, sprite.rect)
            else:
                self.group.add(sprite, layer=look.level)
        self.cursor = self.group.get_top_sprite()
        self.cursor.rect.topleft = cursor_at
        self.held, self.dragged = False, None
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

    def difference(self, framebuffer: Framebuffer) -> int:
        """By how much a byte of its screen differs at most."""
        ours = framebuffer.pixels[..., :3]
        theirs = np.frombuffer(self.screen.get_buffer(), np.uint8)
        theirs = theirs.reshape(*ours.shape[:2], -1)[..., :3]
        return int((np.maximum(ours, theirs) - np.minimum(ours, theirs)).max())

    def _raise_at(self, x: int, y: int) -> pygame.sprite.DirtySprite | None:
        *windows, _cursor = self.group.get_sprites_at((x, y))
        if not windows:
            return None
        self.group.change_layer(windows[-1], Level.NORMAL)  # To the top of that layer, and dirty.
        return windows[-1]

    def _sprite(self, look: Look) -> pygame.sprite.DirtySprite:
        sprite, size = pygame.sprite.DirtySprite(), look.area[2:]
        sprite.rect, sprite.image = pygame.Rect(look.area), pygame.Surface(size, 0, self.screen)
        if not look.picture:
            sprite.image.fill(_rgb(look.color))
            return sprite
        pixels = look.picture.array[: size[1], : size[0]]
        opaque = pixels.min() >= 0xFF000000
        picture = pygame.Surface(size, 0 if opaque else pygame.SRCALPHA, 32)
        pygame.surfarray.blit_array(picture, pixels.T)
        if opaque:
            sprite.image.blit(picture, (0, 0))
        else:
            sprite.image, sprite.blendmode = picture, pygame.BLEND_PREMULTIPLIED
        return sprite


def _rgb(color: int) -> tuple[int, ...]:
    return tuple(color.to_bytes(4)[1:])
