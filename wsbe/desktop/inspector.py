"""Views of a system's workings, drawn on the host's copy of the screen.

The `Inspector` switches three views on and off: the index buffer and the stencils in false colour,
each frame's damage as a flash, and the last packets with what they cost.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fakeos.clock import MILLISECOND
from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.desktop.simulator import Simulator
from wsbe.kernel.decoder import OVERFLOW, Packet
from wsbe.kernel.surface import Surface
from wsbe.play.monitor import RgbPicture
from wsbe.play.player import Player
from wsbe.ui.events import BUTTON_SETS
from wsbe.ui.font import font
from wsbe.ui.painter import Painter
from wsbe.ui.theme import DEFAULT

KEYS = {"ctrl+alt+1": "index", "ctrl+alt+2": "damage", "ctrl+alt+3": "packets"}
FUNCTION_KEYS = {"f1": "index", "f2": "damage", "f3": "packets"}

GOLDEN = 0.618034
"""The golden angle, in turns."""

FLASH_COLOR = np.array([255, 40, 160], np.uint16)
FLASH_TIME = 250 * MILLISECOND
FLASH_STRENGTH = 150
"""The weight of a new flash, out of 256."""
MAX_FLASHES = 512

PACKETS_SHOWN = 8
COLUMNS = (56, 92, 40, 40, 48, 104)
HEADINGS = ("packet", "bytes", "dx", "dy", "wheel", "buttons")

PADDING, LINE_HEIGHT, FONT_SIZE = 8, 18, 13


class Inspector:
    """An `Overlay`. `names` are the views that are on at the start.

    Only the Desktop has an index buffer to show. The other views work for any system.
    """

    def __init__(
        self, player: Player, names: Iterable[str] = (), takes_f_keys: bool = True
    ) -> None:
        self._keys = KEYS | FUNCTION_KEYS if takes_f_keys else KEYS
        self._damage, self._packets = DamageView(player), PacketView(player)
        self._back_to_front: list[tuple[str, Callable[[RgbPicture], None]]] = [
            ("damage", self._damage.draw),
            ("packets", self._packets.draw),
        ]
        if isinstance(player, Simulator):
            index = IndexView(player)
            self._back_to_front.insert(0, ("index", index.draw))
            self._back_to_front.append(("index", index.label))
        self._views = list(dict(self._back_to_front))
        self._on = {name.strip().lower() for given in names for name in given.split(",")}
        if unknown := self._on.difference(self._views):
            raise InputError(f"overlay {min(unknown)!r}: must be one of {', '.join(self._views)}")

    @property
    def fading(self) -> bool:
        return "damage" in self._on and self._damage.fading

    def handle_key(self, keys: str) -> bool:
        is_ours = self._keys.get(keys) in self._views
        if is_ours:
            self._on ^= {self._keys[keys]}
        return is_ours

    def note(self, damage: list[Rect]) -> None:
        self._damage.note(damage)
        self._packets.note(damage)

    def draw(self, screen: RgbPicture) -> RgbPicture:
        picture = screen.copy() if self._on else screen
        for name, draw in self._back_to_front:
            if name in self._on:
                draw(picture)
        return picture


class IndexView:
    """A window's own pixels are dark, its elements bright, and what takes no input is black."""

    def __init__(self, sim: Simulator) -> None:
        self._sim = sim

    def draw(self, picture: RgbPicture) -> None:
        # A quarter of the real picture is left in, to find one's way by.
        picture >>= 2
        picture += _palette().take(self._keys(), axis=0)

    def label(self, picture: RgbPicture) -> None:
        x, y = self._sim.pointer
        _draw_card(picture, x + 14, y + 20, [[self._describe(x, y)]])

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


class DamageView:
    """A pixel is tinted when it is painted, and fades by the input's clock."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._flashes: deque[tuple[int, Rect]] = deque(maxlen=MAX_FLASHES)

    @property
    def fading(self) -> bool:
        return bool(self._flashes)

    def note(self, damage: list[Rect]) -> None:
        now = self._player.now
        self._flashes.extend((now, area) for area in damage)
        while self._flashes and not 0 <= now - self._flashes[0][0] < FLASH_TIME:
            self._flashes.popleft()

    def draw(self, picture: RgbPicture) -> None:
        now = self._player.now
        if not self._flashes:
            return
        weights = np.zeros((*picture.shape[:2], 1), np.uint16)
        whole = self._flashes[0][1]
        for time, area in self._flashes:
            weights[area.slices] = FLASH_STRENGTH * (FLASH_TIME - (now - time)) // FLASH_TIME
            whole = whole.union(area)
        weight = weights[whole.slices]
        picture[whole.slices] = (picture[whole.slices] * (256 - weight) + FLASH_COLOR * weight) >> 8


class PacketView:
    """It listens from the start, so that there is a history to see when it is switched on."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._packets: deque[tuple[int, Packet]] = deque(maxlen=PACKETS_SHOWN)
        self._last_frame = self._in_all = 0
        player.on_packet.append(self._hear)

    def note(self, damage: list[Rect]) -> None:
        """The Desktop counts the pixels that it writes. Of other systems, the damage must do."""
        before = self._in_all
        if isinstance(self._player, Simulator):
            self._in_all = self._player.system.pixels_written
        else:
            self._in_all += sum(area.width * area.height for area in damage)
        if self._in_all > before:
            self._last_frame = self._in_all - before

    def draw(self, picture: RgbPicture) -> None:
        screen = picture.shape[0] * picture.shape[1]
        share = self._in_all / (max(1, self._player.frames) * screen)
        rows = [_row(number, packet) for number, packet in self._packets]
        rows += [()] * (PACKETS_SHOWN - len(rows))
        rows.append((f"last frame: {self._last_frame:,} of {screen:,} pixels",))
        rows.append((f"in all: {self._in_all:,}, {share:.2%} of full repaints",))
        _draw_card(picture, 8, 8, [HEADINGS, *rows], COLUMNS)

    def _hear(self, packet: Packet) -> None:
        if packet.data:
            self._packets.append((self._player.packets, packet))


def _row(number: int, packet: Packet) -> tuple[str, ...]:
    data, report = packet.data.hex(" ").upper(), packet.report
    if not report:
        return "", data, "hot plug"
    notes = [str(button.name).lower() for button in BUTTON_SETS[report.buttons]]
    if packet.flags & OVERFLOW:
        notes.append("overflow")
    return str(number), data, str(report.dx), str(report.dy), str(report.wheel), " ".join(notes)


def _draw_card(
    picture: RgbPicture, x: int, y: int, rows: Sequence[Sequence[str]], columns: Sequence[int] = ()
) -> None:
    """Write a table on a dark card, as near (x, y) as fits. `columns` are their widths."""
    columns = columns or [max(font(FONT_SIZE).width(row[0]) for row in rows)]
    screen_height, screen_width, _ = picture.shape
    width = min(sum(columns) + 2 * PADDING, screen_width)
    height = min(len(rows) * LINE_HEIGHT + PADDING, screen_height)
    card = Surface(width, height)
    painter = Painter(card, None, card.bounds, PADDING, PADDING // 2, 0)
    card.fill(card.bounds, DEFAULT.PANEL)
    for line, row in enumerate(rows):
        for column, text in enumerate(row):
            cell = Rect(
                sum(columns[:column]), line * LINE_HEIGHT, sum(columns[column:]), LINE_HEIGHT
            )
            painter.text(cell, text, DEFAULT.PANEL_TEXT, font(FONT_SIZE))
    area = card.bounds.moved(min(x, screen_width - width), min(y, screen_height - height))
    picture[area.slices] = card.array[..., None].view(np.uint8)[..., 2::-1]
