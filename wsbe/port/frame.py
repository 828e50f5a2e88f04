"""Takes a theme's frame apart into a `wk_frame`, by drawing it on a large window."""

from typing import get_args

import numpy as np

from fakeos.geometry import Rect
from wsbe.desktop.outline import Outline
from wsbe.kernel.drag import Snap
from wsbe.kernel.frames import Struct
from wsbe.kernel.surface import Format
from wsbe.port.sample_window import Pose, SampleWindow
from wsbe.port.slices import as_surface, exact_sprite, sliced, stretched
from wsbe.ui.boxes import State
from wsbe.ui.color import premultiplied
from wsbe.ui.font import Font
from wsbe.ui.frame import Border, FramePart, Part
from wsbe.ui.painter import Align
from wsbe.ui.sliced_frame import SlicedFrame

STATES = (State.NORMAL, State.HOVERED, State.HOVERED | State.PRESSED)
"""The states of a button, in the order of `wk_state`."""
SOME_TITLE = "Title"
NO_BORDER = Border()


def large_size(sample: SampleWindow) -> tuple[int, int]:
    """So large that what stretches is longer than anything that does not."""
    width, height = sample.frame.min_size
    return 2 * width + 320, 2 * height + 160


def bake_frame(sample: SampleWindow, snap: Snap | None) -> Struct:
    pose = Pose(large_size(sample), snap)
    sample.take(pose)
    return {
        "stencil": sliced(sample.part_stencil(), Format.INDEX),
        "picture": [_picture(sample, pose._replace(active=active)) for active in (False, True)],
        **bake_outline(sample.take(pose).outline, pose.size, sample.frame.border),
        **_title(sample, pose._replace(title=SOME_TITLE)),
        "buttons": [_button(sample, pose._replace(button=each), each) for each in sample.buttons],
    }


def title_font(sample: SampleWindow) -> Font:
    sample.take(Pose(large_size(sample), title=SOME_TITLE))
    title = sample.title()
    return title.font if title else sample.theme.font()


def smallest_size(sample: SampleWindow, frames: list[Struct]) -> tuple[int, int]:
    """The frame's own minimum, or more if the parts of it that do not stretch need more.

    The first of `frames` is the loose one.
    """
    sizes = [sample.frame.min_size]
    for frame in frames:
        masks = [(frame[name], frame["margin"]) for name in frame.keys() & {"outline", "shadow"}]
        pictures = [(slices, 0) for slices in (*frame["picture"], frame["stencil"])]
        for slices, margin in masks + pictures:
            image, middle = slices["image"].bounds.inset(margin), slices["middle"]
            sizes.append((image.width - middle.width, image.height - middle.height))
    width, height = max(width for width, _ in sizes), max(height for _, height in sizes)
    # In a very small window, the shadows of two opposite sides blur into each other.
    for side in range(min(width, height), min(width, height) + 2 * frames[0]["margin"]):
        size = max(width, side), max(height, side)
        if _shadow_stretches_to(size, sample, frames[0]):
            return size
    return width, height


def _shadow_stretches_to(size: tuple[int, int], sample: SampleWindow, frame: Struct) -> bool:
    shadow = sample.take(Pose(size)).outline.shadow
    assert shadow
    return np.array_equal(shadow.array, stretched(frame["shadow"], *shadow.bounds[2:]) >> 24)


def _picture(sample: SampleWindow, pose: Pose) -> Struct:
    frame = sample.frame
    if isinstance(frame, SlicedFrame) and frame.middle != (1, 1):
        # A gradient has no run of equal columns to find, but this frame knows its own slices.
        middle = Rect(frame.slices.left, frame.slices.top, *frame.middle)
        return {"image": frame.picture(pose.active, sample.window.color), "middle": middle}
    sample.take(pose)
    picture = sample.drawn_without_buttons()
    picture[frame.border.inside(sample.window.bounds).slices] = 0
    return sliced(picture)


def bake_outline(outline: Outline, size: tuple[int, int], border: Border = NO_BORDER) -> Struct:
    """The fields of a `wk_frame` that shape a window of that size, and give it a shadow."""
    fields: dict[str, object] = {"margin": outline.margin}
    if outline.shadow:
        fields["shadow"] = sliced(outline.shadow.array.astype(np.uint32) << 24)
    if outline.coverage:
        fields["outline"] = sliced(outline.coverage.array, Format.MASK)
        window = Rect(0, 0, *size)
        is_cut = outline.coverage.array[window.moved(outline.margin, outline.margin).slices] < 255
        cut_rows, height = np.flatnonzero(is_cut.any(axis=1)).tolist(), window.height
        # If even the middle rows are cut, all of them count as the upper ones at any height.
        above = max((row + 1 for row in cut_rows if row <= height // 2), default=0)
        fields["cut_above"] = above if above <= height // 2 else 1 << 15
        fields["cut_below"] = max((height - row for row in cut_rows if row >= above), default=0)
        fields["cuts_content"] = bool(is_cut[border.inside(window).slices].any())
    return fields


def _title(sample: SampleWindow, pose: Pose) -> Struct:
    titles = []
    for each in (pose._replace(active=False), pose, _grown(pose)):
        sample.take(each)
        titles.append(sample.title())
    inactive, active, grown = titles
    if not (inactive and active and grown):
        return {}
    return {
        "title": anchored(active.area, grown.area, pose.size),
        "title_align": get_args(Align).index(active.align),
        "title_color": [premultiplied(inactive.color), premultiplied(active.color)],
    }


def _button(sample: SampleWindow, pose: Pose, button: FramePart) -> Struct:
    sample.take(_grown(pose))
    grown = button.screen_rect
    pictures = []
    for active in (False, True):
        sprites = []
        for state in STATES:
            sample.take(pose._replace(active=active, state=state))
            area = button.screen_rect.intersect(sample.window.bounds)
            alone, behind = sample.drawn(button), sample.drawn_without_buttons()
            wanted = sample.drawn(sample.window)
            sprites.append(exact_sprite(*(each[area.slices] for each in (alone, behind, wanted))))
        pictures.append(sprites)
    # A button may take more input than it draws on, as in the corner of a maximised window.
    rows, columns = np.nonzero(np.any(pictures, axis=(0, 1)))
    ink = Rect(0, 0, area.width, area.height)
    if rows.size and grown[2:] == area[2:]:
        left, top = int(columns.min()), int(rows.min())
        ink = Rect(left, top, int(columns.max()) + 1 - left, int(rows.max()) + 1 - top)
        area, grown = ink.moved(*area[:2]), ink.moved(*grown[:2])
    return {
        "part": button.part.value,
        "place": anchored(area, grown.intersect(Rect(0, 0, *_grown(pose).size)), pose.size),
        "picture": [[as_surface(sprite[ink.slices]) for sprite in each] for each in pictures],
    }


def _grown(pose: Pose) -> Pose:
    return pose._replace(size=(pose.size[0] + 50, pose.size[1] + 50))


def anchored(area: Rect, in_grown: Rect, size: tuple[int, int]) -> Struct:
    """A `wk_anchored`. An edge that moved when the whole grew counts from the far side."""
    width, height = size
    edges, from_far_side = [], Part(0)
    for edge, before, after, length in (
        (Part.LEFT, area.x, in_grown.x, width),
        (Part.TOP, area.y, in_grown.y, height),
        (Part.RIGHT, area.right, in_grown.right, width),
        (Part.BOTTOM, area.bottom, in_grown.bottom, height),
    ):
        edges.append(before if before == after else before - length)
        if before != after:
            from_far_side |= edge
    return {"edges": tuple(edges), "from_far_side": from_far_side.value}


def located(place: Struct, size: tuple[int, int]) -> Rect:
    """Where a `wk_anchored` lies in a whole of that size."""
    far, (width, height) = Part(place["from_far_side"]), size
    sides = (Part.LEFT, width), (Part.TOP, height), (Part.RIGHT, width), (Part.BOTTOM, height)
    left, top, right, bottom = (
        at + (length if edge in far else 0)
        for at, (edge, length) in zip(place["edges"], sides, strict=True)
    )
    return Rect(left, top, max(0, right - left), max(0, bottom - top))
