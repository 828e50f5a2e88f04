"""Holds what C will draw against what Python draws, and shows any difference."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

from fakeos.errors import InputError
from wsbe.kernel.drag import Snap
from wsbe.kernel.frames import Struct, draw_frame
from wsbe.kernel.surface import Surface
from wsbe.port.frame import SOME_TITLE, STATES, large_size
from wsbe.port.sample_window import CONTENT, Pose, SampleWindow
from wsbe.port.slices import Array, blended, stretched
from wsbe.ui.boxes import State
from wsbe.ui.color import OPAQUE
from wsbe.ui.font import Font
from wsbe.ui.frame import PART_NAMES

LONG_TITLE = "A title that is too long for all but the widest of windows, and so gets an ellipsis"
BACKDROP, MARK = 0xFF909090, 0xFFFF0000
CAPTIONS = ("As Python draws it", "Stretched, as C would draw it", "The pixels that differ, in red")
CAPTION_HEIGHT = 24


class CannotStretch(InputError):
    """A part of a theme would look different in C. `picture`, in RGB, shows how."""

    def __init__(self, message: str, picture: Array) -> None:
        super().__init__(message)
        self.picture = picture


def check_frame(
    sample: SampleWindow, frame: Struct, snap: Snap | None, font: Font, smallest: tuple[int, int]
) -> None:
    """Raise CannotStretch unless the frame is the same at several sizes, and in every state."""
    for pose in _poses(sample, snap, smallest):
        backing = sample.take(pose)
        inside = sample.frame.border.inside(sample.window.bounds)
        content = Surface(inside.width, inside.height)
        content.fill(content.bounds, OPAQUE | CONTENT)
        font.line(pose.title + ".…")  # A font draws each glyph when it is first asked for.
        in_c = draw_frame(
            frame,
            pose.size,
            title=pose.title,
            font=font.baked,
            active=pose.active,
            hovered_part=pose.button.part.value if pose.button else 0,
            pressed=State.PRESSED in pose.state,
            content=content,
            content_corner=inside[:2],
        )
        what = _described(pose)
        check_same(backing.picture.array[backing.whole.slices], in_c.array, f"the frame of {what}")
        parts = stretched(frame["stencil"], *pose.size)
        check_stencils(sample.part_stencil(), parts, f"the frame's parts, in {what},")


def check_same(in_python: Array, in_c: Array, what: str) -> None:
    """Raise CannotStretch if two pictures differ."""
    differs = in_python != in_c
    if differs.any():
        y, x = np.argwhere(differs)[0]
        raise CannotStretch(
            f"{what} cannot be stretched from nine slices: {np.count_nonzero(differs):,} pixels "
            f"differ, the first at ({x}, {y})",
            _side_by_side(in_python, in_c, differs),
        )


def check_stencils(in_python: Array, in_c: Array, what: str) -> None:
    """The same for two stencils. An odd factor gives each value a colour of its own."""
    if (in_python != in_c).any():
        first, second = (each.astype(np.uint32) * 0x9E3779 | OPAQUE for each in (in_python, in_c))
        check_same(first, second, f"the stencil of {what}")


def _poses(sample: SampleWindow, snap: Snap | None, smallest: tuple[int, int]) -> Iterator[Pose]:
    # The odd sizes show up a pattern that happens to fit the size that the slices were cut at.
    usual = smallest[0] + 201, smallest[1] + 67
    width, height = large_size(sample)
    for active in (True, False):
        for size in (usual, smallest, (width + 333, height + 10)):
            yield Pose(size, snap, active, SOME_TITLE if active else LONG_TITLE)
        yield Pose(usual, snap, active, LONG_TITLE if active else "")
        for button in sample.buttons:
            for state in STATES[1:]:
                yield Pose(usual, snap, active, SOME_TITLE, button, state)


def _described(pose: Pose) -> str:
    words = ["an active" if pose.active else "an inactive"]
    if pose.snap:
        words.append("maximised" if pose.snap is Snap.MAXIMIZED else "snapped")
    words.append(f"window of {pose.size[0]}x{pose.size[1]}")
    if pose.button:
        how = "pressed" if State.PRESSED in pose.state else "hovered"
        words.append(f"with its {PART_NAMES[pose.button.part]} button {how}")
    return " ".join(words)


def _side_by_side(in_python: Array, in_c: Array, differs: Array) -> Array:
    height, width = differs.shape
    shown = [blended(each, np.full_like(each, BACKDROP)) for each in (in_python, in_c)]
    shown.append(np.where(differs, np.uint32(MARK), shown[0] >> 2 & 0x3F3F3F | 0xC0C0C0))
    step = CAPTION_HEIGHT + height
    sheet = Image.new("RGB", (max(width, 200), len(shown) * step), "white")
    for place, (caption, pixels) in enumerate(zip(CAPTIONS, shown, strict=True)):
        ImageDraw.Draw(sheet).text((4, place * step + 7), caption, "black")
        panel = Image.frombytes("RGB", (width, height), pixels.tobytes(), "raw", "BGRX")
        sheet.paste(panel, (0, place * step + CAPTION_HEIGHT))
    return np.asarray(sheet)
