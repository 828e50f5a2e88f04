"""`wsbe guest` against the same C, compiled alike and called directly in a loop."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bench.harness import Against, Comparison, timed
from bench.scenes import DRAG_TRACE
from fakeos.video import DEFAULT_MODE, Mode
from tests.support.sessions import replay
from wsbe.base.native_sources import NATIVE
from wsbe.base.workspace import Workspace
from wsbe.guest import libraries
from wsbe.guest.build import Builder, Program
from wsbe.guest.modes import compare_modes, every_mode
from wsbe.guest.process import RunSettings
from wsbe.guest.system import Guest
from wsbe.guest.toolchain import Toolchain
from wsbe.play.outputs import Outputs
from wsbe.play.player import Player
from wsbe.traces.formats.chunk import Chunk, Device, Header

MODE = Mode.parse(DEFAULT_MODE, order="rgb")
DIRECT = NATIVE / "bench" / "guest_direct.c"
GUESTS = {
    "desktop.c": (NATIVE / "example" / "desktop.c", 2020),
    "full repaint, -O0": (NATIVE / "bench" / "guest_repaint.c", 100),
}
"""Each with the number of packets that it is timed on."""
ROUNDS = 5

Frame = NDArray[np.uint8]


def comparisons() -> Iterator[Comparison]:
    with Workspace() as workspace:
        for case, (source, packets) in GUESTS.items():
            yield from _compare(workspace, case, source, packets)


def _compare(workspace: Workspace, case: str, source: Path, packets: int) -> Iterator[Comparison]:
    toolchain, folder = Toolchain.find(), workspace.folder
    direct, screenshot = folder / "direct", folder / "first.png"
    kernel = libraries.kernel(toolchain, workspace)
    build_direct = [*toolchain.for_guest, source, DIRECT, kernel, "-Wl,--wrap=main", "-o", direct]

    def compile_and_run() -> Frame:
        subprocess.run(build_direct, check=True)
        return _call_directly(direct, b"")[1]

    command = [sys.executable, "-m", "wsbe", "guest", source, "--screenshot", screenshot]
    run_command = partial(subprocess.check_output, command)
    run_command()
    _require_same(np.asarray(Image.open(screenshot)), compile_and_run())
    timers = timed(run_command), timed(compile_and_run)
    yield Comparison(
        "wsbe guest, to first frame", case, "cc, then run", *timers, Against.LIMIT, rounds=ROUNDS
    )

    program = Builder([source], toolchain, workspace).build()
    trace = (DRAG_TRACE.read_bytes() * 5)[: 3 * packets]
    for work, outputs in (
        ("guest replay, a packet", Outputs()),
        ("guest replay with hashes, a packet", Outputs(frame_hashes=folder / "hashes")),
    ):
        hosted = partial(_host, program, trace, outputs)
        _require_same(hosted()[1], _call_directly(direct, trace)[1])
        yield Comparison(
            work,
            case,
            "a C loop, no hashes" if outputs.frame_hashes else "a C loop",
            lambda hosted=hosted: hosted()[0] / packets,
            lambda: _call_directly(direct, trace)[0] / packets,
            Against.LIMIT,
            rounds=ROUNDS,
        )

    def in_all_modes() -> None:
        chunks = [Chunk(Device.MOUSE, trace)]
        list(compare_modes(program, Header(order="rgb"), chunks, RunSettings()))

    if case != "desktop.c":  # The other would only show how many cores the host has.
        return
    yield Comparison(
        "guest in all modes, a packet in a mode",
        case,
        "a C loop in one mode, no hashes",
        timed(in_all_modes, packets * len(every_mode(MODE))),
        lambda: _call_directly(direct, trace)[0] / packets,
        Against.LIMIT,
        rounds=1,
    )


def _host(program: Program, trace: bytes, outputs: Outputs) -> tuple[float, Frame]:
    with Player(Guest(lambda: program, MODE, RunSettings())) as player, redirect_stdout(None):
        start = time.perf_counter()
        replay(player, [Chunk(Device.MOUSE, trace)], outputs)
        return time.perf_counter() - start, player.screenshot()


def _call_directly(program: Path, trace: bytes) -> tuple[float, Frame]:
    result = subprocess.run([program], input=trace, capture_output=True, check=True)
    pixels = np.frombuffer(result.stdout, np.uint8).reshape(MODE.height, MODE.width, 4)
    return float(result.stderr), pixels[..., :3]


def _require_same(ours: Frame, theirs: Frame) -> None:
    if not np.array_equal(ours, theirs):
        raise AssertionError("the hosted guest and the direct calls drew different frames")
