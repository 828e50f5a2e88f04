"""The files of `--report`: for each finding, a marked picture and a trace that shows it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from fakeos.clock import MILLISECOND
from fakeos.geometry import Rect
from wsbe.boot import reports
from wsbe.boot.check.checkup import Result
from wsbe.boot.check.probe import Probe
from wsbe.boot.check.probes import MACHINE
from wsbe.boot.check.probes.delivery import DELIVERY
from wsbe.boot.check.probes.lasting import SOAK
from wsbe.boot.check.report import details
from wsbe.boot.screen.picture import Picture, as_image
from wsbe.traces.formats.chunk import Header

SIGNATURE = "# Made by wsbe check"
"""Only a trace that starts so is replaced without --force."""
HEADER = Header(settle=MILLISECOND)
"""The trace has its own pauses, which a replay must not stretch."""
COLORS = {"start": "#00b0ff", "expected": "#00d000", "wrong": "#ff2020"}
MARGIN, LEGEND_HEIGHT, GUTTER = 5, 24, 16


def prepare(folder: Path, probes: Sequence[Probe], inputs: list[Path], force: bool) -> None:
    may_report = (*probes, DELIVERY, SOAK)  # Those two may report a crash unasked.
    names = (probe.name + suffix for probe in may_report for suffix in (".png", ".wsbe"))
    reports.prepare_folder(folder, names, SIGNATURE, inputs, force)


def save(folder: Path, result: Result) -> dict[str, str]:
    """Write a finding's files, and return their paths."""
    name, fault, rows = result.probe.name, result.fault, details(result)
    assert fault and fault.screen is not None
    image = _marked(fault.screen, fault.marks)
    if fault.beside is not None:
        image = _side_by_side(image, fault.beside)
    if result.probe in MACHINE:
        rows.append(("Replay it with", f"--hardware {name}"))
    heading, trace = f"{SIGNATURE}, for the probe {name}.", fault.trials.since_ready(fault.sends)
    return reports.save_finding(folder / name, image, heading, rows, HEADER, trace)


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
