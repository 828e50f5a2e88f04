"""The files of `--report`: three pictures over the screen, and the data of three flame graphs."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from wsbe.base.output_files import replacing
from wsbe.base.terminal import printable
from wsbe.boot import reports
from wsbe.boot.profile.findings import Finding, amount
from wsbe.boot.profile.functions import Functions, Stack
from wsbe.boot.profile.periods import Kind, PixelMap, Profile
from wsbe.boot.profile.plugin import Counts, Measure
from wsbe.boot.screen.picture import Mask, Picture, as_image

PICTURES = {
    "overdraw": Measure.BYTES_WRITTEN,
    "flicker": Measure.PIXELS_FLICKERED,
    "reads": Measure.BYTES_READ,
}
FLAME_GRAPHS = {
    "instructions.folded": Measure.INSTRUCTIONS,
    "bytes-written.folded": Measure.BYTES_WRITTEN,
    "bytes-read.folded": Measure.BYTES_READ,
}
GREEN, BLUE, YELLOW, ORANGE, RED = "#00e040", "#2070ff", "#ffe000", "#ff8000", "#ff1030"
TINT = 0.6
LEAST_WIDTH = 640
OUR_GRAPH = rf"({'|'.join(Kind)});|\Z"
"""A flame graph of ours starts with a kind of period, or is empty."""

Layer = tuple[str, str, Mask]
"""What a colour means, that colour, and the pixels that get it."""


def prepare(folder: Path, inputs: Sequence[str | Path | None], force: bool) -> None:
    names = [*(f"{name}.png" for name in PICTURES), *FLAME_GRAPHS]
    reports.prepare_folder(folder, names, OUR_GRAPH, inputs, force)


def save(folder: Path, profile: Profile, functions: Functions, findings: list[Finding]) -> None:
    """All files are always written, so that none is left from a fault that has been mended."""
    for name, measure in PICTURES.items():
        names = (name, "restless") if measure is Measure.BYTES_WRITTEN else (name,)
        told_of = [finding.kind for finding in findings if finding.name in names]
        with replacing(folder / f"{name}.png") as file:
            _picture(profile, measure, told_of).save(file, "PNG", compress_level=3)
    stacks = {kind: functions.by_stack(profile.summed(kind)) for kind in Kind}
    for name, measure in FLAME_GRAPHS.items():
        with replacing(folder / name) as file:
            file.write(_folded(stacks, measure).encode())


def _folded(stacks: dict[Kind, dict[Stack, Counts]], measure: Measure) -> str:
    """The format of flame graphs: a line for each chain of names, as in "move;main;draw 1200"."""
    sums = Counter[str]()
    for kind, counts in stacks.items():
        for stack, row in counts.items():
            names = (printable(frame.name).replace(";", ",") for frame in stack)
            sums[";".join([kind, *names])] += int(row[measure])
    return "".join(f"{chain} {count}\n" for chain, count in sorted(sums.items()) if count)


def _picture(profile: Profile, measure: Measure, told_of: list[Kind]) -> Image.Image:
    """Draw the worst period of the kind that a finding tells of, or else the worst of all."""
    maps = [kept for (_, its_measure), kept in profile.maps.items() if its_measure is measure]
    if not maps:
        is_known = all(period.pixels_flickered is not None for period in profile.periods)
        caption = "None was seen." if is_known else "Pixels are not followed in this video mode."
        return _drawn(profile.screen, [], caption)
    worst = max(maps, key=lambda it: (it.period.kind in told_of[:1], it.period.count(measure)))
    return _drawn(worst.screen, _layers(worst, measure), _caption(worst, measure))


def _layers(pixel_map: PixelMap, measure: Measure) -> list[Layer]:
    """A later layer covers an earlier one."""
    times = pixel_map.amounts
    if measure is Measure.PIXELS_FLICKERED:
        return [("changed, and changed back", RED, times > 0)]
    once = "read" if measure is Measure.BYTES_READ else "written"
    steps = [(once, BLUE, 0), ("twice", YELLOW, 1), ("3 times", ORANGE, 2), ("more", RED, 3)]
    layers = [(meaning, color, times > least) for meaning, color, least in steps]
    if measure is Measure.BYTES_WRITTEN:
        layers.append(("changed", GREEN, pixel_map.changed & (times <= 1)))
    return layers


def _caption(pixel_map: PixelMap, measure: Measure) -> str:
    period = pixel_map.period
    subject = {
        Kind.REST: f"{period.microseconds / 1000:,.0f} ms at rest",
        Kind.PAUSE: f"The pause after event {period.number}",
    }.get(period.kind, f"Event {period.number}, a {period.kind}")
    count = {
        Measure.BYTES_WRITTEN: f"{amount(period.bytes_written)} written",
        Measure.BYTES_READ: f"{amount(period.bytes_read)} read",
        Measure.PIXELS_FLICKERED: f"{period.count(measure):,} pixels flickered",
    }[measure]
    return f"{subject}: {count}, {period.pixels_changed:,} pixels changed."


def _drawn(screen: Picture, layers: list[Layer], caption: str) -> Image.Image:
    """The screen in dark grey, the layers over it, and below it the caption and a legend."""
    grey = np.asarray(as_image(screen).convert("L"), np.float32)[..., np.newaxis]
    pixels = np.repeat(grey * (1 - TINT), 3, axis=2)
    for _, color, mask in layers:
        pixels[mask] = grey[mask] * (1 - TINT) + np.multiply(ImageColor.getrgb(color), TINT)
    legend = [[(caption, "white")], [(meaning, color) for meaning, color, _ in layers]]
    return reports.with_legend(Image.fromarray(pixels.astype(np.uint8)), legend, LEAST_WIDTH)
