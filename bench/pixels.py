"""Fills, copies, conversions, glyphs and blends in C, against pixman, SDL2 and libc."""

import ctypes
import random
import weakref
from collections.abc import Callable, Iterator
from ctypes import POINTER, byref, c_char_p, c_int32, c_uint32, c_void_p
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from bench.harness import Against, Comparison, Timer, busy
from bench.native import CSurface, describe, library, pointer_to
from bench.scenes import MODES, SEED, USUAL_MODE
from fakeos.framebuffer import Framebuffer
from fakeos.host.sdl import sdl2
from fakeos.video import Mode
from wsbe.kernel.surface import Format, Surface
from wsbe.kernel.text import Glyph, KernelFont
from wsbe.ui import cursors
from wsbe.ui.font import font

INK = 0xFF1D2433
TEXT = "Pack my box with five dozen liquor jugs, then drag it 40 pixels to the left."
PADDED = Mode.parse(USUAL_MODE, pitch=4 * (1024 + 16))
"""With the padding of a window's own picture, on which small things are drawn."""
SDL_ROUNDING = 3
"""SDL blends straight alpha, and divides by 256: its channels may be this far from exact."""


class Kind(IntEnum):
    FILL = 0
    COPY = 1
    BLEND = 2
    GLYPHS = 3


class CLine(ctypes.Structure):
    _fields_ = (("x", c_int32), ("y", c_int32), ("text", c_char_p))


class COperation(ctypes.Structure):
    _fields_ = (
        ("kind", c_int32),
        ("color", c_uint32),
        ("to", POINTER(CSurface)),
        ("sources", POINTER(CSurface)),
        ("places", c_void_p),
        ("source_count", c_int32),
        ("place_count", c_int32),
        ("font", c_void_p),
        ("lines", POINTER(CLine)),
        ("line_count", c_int32),
    )


@dataclass(frozen=True)
class Operation:
    work: str
    case: str
    kind: Kind
    mode: Mode
    sources: list[Surface]
    places: list[tuple[int, int, int]]
    """Which source goes where."""
    font: KernelFont | None = None
    lines: list[tuple[int, int, str]] = field(default_factory=list)
    """The same glyphs as the kernel takes them: lines of text, each with its corner."""


class Easel:
    """A framebuffer on which each contender does an operation."""

    def __init__(self, operation: Operation, simd: bool = True) -> None:
        self._operation, self._library = operation, library(simd)
        self._framebuffer = Framebuffer(operation.mode)
        self._to = describe(self._framebuffer)
        if operation.kind in (Kind.BLEND, Kind.GLYPHS):
            self._to.format = Format.ARGB
        self._places = np.array(operation.places, np.int32)
        sources = (CSurface * len(operation.sources))(*map(describe, operation.sources))
        counts = len(sources), len(self._places)
        to, places = ctypes.pointer(self._to), self._places.ctypes.data
        lines = [(x, y, text.encode()) for x, y, text in operation.lines]
        c_font = pointer_to(operation.font.c) if operation.font else None
        text = c_font, (CLine * len(lines))(*lines), len(lines)
        self._c = byref(COperation(operation.kind, INK, to, sources, places, *counts, *text))

    def kernel(self) -> Timer:
        return self._timer(lambda: self._library.by_kernel(self._c))

    def pixman(self) -> Timer:
        prepared = c_void_p(self._library.prepare_pixman(self._c))
        weakref.finalize(self, self._library.release_pixman, self._c, prepared)
        return self._checked(lambda: self._library.by_pixman(self._c, prepared), tolerance=0)

    def sdl(self) -> Timer:
        kind, mode = self._operation.kind, self._operation.mode
        pictures = [_for_sdl(source, kind) for source in self._operation.sources]
        blending = sdl2.SDL_BLENDMODE_NONE if kind is Kind.COPY else sdl2.SDL_BLENDMODE_BLEND
        sources = [self._sdl_surface(each, sdl2.SDL_PIXELFORMAT_ARGB8888) for each in pictures]
        for source in sources:
            sdl2.SDL_SetSurfaceBlendMode(source, blending)
        formats = {15: "RGB555", 16: "RGB565", 24: "BGR24", 32: "XRGB8888"}
        name = formats[mode.depth] if mode.order == "bgr" else "XBGR8888"
        to = self._sdl_surface(self._framebuffer.pixels, getattr(sdl2, f"SDL_PIXELFORMAT_{name}"))
        blit = ctypes.CDLL(sdl2.dll.get_dll_file()).SDL_UpperBlit
        array = (type(to) * len(sources))(*sources)
        tolerance = 0 if kind is Kind.COPY else SDL_ROUNDING
        return self._checked(lambda: self._library.by_sdl(self._c, blit, to, array), tolerance)

    def libc(self) -> Timer:
        mode = self._operation.mode
        spare = self._framebuffer if mode.depth == 32 else Surface(mode.width, mode.height)
        size = mode.bytes_per_pixel
        return self._timer(lambda: self._library.by_libc(self._c, size, byref(describe(spare))))

    def _sdl_surface(self, array: NDArray, format: int) -> object:
        height, width = array.shape[:2]
        surface = sdl2.SDL_CreateRGBSurfaceWithFormatFrom(
            array.ctypes.data, width, height, 0, array.strides[0], format
        )
        weakref.finalize(self, lambda _array: sdl2.SDL_FreeSurface(surface), array)
        return surface

    def _checked(self, job: Callable[[], object], tolerance: int) -> Timer:
        pictures = []
        for each in (lambda: self._library.by_kernel(self._c), job):
            self._framebuffer.memory[:] = np.resize(_BACKDROP, self._framebuffer.memory.size)
            each()
            pictures.append(self._framebuffer.to_rgb().astype(np.int16))
        if (error := abs(pictures[0] - pictures[1]).max()) > tolerance:
            raise AssertionError(f"{self._operation.work}: a peer's channel is off by {error}")
        return self._timer(job)

    def _timer(self, job: Callable[[], object]) -> Timer:
        times = max(1, round(0.001 / busy(job)()))
        return busy(lambda: [job() for _ in range(times)], times * len(self._places))


_BACKDROP = np.random.default_rng(SEED).integers(256, size=4099, dtype=np.uint8)


def comparisons() -> Iterator[Comparison]:
    for operation in operations():
        easel = Easel(operation)
        row, ours = (f"{operation.work}, C", operation.case), easel.kernel()
        yield Comparison(*row, "pixman", ours, easel.pixman())
        if operation.work not in ("fill", "copy", "large blend"):
            yield Comparison(*row, "SDL2", ours, easel.sdl())
        if operation.kind in (Kind.FILL, Kind.COPY):
            limit = "memset" if operation.kind is Kind.FILL else "memcpy"
            yield Comparison(*row, limit, ours, easel.libc(), Against.LIMIT)


def operations() -> Iterator[Operation]:
    yield from _large_operations()
    yield from small_operations()


def _large_operations() -> Iterator[Operation]:
    for mode in map(Mode.parse, MODES):
        yield _whole("fill", Kind.FILL, mode)
        yield _whole("copy" if mode.depth == 32 else "conversion", Kind.COPY, mode)
        if mode.depth == 32:
            yield _whole("large blend", Kind.BLEND, mode)
    yield _whole("conversion", Kind.COPY, Mode.parse("800x600x15"))
    yield _whole("conversion", Kind.COPY, Mode.parse(USUAL_MODE, order="rgb"))


def small_operations() -> Iterator[Operation]:
    yield from map(text_operation, (14, 28))
    chance = random.Random(SEED)
    for case, picture in (("the cursor", cursors.ARROW.picture), ("32x32", _noise(32, 32))):
        places = [(0, 40 * x + chance.randrange(8), 40 * y) for y in range(8) for x in range(24)]
        yield Operation("small blend", case, Kind.BLEND, PADDED, [picture], places)


def text_operation(size: int) -> Operation:
    # Lines that were all alike would teach the branch predictor too much.
    chance, face = random.Random(SEED), font(size)
    texts = (" ".join(chance.choices(TEXT.split(), k=30))[: 1600 // size] for _ in range(18))
    lines = [(10, 40 * row, text) for row, text in enumerate(texts)]
    inked = sorted(set(TEXT) - {" "})
    glyphs = {character: face.glyph(character) for character in inked}
    places = [
        (inked.index(character), left + x + glyphs[character].left, top + glyphs[character].top)
        for left, top, text in lines
        for character, x in zip(text, face.line(text).stops, strict=False)
        if character != " "
    ]
    masks = [*map(_mask_of, glyphs.values())]
    return Operation(
        "glyph", f"{size}-pixel text", Kind.GLYPHS, PADDED, masks, places, face.baked, lines
    )


def _whole(work: str, kind: Kind, mode: Mode) -> Operation:
    case = f"{mode}, RGB order" if mode.order == "rgb" else str(mode)
    return Operation(work, case, kind, mode, [_noise(mode.width, mode.height)], [(0, 0, 0)])


def _noise(width: int, height: int) -> Surface:
    """Random premultiplied pixels."""
    chance = np.random.default_rng(SEED)
    channels = chance.integers(256, size=(height, width, 4), dtype=np.uint16)
    channels[..., :3] = channels[..., :3] * channels[..., 3:] // 255
    picture = Surface(width, height)
    picture.array[:] = channels.astype(np.uint8).view(np.uint32)[..., 0]
    return picture


def _mask_of(glyph: Glyph) -> Surface:
    rows = np.frombuffer(bytearray(glyph.coverage), np.uint8).reshape(glyph.height, -1)
    return Surface.wrap(rows[:, : glyph.width], Format.MASK)


def _for_sdl(source: Surface, kind: Kind) -> NDArray[np.uint32]:
    """With straight alpha; and a glyph already in its colour, as SDL_ttf makes them."""
    if kind is Kind.GLYPHS:
        return source.array.astype(np.uint32) << 24 | INK & 0xFFFFFF
    if kind is Kind.COPY:
        return source.array
    channels = source.array.copy()[..., None].view(np.uint8)
    channels[..., :3] = np.rint(channels[..., :3] * 255.0 / channels[..., 3:].clip(1))
    return channels.view(np.uint32)[..., 0]
