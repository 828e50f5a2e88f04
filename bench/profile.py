"""`wsbe profile` against `wsbe boot` on the same trace. It may take up to twice as long."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Against, Comparison, MissingTool, Timer, timed

WSBE = [sys.executable, "-m", "wsbe"]
TO_A_WINDOW = "mouse 18 9c 00\n" * 2
DRAG = "mouse 09 07 03\n" * 10 + "mouse 39 f9 fd\n" * 10
"""Twenty packets with the left button down, there and back."""


def comparisons() -> Iterator[Comparison]:
    if not shutil.which("qemu-system-x86_64"):
        raise MissingTool("apt-get install qemu-system-x86")
    with tempfile.TemporaryDirectory() as folder:
        example, trace = Path(folder, "export", "example"), Path(folder, "drag.wsbe")
        _run(*WSBE, "port", "export", example.parent)
        _run("make", "-C", example, "desktop.elf")
        for packets in (20, 500):
            trace.write_text("wsbe-trace 1\n" + TO_A_WINDOW + DRAG * (packets // 20))
            ours, plain = (
                _timer(name, example / "desktop.elf", trace) for name in ("profile", "boot")
            )
            work, case = "wsbe profile, a drag", f"{packets} packets"
            yield Comparison(work, case, "the plain replay", ours, plain, Against.ITSELF, rounds=3)


def _timer(command: str, kernel: Path, trace: Path) -> Timer:
    """The processor time of the whole command, with its QEMU."""
    return timed(
        lambda: _run(*WSBE, command, kernel, "--replay", trace, "--json"),
        clock=lambda: os.times().children_user + os.times().children_system,
    )


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)
