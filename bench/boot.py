"""`wsbe boot` with a hash of each frame, against QEMU scripted by an event, a sleep and a dump.

`wsbe monkey` has no peer, so it is held against a budget.
"""

import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bench.harness import Against, Comparison, MissingTool, timed
from fakeos.clock import SECOND
from wsbe import BootedOS
from wsbe.base.workspace import Workspace
from wsbe.boot.monkey.hunt import Hunt
from wsbe.boot.qemu.process import Qemu

SLEEP_S = 0.02
ROUNDS = 8
STEPS = [(-7, 3)] * 10 + [(7, -3)] * 10
"""The left button is down, so they drag any window at the middle of the screen away and back."""
MONKEY_EVENTS, EVENTS_A_SECOND = 4_000, 500


def comparisons() -> Iterator[Comparison]:
    if not shutil.which("qemu-system-x86_64"):
        raise MissingTool("apt-get install qemu-system-x86")
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "export")
        for command in (
            [sys.executable, "-m", "wsbe", "port", "export", export],
            ["make", "-C", export / "example", "desktop.elf"],
        ):
            subprocess.run(command, check=True, capture_output=True)
        for mode in ("640x480x32", "1024x768x32", "1920x1080x32"):
            yield from _compare(export / "example" / "desktop.elf", mode)
        yield from _monkey(export / "example" / "desktop.elf", "640x480x32")


def _monkey(kernel: Path, mode: str) -> Iterator[Comparison]:
    with closing(BootedOS(kernel, append=f"mode={mode}")) as pc:

        def ours() -> None:
            pc.system.restart()
            hunt = Hunt(0, MONKEY_EVENTS)
            hunt.run(pc.system, lambda: None)
            if hunt.findings:
                raise AssertionError("the monkey has broken the exported desktop")

        yield Comparison(
            "wsbe monkey, an event",
            mode,
            f"a budget of {EVENTS_A_SECOND} a second",
            timed(ours, MONKEY_EVENTS),
            lambda: 1 / EVENTS_A_SECOND,
            Against.ITSELF,
            rounds=2,
        )


def _compare(kernel: Path, mode: str) -> Iterator[Comparison]:
    arguments = ["-nodefaults", "-vga", "std", "-display", "none", "-machine", "vmport=off"]
    arguments += ["-kernel", str(kernel), "-append", f"mode={mode}"]
    with (
        BootedOS(kernel, append=f"mode={mode}") as pc,
        Workspace() as workspace,
        closing(Qemu(workspace, arguments, workspace.folder, ())) as qemu,
    ):
        hashes: list[int] = []
        pc.on_frame.append(lambda _: hashes.append(pc.system.take_hash()))
        dump = workspace.folder / "dump.ppm"

        def ours() -> int:
            for dx, dy in STEPS:
                pc.mouse.move_by(dx, dy)
            pc.wait(pc.system.settle / SECOND)
            return pc.system.take_hash()

        def sleeping() -> int:
            for dx, dy in STEPS:
                moves = ({"axis": "x", "value": dx}, {"axis": "y", "value": dy})
                qemu.ask(
                    "input-send-event", {"events": [{"type": "rel", "data": m} for m in moves]}
                )
                time.sleep(SLEEP_S)
                qemu.ask("screendump", {"filename": str(dump)})
                crc = zlib.crc32(dump.read_bytes().split(b"\n", 3)[3])
            return crc

        qemu.ask("cont")
        time.sleep(2)
        press = {"type": "btn", "data": {"button": "left", "down": True}}
        qemu.ask("input-send-event", {"events": [press]})
        pc.mouse.press()
        # Sleeping now and then catches a frame half drawn, so it gets several tries.
        if ours() not in (sleeping() for _ in range(3)):
            raise AssertionError("the two ways end on different frames")
        work, units = "wsbe boot, a hashed frame", len(STEPS)
        yield Comparison(
            work, mode, "sleeping", timed(ours, units), timed(sleeping, units), rounds=ROUNDS
        )
