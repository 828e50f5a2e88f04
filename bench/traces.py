"""Reading and replaying long traces: a million packets against a tenth as many.

A ratio of 1 in time is linear growth, and a ratio of 1 in memory is none.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from bench.harness import Against, Comparison

SHORT, LONG = 100_000, 1_000_000
LAP = [(2, 1)] * 50 + [(-2, -1)] * 50

# A child's peak memory counts its parent's at the fork, so a small process stands between.
MEASURE = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status != 0)
"""


class Run(NamedTuple):
    seconds_a_packet: float
    megabytes: float


def _packet(dx: int, dy: int) -> bytes:
    return bytes((0x08 | 0x10 * (dx < 0) | 0x20 * (dy > 0), dx & 0xFF, -dy & 0xFF))


WRITERS: dict[str, Callable[[int, int, int], bytes]] = {
    "raw": lambda _, dx, dy: _packet(dx, dy),
    "hex": lambda n, dx, dy: f"[{n / 100:.6f}] mouse #{n}: {_packet(dx, dy).hex(' ')}\n".encode(),
    "pattern": lambda n, dx, dy: f"irq {n}: moved {dx},{dy}\n".encode(),
    "csv": lambda n, dx, dy: f"{n / 100:.2f},{dx},{dy},0\n".encode(),
}
HEADERS = {"csv": b"time,dx,dy,buttons\n"}
JOBS = [
    ("trace info", "raw", ()),
    ("trace info", "hex", ()),
    ("trace info", "pattern", ("--pattern", "moved {dx:d},{dy:d}")),
    ("trace info", "csv", ()),
    ("replay", "raw", ("--scene", "tutorial")),
]


@cache
def _run(command: str, format: str, options: tuple[str, ...], packets: int) -> Run:
    """Once, for both its time and its memory, since a long run takes seconds."""
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace"
        with trace.open("wb") as file:
            file.write(HEADERS.get(format, b""))
            file.writelines(WRITERS[format](n, *LAP[n % len(LAP)]) for n in range(packets))
        wsbe = [sys.executable, "-m", "wsbe", *command.split(), str(trace), "--json", *options]
        output = subprocess.check_output([sys.executable, "-S", "-c", MEASURE, *wsbe], text=True)
    result, measured = output.splitlines()
    if json.loads(result)["packets"] != packets:
        raise RuntimeError(f"{command} of {packets} packets gave {result}")
    seconds, peak = map(float, measured.split())
    return Run(seconds / packets, peak / 1e6)


def _figure(job: tuple[str, str, tuple[str, ...]], packets: int, field: int) -> float:
    return _run(*job, packets)[field]


def comparisons() -> Iterator[Comparison]:
    for job in JOBS:
        for field, (what, unit) in enumerate([("time a packet", "s"), ("peak memory", "MB")]):
            yield Comparison(
                f"wsbe {job[0]}, {what}",
                f"{LONG:,} packets, {job[1]}",
                f"{SHORT:,} packets",
                partial(_figure, job, LONG, field),
                partial(_figure, job, SHORT, field),
                Against.ITSELF,
                rounds=1,
                unit=unit,
            )
