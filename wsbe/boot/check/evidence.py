"""The files of `--report`: for each finding, a marked picture and a trace that shows it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from fakeos.clock import MILLISECOND
from fakeos.geometry import Rect
from wsbe.base.output_files import Kind, refuse_same, refuse_to_lose, replacing
from wsbe.boot.check.checkup import Result
from wsbe.boot.check.probe import Probe
from wsbe.boot.check.probes import MACHINE
from wsbe.boot.check.probes.delivery import DELIVERY
from wsbe.boot.check.probes.lasting import SOAK
from wsbe.boot.check.report import details
from wsbe.boot.screen.picture import Picture, as_image
from wsbe.traces.formats.chunk import Header
from wsbe.traces.formats.writers import write_recording

SIGNATURE = b"# Made by wsbe check"
"""Only a trace that starts so is replaced without --force."""
HEADER = Header(settle=MILLISECOND)
"""The trace has its own pauses, which a replay must not stretch."""
COLORS = {"start": "#00b0ff", "expected": "#00d000", "wrong": "#ff2020"}
MARGIN, LEGEND_HEIGHT, GUTTER = 5, 24, 16


def prepare(folder: Path, probes: Sequence[Probe], inputs: list[Path], force: bool) -> None:
    """Make the folder, and refuse at once if any finding's files would destroy something."""
    folder.mkdir(parents=True, exist_ok=True)
    for probe in (*probes, DELIVERY, SOAK):  # Those two may report a crash unasked.
        picture, trace = _paths(folder, probe.name)
        refuse_same([picture, trace], inputs)
        refuse_to_lose(picture, Kind.PNG, force)
        refuse_to_lose(trace, Kind.TRACE, force or _is_ours(trace))


def _paths(folder: Path, name: str) -> tuple[Path, Path]:
    return folder / f"{name}.png", folder / f"{name}.wsbe"


def _is_ours(trace: Path) -> bool:
    if not trace.is_file():
        return False
    with trace.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


def save(folder: Path, result: Result) -> dict[str, str]:
    """Write a finding's files, and return their paths."""
    fault = result.fault
    assert fault and fault.screen is not None
    picture, trace = _paths(folder, result.probe.name)
    with replacing(picture) as file:
        image = _marked(fault.screen, fault.marks)
        (image if fault.beside is None else _side_by_side(image, fault.beside)).save(file, "PNG")
    with replacing(trace) as file:
        comments = [f", for the probe {result.probe.name}."]
        comments += [f"# {label.capitalize()}: {text}" for label, text in details(result).items()]
        if result.probe in MACHINE:
            comments.append(f"# Replay it with: --hardware {result.probe.name}")
        file.write(SIGNATURE + "\n".join(comments).encode() + b"\n")
        write_recording(file, HEADER, fault.trials.since_ready(fault.sends))
    return {"picture": str(picture), "trace": str(trace)}


def _marked(screen: Picture, marks: Mapping[str, Rect | None]) -> Image.Image:
    """The screen with a frame round each place, and a legend below it."""
    height, width = screen.shape
    image = Image.new("RGB", (width, height + LEGEND_HEIGHT))
    image.paste(as_image(screen))
    draw = ImageDraw.Draw(image)
    boxes = {name: box.inset(-MARGIN) for name, box in marks.items() if box}
    for name, box in boxes.items():
        draw.rectangle((box.x, box.y, box.right - 1, box.bottom - 1), None, COLORS[name], 2)
    draw.rectangle((0, height, width, image.height), "black")
    for index, name in enumerate(boxes):
        draw.text((8 + 90 * index, height + 4), name, COLORS[name], font_size=14)
    return image


def _side_by_side(finding: Image.Image, plain: Picture) -> Image.Image:
    """The finding on the left, and the plain picture on the right."""
    left, height = finding.width + GUTTER, max(finding.height, len(plain) + LEGEND_HEIGHT)
    image = Image.new("RGB", (left + plain.shape[1], height))
    image.paste(finding)
    image.paste(as_image(plain), (left, 0))
    for x, label, color in ((0, "found", COLORS["wrong"]), (left, "plain", COLORS["expected"])):
        ImageDraw.Draw(image).text((x + 8, height - LEGEND_HEIGHT + 4), label, color, font_size=14)
    return image
