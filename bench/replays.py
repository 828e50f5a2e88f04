"""Whole commands with an option or a long wait, beside the same command without."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness import Against, Comparison, Timer, timed
from bench.scenes import DRAG_TRACE


def comparisons() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def replay(trace: bytes, *options: str) -> Timer:
            command = [sys.executable, "-m", "wsbe", "replay", "-", "--screenshot", "a.png"]
            run = partial(subprocess.run, check=True, capture_output=True, cwd=folder)
            return timed(partial(run, [*command, *options], input=trace))

        drag = DRAG_TRACE.read_bytes() * 2
        for view in ("index", "damage", "packets"):
            timers = replay(drag, "--overlay", view), replay(drag)
            work, case = "wsbe replay --overlay, 2,020 packets", view
            yield Comparison(work, case, "no overlay", *timers, Against.ITSELF, rounds=3)
        timers = (replay(b"wsbe-trace 1\n%d wait\n" % seconds) for seconds in (3600, 1))
        work, other = "wsbe replay of an idle hour", "an idle second"
        yield Comparison(work, "desktop", other, *timers, Against.ITSELF, rounds=5)
