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
MARGIN, GUTTER = 5, 16


def prepare(folder: Path, probes: Sequence[Probe], inputs: list[Path], force: bool) -> None:
    may_report = (*probes, DELIVERY, SOAK)  # Those two may report a crash unasked.
    names = (probe.name + suffix for probe in may_report for suffix in (".png", ".wsbe"))
    reports.prepare_folder(folder, names, SIGNATURE, inputs, force)


def save(folder: Path, result: Result) -> dict[str, str]:
    """Write a finding's files, and return their paths."""
    name, fault, rows = result.probe.name, result.fault, details(result)
    assert fault and fault.screen is not None
    screen, plain = fault.screen, fault.beside
    image = _marked(screen, fault.marks) if plain is None else _side_by_side(screen, plain)
    if result.probe in MACHINE:
        rows.append(("Replay it with", f"--hardware {name}"))
    heading, trace = f"{SIGNATURE}, for the probe {name}.", fault.trials.since_ready(fault.sends)
    return reports.save_finding(folder / name, image, heading, rows, HEADER, trace)


def _marked(screen: Picture, marks: Mapping[str, Rect | None]) -> Image.Image:
    """The screen with a frame round each place, and a legend below it."""
    image = as_image(screen)
    boxes = {name: box.inset(-MARGIN) for name, box in marks.items() if box}
    for name, box in boxes.items():
        corners = box.x, box.y, box.right - 1, box.bottom - 1
        ImageDraw.Draw(image).rectangle(corners, outline=COLORS[name], width=2)
    return reports.with_legend(image, [[(name, COLORS[name]) for name in boxes]])


def _side_by_side(found: Picture, plain: Picture) -> Image.Image:
    left = reports.with_legend(as_image(found), [[("found", COLORS["wrong"])]])
    right = reports.with_legend(as_image(plain), [[("plain", COLORS["expected"])]])
    image = Image.new("RGB", (left.width + GUTTER + right.width, max(left.height, right.height)))
    image.paste(left)
    image.paste(right, (left.width + GUTTER, 0))
    return image
