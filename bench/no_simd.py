"""The kernel as an OS builds it, without SIMD registers, against pixman without its SIMD paths."""

import os
from collections.abc import Iterator
from dataclasses import replace

from bench import scenes
from bench.compositor import race
from bench.harness import Comparison
from bench.pixels import Easel, operations
from bench.stage import Layers


def comparisons() -> Iterator[Comparison]:
    # pixman reads this as it is loaded, which is why each module has a process of its own.
    os.environ["PIXMAN_DISABLE"] = "mmx sse2 ssse3 arm-simd arm-neon vmx rvv"
    for row in _rows():
        yield replace(row, work=row.work.replace(", C", ", no SIMD"))


def _rows() -> Iterator[Comparison]:
    for mode in scenes.MODES:
        solid, stress = Layers(scenes.plain(mode, 30)), Layers(scenes.stress(mode, 30))
        for work, layers, script in (
            ("cursor move", solid, solid.cursor_moves()),
            ("drag, solid", solid, solid.drag()),
            ("drag, stress", stress, stress.drag()),
            ("raise, stress", stress, stress.raises()),
        ):
            yield from race(f"{work}, C", scenes.case(mode, 30), layers, script, simd=False)
    for operation in operations():
        easel = Easel(operation, simd=False)
        work = f"{operation.work}, C"
        yield Comparison(work, operation.case, "pixman", easel.kernel(), easel.pixman())
